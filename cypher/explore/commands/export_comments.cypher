// How often each author commented on each of the documents $ids. rows: [commenter, document, its author, comments]
UNWIND $ids AS id
MATCH (d:Document {id: id})<-[:ON]-()<-[:WROTE]-(commenter)
WITH d, commenter, count(*) AS comments
OPTIONAL MATCH (d)<-[:POSTED]-(a)
RETURN collect([commenter.id, d.id, a.id, comments]) AS rows
