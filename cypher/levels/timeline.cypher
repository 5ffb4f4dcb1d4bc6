// The $limit best developments of each of the $events, each with the author of its first post.
// An event that has none stands for itself. rows: as _COLUMNS in explore/timeline.py
UNWIND $events AS id
MATCH (e:Event {id: id})
WITH e, COLLECT {
  MATCH (e)<-[:DEVELOPS]-(v:GrapheventDevelopment) WHERE v.documents IS NOT NULL RETURN v ORDER BY v.score DESC, v.id
} AS ranked
UNWIND CASE WHEN ranked = [] THEN [e] ELSE ranked[..$limit] END AS n
WITH e, n, size(ranked) AS developments, coalesce(n.first_document, head(COLLECT {
  MATCH (n)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
  RETURN d.id ORDER BY coalesce(d.taken_at, d.uploaded_at) < n.start, coalesce(d.taken_at, d.uploaded_at), d.id LIMIT 1
})) AS first
OPTIONAL MATCH (document:Document {id: first})<-[:POSTED]-(a:Author)
USING INDEX SEEK document:Document(id)
RETURN collect([
  n.id, n.name, n.headline, n.start.epochMillis, n.end.epochMillis, n.documents, n.authors, first, a.id, a.handle,
  n.headline_document, e.id, CASE WHEN n <> e THEN n.score END, developments
]) AS rows
