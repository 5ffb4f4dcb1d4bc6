// The events that have developments.
MATCH (:GrapheventDevelopment)-[:DEVELOPS]->(e:Event)
RETURN collect(DISTINCT e.id) AS ids
