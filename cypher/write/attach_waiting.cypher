// Put waiting comments on their documents. $rows: [comment, document]
UNWIND $rows AS row
MATCH (c:Comment {id: row[0]})
MATCH (d:Document {id: row[1]})
CREATE (c)-[:ON]->(d)
REMOVE c:Waiting
FOREACH (_ IN CASE WHEN NOT d:Unclustered THEN [1] END | SET c:Late)
