// Format 1: the clusters that carry a correction, in order, each with all clusters of its event.
MATCH (c:Cluster)
WHERE c.joined IS NOT NULL OR c.detached OR c.given_name IS NOT NULL
OPTIONAL MATCH (c)-[:PART_OF]->(e:Event)
RETURN c.id AS id, c.joined AS joined, c.detached AS detached, c.given_name AS name, coalesce(e.id, c.id) AS event,
       CASE WHEN c.given_name IS NOT NULL THEN [(e)<-[:PART_OF]-(other) | other.id] END AS fellows
ORDER BY c.position
