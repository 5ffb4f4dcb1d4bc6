// Events ranked by the $hits documents that best match the Lucene query $text, and by their own description.
// Each author counts by their best match and the logarithm of their number, so that no album drowns an event.
CALL () {
  CALL db.index.fulltext.queryNodes('graphevent_search', $text, {limit: $hits}) YIELD node AS d, score
  MATCH (d)-[:IN_CLUSTER]->()-[:PART_OF]->(e)
  OPTIONAL MATCH (d)<-[:POSTED]-(a)
  WITH e, coalesce(a, d) AS voice, count(*) AS matches, max([score, d.id]) AS best
  RETURN e, matches, best, best[0] * (1 + log10(matches)) AS weight, 0 AS described
  UNION ALL
  CALL db.index.fulltext.queryNodes('graphevent_event_search', $text, {limit: $described}) YIELD node AS e, score
  RETURN e, 0 AS matches, null AS best, score * sqrt(1 + e.authors) AS weight, 1 AS described
}
WITH e, sum(matches) AS matches, max(best) AS best, sum(weight) * (1 + max(described)) AS relevance
ORDER BY relevance DESC, e.id
WITH collect({e: e, matches: matches, relevance: relevance, document: best[1]}) AS found, sum(matches) AS hits
RETURN hits, found[..$limit] AS found
