// The element ids of all that goes when the authors $authors and the documents or comments $documents are
// forgotten, and those of the given ids that were found.
CALL () { UNWIND $authors AS id MATCH (a:Author {id: id}) RETURN collect(a) AS authors }
CALL () { UNWIND $documents AS id MATCH (d:Document {id: id}) RETURN collect(d) AS named }
CALL () { UNWIND $documents AS id MATCH (m:Comment {id: id}) RETURN collect(m) AS replies }
CALL (authors, named) {
  CALL (authors, named) {
    UNWIND authors AS a MATCH (a)-[:POSTED]->(d:Document) RETURN d
    UNION
    UNWIND named AS d RETURN d
  }
  RETURN collect(d) AS documents
}
CALL (authors, replies, documents) {
  CALL (authors, replies, documents) {
    UNWIND authors AS a MATCH (a)-[:WROTE]->(m:Comment) RETURN m
    UNION
    UNWIND documents AS d MATCH (d)<-[:ON]-(m:Comment) RETURN m
    UNION
    UNWIND replies AS m RETURN m
  }
  RETURN collect(elementId(m)) AS comments
}
RETURN [a IN authors | a.id] AS found_authors, [n IN named + replies | n.id] AS found_documents,
       [a IN authors | elementId(a)] AS authors, [d IN documents | elementId(d)] AS documents, comments
