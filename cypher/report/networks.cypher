// Each event's busiest $authors authors, and the strongest $links links from those who commented on their
// documents in it. Links among these authors come first. A person is [id, handle, display name], and a link
// [commenter, author's id, comments, whether the commenter also posted].
UNWIND $events AS id
MATCH (e:Event {id: id})
CALL (e) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)<-[:POSTED]-(a)
  WHERE $private OR d.private IS NULL
  WITH a, collect(d) AS documents,
       sum(COUNT { (d)<-[:ON]-(c) WHERE $private OR (c.private IS NULL AND NOT c.id IN $hidden) }) AS comments
  ORDER BY size(documents) + comments DESC, a.id
  RETURN collect(a) AS everyone, collect([a, documents])[..$authors] AS busiest
}
CALL (everyone, busiest) {
  WITH everyone[..$authors] AS drawn
  UNWIND busiest AS author
  UNWIND author[1] AS d
  MATCH (d)<-[:ON]-(c)<-[:WROTE]-(commenter)
  WHERE commenter <> author[0] AND ($private OR (c.private IS NULL AND NOT c.id IN $hidden))
  WITH commenter, author[0] AS a, commenter IN drawn AS inside, count(*) AS comments
  ORDER BY inside DESC, comments DESC, commenter.id, a.id
  RETURN collect([commenter, a.id, comments])[..$links] AS links, count(*) AS pairs
}
RETURN id, pairs,
       [row IN busiest | [[row[0].id, row[0].handle, row[0].display_name], size(row[1])]] AS authors,
       [row IN links | [[row[0].id, row[0].handle, row[0].display_name], row[1], row[2], row[0] IN everyone]] AS links
