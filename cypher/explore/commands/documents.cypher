// The documents $ids, with their authors and where they were placed.
UNWIND $ids AS id
MATCH (d:Document {id: id})
OPTIONAL MATCH (d)<-[:POSTED]-(a)
OPTIONAL MATCH (d)-[member:IN_CLUSTER]->(c)
RETURN id, a.id AS author, a.handle AS handle, a.display_name AS display_name,
       d.title AS title, d.description AS description, d.tags AS tags,
       d.taken_at AS taken_at, d.uploaded_at AS uploaded_at,
       d.location.latitude AS latitude, d.location.longitude AS longitude, d.url AS url,
       c.id AS cluster_id, member.score AS score, head([(d)-[:IN_DEVELOPMENT]->(v) | v.id]) AS development_id
