// The $limit events that changed most: by documents that arrived from $since on or, if $addition is not 0, that
// this addition brought. Lone posts, muted events and scores under $least are left out.
CALL () {
  MATCH (d:Document)
  USING INDEX d:Document(arrival)
  WHERE $addition = 0 AND d.arrival >= $since
  RETURN d
  UNION ALL
  MATCH (d:Document {addition: $addition})
  RETURN d
}
MATCH (d)-[:IN_CLUSTER]->()-[:PART_OF]->(e:Event)
WITH e, count(d) AS added, min(d.addition) AS addition
WITH collect([e, added]) AS grown, coalesce(nullIf($addition, 0), min(addition)) AS first
CALL (grown, first) {
  UNWIND grown AS row RETURN row[0] AS e, row[1] AS added
  UNION ALL
  MATCH (e:Event) WHERE e.joined_in >= first RETURN e, 0 AS added
}
WITH e, sum(added) AS added, coalesce(e.joined_in >= first, false) AS has_joined
WHERE e.documents > 1 AND e.score >= $least AND e.muted_score IS NULL
// The square root keeps a long event that had a large day near the top.
WITH e, added, has_joined
ORDER BY e.score * sqrt(toFloat(added) / e.documents) DESC, added DESC, e.id LIMIT $limit
RETURN e, added, has_joined, COLLECT {
  MATCH (e)<-[:DEVELOPS]-(v:GrapheventDevelopment)
  MATCH (d:Document {id: v.first_document})
  WHERE CASE $addition WHEN 0 THEN d.arrival >= $since ELSE d.addition = $addition END
  WITH v ORDER BY v.score DESC, v.id LIMIT $developments
  RETURN coalesce(v.headline, v.name) ORDER BY v.start
} AS developments
