// Events ranked by their own description, by the $hits documents and the $hits comments that best match the Lucene
// query $text, and by the posts $linking, which are element ids.
// Each author counts by their best match and the logarithm of their number, so that no album drowns an event.
CALL () {
  CALL () {
    CALL db.index.fulltext.queryNodes('graphevent_search', $text, {limit: $hits}) YIELD node, score
    RETURN node AS post, score
    UNION ALL
    CALL db.index.fulltext.queryNodes('graphevent_comments', $text, {limit: $hits}) YIELD node, score
    RETURN node AS post, score
    UNION ALL
    UNWIND $linking AS id
    MATCH (post) WHERE elementId(post) = id
    RETURN post, 1.0 AS score
  }
  // A comment says less about an event than one of its documents does.
  WITH post, max(score) * CASE WHEN post:Comment THEN 0.25 ELSE 1 END AS score
  WITH post, score, coalesce(head([(post)-[:ON]->(d) | d]), post) AS d
  MATCH (d)-[:IN_CLUSTER]->()-[:PART_OF]->(e)
  OPTIONAL MATCH (post)<-[:POSTED|WROTE]-(a)
  WITH e, coalesce(a, post) AS author, count(*) AS matches, count(CASE WHEN post <> d THEN 1 END) AS comments,
       max([score, d.id, elementId(post)]) AS best
  RETURN e, matches, comments, best, best[0] * (1 + log10(matches)) AS weight, 0 AS described
  UNION ALL
  CALL db.index.fulltext.queryNodes('graphevent_event_search', $text, {limit: $described}) YIELD node AS e, score
  RETURN e, 0 AS matches, 0 AS comments, null AS best, score * sqrt(1 + e.authors) AS weight, 1 AS described
}
WITH e, sum(matches) - sum(comments) AS matches, sum(comments) AS comments, max(best) AS best,
     sum(weight) * (1 + max(described)) AS relevance
ORDER BY relevance DESC, e.id
WITH collect({e: e, matches: matches, matching_comments: comments, relevance: relevance, document: best[1], post: best[2]}) AS found,
     [sum(matches), sum(comments)] AS hits
RETURN hits, found[..$limit] AS found
