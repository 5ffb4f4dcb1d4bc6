// Give a namesake an Author of their own, with their posts. $rows: [account, platform, the new id]
UNWIND $rows AS row
MATCH (old:Author {id: row[0]})
MERGE (new:Author {id: row[2]})
SET new.account = row[0], new.platform = coalesce(row[1], new.platform)
WITH old, new, row
MATCH (old)-[link:POSTED|WROTE]->(n)
WHERE coalesce(n.platform, head([(n)-[:ON]->(d) | d.platform]), '') = coalesce(row[1], '')
DELETE link
FOREACH (_ IN CASE WHEN n:Document THEN [1] END | CREATE (new)-[:POSTED]->(n))
FOREACH (_ IN CASE WHEN n:Comment THEN [1] END | CREATE (new)-[:WROTE]->(n))
WITH n
MATCH (n)-[:IN_CLUSTER]->(c:Cluster)
SET c:Stale
