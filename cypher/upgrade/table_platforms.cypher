// The platforms whose posts answer, or are answered by, rows of plain tables.
MATCH (m:Comment)-[:ON]->(d:Document)
WHERE (m.platform IS NULL) <> (d.platform IS NULL)
WITH DISTINCT coalesce(m.platform, d.platform) AS platform ORDER BY platform
RETURN collect(platform) AS platforms
