// The platforms that each author without one has posted on. A table's comment is on its document's platform.
// rows: [account, platform]
MATCH (a:Author)-[:POSTED|WROTE]->(n)
WHERE a.platform IS NULL AND a.account IS NULL
WITH DISTINCT a.id AS account, coalesce(n.platform, head([(n)-[:ON]->(d) | d.platform])) AS platform
RETURN collect([account, platform]) AS rows
