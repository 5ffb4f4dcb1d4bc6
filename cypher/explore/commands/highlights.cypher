// For each of $events, given as [id, start]: the ids of its first authors' first documents, and of its most reposted
// and most discussed ones, $posts of each; its $links most shared links and domains, as [address, documents].
UNWIND $events AS wanted
MATCH (e:Event {id: wanted[0]})
CALL (e) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
  WHERE $private OR d.private IS NULL
  RETURN collect(d) AS members
}
CALL (members) {
  UNWIND members AS d
  MATCH (d)<-[:ON]-(c)
  WHERE $private OR (c.private IS NULL AND NOT c.id IN $hidden)
  WITH d, c.kind AS kind
  WITH d, count(CASE kind WHEN 'reply' THEN 1 END) AS replies, count(CASE kind WHEN 'repost' THEN 1 END) AS reposts
  RETURN collect([d.id, replies, reposts]) AS answered
}
CALL (members) {
  UNWIND members AS d
  UNWIND d.links AS link
  WITH d, link, lower(split(split(split(coalesce(split(link, '://')[1], link), '/')[0], '?')[0], '#')[0]) AS host
  RETURN collect([d, link, CASE WHEN host STARTS WITH 'www.' THEN substring(host, 4) ELSE host END]) AS links
}
RETURN e.id AS id,
  COLLECT {
    UNWIND members AS d
    WITH d WHERE d.arrival >= wanted[1] OR d.taken_at.epochMillis >= wanted[1]
    WITH d ORDER BY d.arrival, d.id LIMIT 1000
    WITH coalesce(head([(d)<-[:POSTED]-(a) | a]), d) AS author, min([d.arrival, d.id]) AS earliest
    RETURN earliest[1] ORDER BY earliest LIMIT $posts
  } AS first,
  COLLECT {
    UNWIND [d IN members WHERE d.reposts > 0 | [d.id, 0, d.reposts]] + answered AS row
    WITH row[0] AS id, max(row[2]) AS reposts WHERE reposts > 0
    RETURN id ORDER BY reposts DESC, id LIMIT $posts
  } AS most_reposted,
  COLLECT {
    UNWIND answered AS row
    WITH row WHERE row[1] > 0
    RETURN row[0] ORDER BY row[1] DESC, row[0] LIMIT $posts
  } AS most_discussed,
  COLLECT {
    UNWIND links AS row
    WITH row[1] AS link, count(DISTINCT row[0]) AS documents
    RETURN [link, documents] ORDER BY documents DESC, link LIMIT $links
  } AS links,
  COLLECT {
    UNWIND links AS row
    WITH row[2] AS domain, count(DISTINCT row[0]) AS documents
    RETURN [domain, documents] ORDER BY documents DESC, domain LIMIT $links
  } AS domains
