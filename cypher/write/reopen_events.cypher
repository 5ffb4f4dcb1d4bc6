// Take up to $limit clusters out of their events, which stay for the sake of their ids.
MATCH (:Cluster)-[part:PART_OF]->(e:Event)
WITH part, e LIMIT $limit
DELETE part
SET e:GrapheventReopened
RETURN count(*) AS done
