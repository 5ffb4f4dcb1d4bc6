// One relationship that we did not make, on any of the nodes with element ids $nodes.
UNWIND $nodes AS node
MATCH (n)-[link]-()
WHERE elementId(n) = node
WITH n, link, startNode(link) AS a, endNode(link) AS b
WHERE NOT CASE type(link)
  WHEN 'POSTED' THEN a:Author AND b:Document
  WHEN 'WROTE' THEN a:Author AND b:Comment
  WHEN 'ON' THEN a:Comment AND b:Document
  WHEN 'IN_CLUSTER' THEN a:Document AND b:Cluster
  WHEN 'PART_OF' THEN a:Cluster AND b:Event
  WHEN 'IN_DEVELOPMENT' THEN a:Document AND b:GrapheventDevelopment
  WHEN 'DEVELOPS' THEN a:GrapheventDevelopment AND b:Event
  WHEN 'IN_STORY' THEN a:Event AND b:GrapheventStory
  ELSE false
END
RETURN labels(n)[0] AS label, n.id AS id, type(link) AS type
LIMIT 1
