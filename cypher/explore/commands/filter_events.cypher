// The $limit best events, or with $by_size the largest, that pass every filter;
// an empty $kind and 0 $metres are off. One branch, named
// by $via, supplies the candidates from its index: 'score' and 'kind' the best $head, the others all that may pass.
CALL () {
  MATCH (e:Event)
  USING INDEX e:Event(score)
  WHERE $via = 'score' AND e.score IS NOT NULL
  RETURN e ORDER BY e.score DESC, e.documents DESC, e.id LIMIT $head
  UNION ALL
  MATCH (e:Event)
  USING INDEX e:Event(kind, score)
  WHERE $via = 'kind' AND e.kind = $kind AND e.score IS NOT NULL
  RETURN e ORDER BY e.kind DESC, e.score DESC, e.documents DESC, e.id LIMIT $head
  UNION ALL
  MATCH (:Author {id: $author})-[:POSTED]->()-[:IN_CLUSTER]->(c)
  WITH DISTINCT c
  MATCH (c)-[:PART_OF]->(e)
  RETURN DISTINCT e
  UNION ALL
  MATCH (e:Event)
  USING INDEX e:Event(location)
  WHERE $via = 'place' AND point.distance(e.location, point($near)) <= $metres
  RETURN e
  UNION ALL
  MATCH (e:Event)
  USING INDEX e:Event(start, end)
  WHERE $via = 'time' AND e.start < $until AND e.end >= $since
  RETURN e
  UNION ALL
  MATCH (e:Event)
  USING INDEX e:Event(documents)
  WHERE $via = 'size' AND $min_documents <= e.documents <= $max_documents
  RETURN e
}
WITH e
WHERE $min_documents <= e.documents <= $max_documents
  AND $min_authors <= e.authors <= $max_authors
  AND e.muted_score IS NULL
  AND ($kind = '' OR e.kind = $kind)
  AND e.end >= $since AND e.start < $until
  AND ($metres = 0 OR point.distance(e.location, point($near)) <= $metres)
RETURN e ORDER BY CASE WHEN $by_size THEN e.documents END DESC, e.score DESC, e.documents DESC, e.id LIMIT $limit
