// The element ids of all that goes when the authors $authors and the posts $documents and $comments are
// forgotten, and those of the comments that were found. `answers` are the replies that stay.
CALL () { UNWIND $authors AS id MATCH (a:Author {id: id}) RETURN collect(a) AS authors }
CALL () { UNWIND $documents AS id MATCH (d:Document {id: id}) RETURN collect(d) AS named }
CALL () { UNWIND $comments AS id MATCH (m:Comment {id: id}) RETURN collect(m) AS named_comments }
CALL (authors, named) {
  CALL (authors, named) {
    UNWIND authors AS a MATCH (a)-[:POSTED]->(d:Document) RETURN d
    UNION
    UNWIND named AS d RETURN d
  }
  RETURN collect(d) AS documents
}
CALL (authors, named_comments) {
  CALL (authors, named_comments) {
    UNWIND authors AS a MATCH (a)-[:WROTE]->(m:Comment) RETURN m
    UNION
    UNWIND named_comments AS m RETURN m
  }
  RETURN collect(m) AS own, collect(CASE WHEN m.numbered IS NULL THEN m END) AS answerable
}
CALL (answerable) {
  UNWIND answerable AS m
  MATCH (m)-[:ON]->(d)
  WITH d, collect(m.id) AS ids
  MATCH (d)<-[:ON]-(answer:Comment)
  WHERE answer.parent <> d.id AND answer.parent IN ids
  RETURN collect(answer) AS answers
}
CALL (own, answerable, answers, documents) {
  // A repost or a favourite means nothing without its post, and what waits for that post can never be placed.
  CALL (own, answerable, answers, documents) {
    UNWIND answers AS m WITH m WHERE m.kind <> 'reply' RETURN m
    UNION
    UNWIND answerable AS gone MATCH (m:Waiting {parent: gone.id}) WHERE gone:Waiting RETURN m
    UNION
    UNWIND documents AS d MATCH (d)<-[:ON]-(m:Comment) RETURN m
    UNION
    UNWIND own AS m RETURN m
  }
  RETURN collect(elementId(m)) AS comments
}
RETURN [m IN named_comments | m.id] AS found_comments,
       [a IN authors | elementId(a)] AS authors, [d IN documents | elementId(d)] AS documents, comments,
       [m IN answers WHERE m.kind = 'reply' | elementId(m)] AS answers
