// Put waiting comments on their documents.
// Each parameter is one column of the batch.
UNWIND range(0, size($id) - 1) AS i
MATCH (c:Comment {id: $id[i]})
MATCH (d:Document {id: $document[i]})
CREATE (c)-[:ON]->(d)
REMOVE c:Waiting
FOREACH (_ IN CASE WHEN NOT d:Unclustered THEN [1] END | SET c:Late)
