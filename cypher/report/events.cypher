// The events $also, and the best, other than $besides.
MATCH (e:Event)
WHERE e.score IS NOT NULL AND e.muted_score IS NULL AND NOT e.id IN $besides
WITH e ORDER BY e.id IN $also DESC, e.score DESC, e.id LIMIT $limit
RETURN e.id AS id, e.name AS name, e.headline AS headline, e.kind AS kind, e.score AS score, e.keywords AS keywords,
       e.start.epochMillis AS start, e.end.epochMillis AS end, e.place AS place,
       e.location.latitude AS latitude, e.location.longitude AS longitude,
       e.documents AS documents, e.authors AS authors, e.representatives AS representatives,
       e.headline_document AS headline_document
