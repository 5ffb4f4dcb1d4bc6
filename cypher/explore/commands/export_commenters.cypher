// How often each author commented on each of the documents $ids, as COMMENTER_ROWS in explore/tables.py.
UNWIND $ids AS id
MATCH (d:Document {id: id})<-[:ON]-(c)<-[:WROTE]-(commenter)
USING INDEX SEEK d:Document(id)
WHERE $private OR (coalesce(d.private, c.private) IS NULL AND NOT c.id IN $hidden)
WITH d, commenter, count(*) AS comments
OPTIONAL MATCH (d)<-[:POSTED]-(a)
RETURN collect([commenter.id, commenter.handle, commenter.display_name, d.id, a.id, comments]) AS rows
