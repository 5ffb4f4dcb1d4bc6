// Each event's representatives, and others of its documents at even steps through time.
// $events: [id, how many documents in all]. Of up to $timed documents it also gives the times alone.
UNWIND $events AS wanted
MATCH (e:Event {id: wanted[0]})
CALL (e) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
  WITH d ORDER BY coalesce(d.taken_at, d.uploaded_at), d.id
  RETURN collect(d) AS members
}
WITH e, wanted, members, [d IN members WHERE d.id IN e.representatives] AS leading,
     [d IN members WHERE NOT d.id IN e.representatives] AS others
WITH e, members, leading, others,
     CASE WHEN wanted[1] - size(leading) < size(others) THEN wanted[1] - size(leading) ELSE size(others) END AS more,
     CASE WHEN $timed < size(members) THEN $timed ELSE size(members) END AS timed
RETURN e.id AS id,
       [d IN leading + [i IN range(0, more - 1) | others[i * size(others) / more]] | [
         d.id, head([(a)-[:POSTED]->(d) | a.id]), left(d.title, $characters), left(d.description, $characters),
         d.tags[..$tags], d.url, d.taken_at.epochMillis, d.uploaded_at.epochMillis
       ]] AS documents,
       [d IN [i IN range(0, timed - 1) | members[i * size(members) / timed]] |
         [d.taken_at.epochMillis, d.uploaded_at.epochMillis]] AS times
