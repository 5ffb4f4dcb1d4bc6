// Each event's busiest $authors authors, and the strongest $links links from those who commented on their
// documents in it. Links among these authors come first. A link: [commenter, author, comments, also posted].
UNWIND $events AS id
MATCH (e:Event {id: id})
CALL (e) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)<-[:POSTED]-(a)
  WITH a, collect(d) AS documents, sum(COUNT { (d)<-[:ON]-() }) AS comments
  ORDER BY size(documents) + comments DESC, a.id
  RETURN collect(a) AS everyone, collect([a, documents])[..$authors] AS busiest
}
CALL (everyone, busiest) {
  WITH everyone[..$authors] AS drawn
  UNWIND busiest AS author
  UNWIND author[1] AS d
  MATCH (d)<-[:ON]-()<-[:WROTE]-(commenter)
  WHERE commenter <> author[0]
  WITH commenter, author[0] AS a, commenter IN drawn AS inside, count(*) AS comments
  ORDER BY inside DESC, comments DESC, commenter.id, a.id
  RETURN collect([commenter, a.id, comments])[..$links] AS links, count(*) AS pairs
}
RETURN id, [author IN busiest | [author[0].id, size(author[1])]] AS authors,
       [link IN links | [link[0].id, link[1], link[2], link[0] IN everyone]] AS links, pairs
