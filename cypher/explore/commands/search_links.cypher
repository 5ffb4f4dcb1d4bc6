// Up to $hits posts with a link for each of the regular expressions $links, which also match the Lucene query $text
// unless that is empty. No index holds links, so without $text every post is read.
CALL () {
  UNWIND CASE $text WHEN '' THEN [] ELSE ['graphevent_search', 'graphevent_comments'] END AS index
  CALL db.index.fulltext.queryNodes(index, $text) YIELD node
  RETURN node AS post
  UNION ALL
  UNWIND CASE $text WHEN '' THEN [1] ELSE [] END AS _
  MATCH (post:Document) RETURN post
  UNION ALL
  UNWIND CASE $text WHEN '' THEN [1] ELSE [] END AS _
  MATCH (post:Comment) RETURN post
}
WITH post WHERE post.links IS NOT NULL AND all(wanted IN $links WHERE any(link IN post.links WHERE link =~ wanted))
WITH post LIMIT $hits
RETURN collect(elementId(post)) AS nodes
