// Some documents of each event: those that are named, and others at even steps through time.
// $events: [id, how many documents in all, the named ids]. Of up to $timed documents it also gives the times alone.
UNWIND $events AS wanted
MATCH (e:Event {id: wanted[0]})
CALL (e) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
  WHERE $private OR d.private IS NULL
  WITH d ORDER BY coalesce(d.taken_at, d.uploaded_at), d.id
  RETURN collect(d) AS members
}
WITH e, wanted, members, [d IN members WHERE d.id IN wanted[2]] AS named,
     [d IN members WHERE NOT d.id IN wanted[2]] AS others
WITH e, members, named, others,
     CASE WHEN wanted[1] - size(named) < size(others) THEN wanted[1] - size(named) ELSE size(others) END AS more,
     CASE WHEN $timed < size(members) THEN $timed ELSE size(members) END AS timed
RETURN e.id AS id,
       COLLECT {
         UNWIND named + [i IN range(0, more - 1) | others[i * size(others) / more]] AS d
         OPTIONAL MATCH (d)<-[:POSTED]-(a)
         WITH d, a, [(d)<-[:ON]-(c) WHERE $private OR (c.private IS NULL AND NOT c.id IN $hidden) | c.kind] AS kinds
         RETURN [
           d.id, [a.id, a.handle, a.display_name], left(d.title, $characters), left(d.description, $characters),
           d.tags[..$tags], d.url, d.links[..$links], size([kind IN kinds WHERE kind = 'reply']),
           [size([kind IN kinds WHERE kind = 'repost']), coalesce(d.reposts, 0)],
           head([(d)-[:IN_DEVELOPMENT]->(v:GrapheventDevelopment) | v.id]),
           d.taken_at.epochMillis, d.uploaded_at.epochMillis
         ]
       } AS documents,
       [d IN [i IN range(0, timed - 1) | members[i * size(members) / timed]] |
         [d.taken_at.epochMillis, d.uploaded_at.epochMillis]] AS times
