// Move up to $limit comments from orphan replies to the documents that head their threads.
// $rows: [orphan, document]
UNWIND $rows AS row
MATCH (document:Document {id: row[0]})<-[old:ON]-(c:Comment)
USING INDEX SEEK document:Document(id)
WITH c, old, row LIMIT $limit
MATCH (d:Document {id: row[1]})
DELETE old
CREATE (c)-[:ON]->(d)
REMOVE c:Late
FOREACH (_ IN CASE WHEN NOT d:Unclustered THEN [1] END | SET c:Late)
RETURN count(*) AS done
