// Comments on the documents of the event $id by people who posted in it, other than on their own, with the
// clusters in which they posted. At most $most documents, and as many comments, are read.
MATCH (:Event {id: $id})<-[:PART_OF]-(c)<-[:IN_CLUSTER]-(d)<-[:POSTED]-(a)
WITH c, d, a LIMIT $most
WITH collect([a.id, c.id]) AS posted, collect([d, c, a]) AS documents
CALL (documents) {
  UNWIND documents AS row
  WITH row[0] AS d, row[1] AS c, row[2] AS a
  MATCH (d)<-[:ON]-(comment)<-[:WROTE]-(commenter)
  WHERE commenter <> a
  WITH d, c, a, comment, commenter LIMIT $most
  RETURN collect([comment.id, commenter.id, a.id, d.id, c.id, comment.kind, left(comment.text, 200)]) AS comments
}
RETURN posted, comments
