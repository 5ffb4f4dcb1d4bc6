// The events with a score of $least or more.
MATCH (e:Event)
WHERE e.score >= $least
RETURN collect(e.id) AS ids
