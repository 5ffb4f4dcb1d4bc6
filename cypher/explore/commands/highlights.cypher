// For each of $events, given as [id, start]: the ids of its first authors' first documents, and of its most reposted
// and most discussed ones, $posts of each; its $links most shared links and domains, as [address, documents].
// The domains leave out $shorteners.
// Each part finds the documents anew. A sort counts a shared list's memory once for every row, and fails on a large event.
UNWIND $events AS wanted
MATCH (e:Event {id: wanted[0]})
CALL (e, wanted) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
  WHERE ($private OR d.private IS NULL) AND (d.arrival >= wanted[1] OR d.taken_at.epochMillis >= wanted[1])
  WITH d ORDER BY d.arrival, d.id LIMIT 1000
  WITH coalesce(head([(d)<-[:POSTED]-(a) | a]), d) AS author, min([d.arrival, d.id]) AS earliest
  ORDER BY earliest LIMIT $posts
  RETURN collect(earliest[1]) AS first
}
CALL (e) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
  WHERE $private OR d.private IS NULL
  WITH d, COUNT { (d)<-[:ON]-(c {kind: 'repost'}) WHERE $private OR (c.private IS NULL AND NOT c.id IN $hidden) } AS seen
  WITH d, CASE WHEN d.reposts > seen THEN d.reposts ELSE seen END AS reposts
  WHERE reposts > 0
  WITH d ORDER BY reposts DESC, d.id LIMIT $posts
  RETURN collect(d.id) AS most_reposted
}
CALL (e) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)<-[:ON]-(c {kind: 'reply'})
  WHERE $private OR (coalesce(d.private, c.private) IS NULL AND NOT c.id IN $hidden)
  WITH d, count(*) AS replies ORDER BY replies DESC, d.id LIMIT $posts
  RETURN collect(d.id) AS most_discussed
}
CALL (e) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
  WHERE d.links IS NOT NULL AND ($private OR d.private IS NULL)
  UNWIND d.links AS link
  WITH d, link, lower(split(split(split(coalesce(split(link, '://')[1], link), '/')[0], '?')[0], '#')[0]) AS host
  UNWIND [['link', link], ['domain', CASE WHEN host STARTS WITH 'www.' THEN substring(host, 4) ELSE host END]] AS pair
  WITH pair[0] AS part, pair[1] AS address, count(DISTINCT d) AS documents
  WHERE NOT address IN $shorteners
  ORDER BY documents DESC, address
  RETURN collect(CASE part WHEN 'link' THEN [address, documents] END)[..$links] AS links,
         collect(CASE part WHEN 'domain' THEN [address, documents] END)[..$links] AS domains
}
RETURN e.id AS id, first, most_reposted, most_discussed, links, domains
