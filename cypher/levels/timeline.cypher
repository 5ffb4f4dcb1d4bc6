// The $limit best developments of each of the $events, each with the author of its first post.
// An event that has none stands for itself.
UNWIND $events AS id
MATCH (e:Event {id: id})
WITH e, COLLECT {
  MATCH (e)<-[:DEVELOPS]-(v:GrapheventDevelopment) WHERE v.documents IS NOT NULL RETURN v ORDER BY v.score DESC, v.id
} AS ranked
UNWIND CASE WHEN ranked = [] THEN [e] ELSE ranked[..$limit] END AS n
WITH e, n, size(ranked) AS developments, coalesce(n.first_document, head(COLLECT {
  MATCH (n)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d) WHERE $private OR d.private IS NULL
  RETURN d.id ORDER BY coalesce(d.taken_at, d.uploaded_at) < n.start, coalesce(d.taken_at, d.uploaded_at), d.id LIMIT 1
})) AS first
OPTIONAL MATCH (document:Document {id: first})<-[:POSTED]-(a:Author)
USING INDEX SEEK document:Document(id)
RETURN n.id AS id, n.name AS name, n.headline AS headline, n.start AS start, n.end AS end, n.documents AS documents,
       n.authors AS authors, first AS first_document, a.id AS first_author, a.handle AS first_handle,
       n.headline_document AS headline_document, e.id AS event_id, CASE WHEN n <> e THEN n.score END AS score,
       developments
