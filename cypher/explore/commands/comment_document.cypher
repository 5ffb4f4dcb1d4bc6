// The document that the comment $id is on.
MATCH (:Comment {id: $id})-[:ON]->(d)
RETURN d.id AS id
