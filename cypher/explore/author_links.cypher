// The links in an author's documents and comments.
MATCH (:Author {id: /* $author */ 'AUTHOR_ID'})-[:POSTED|WROTE]->(post)
UNWIND post.links AS link
RETURN link, count(DISTINCT post) AS posts, min(coalesce(post.uploaded_at, post.created_at, post.taken_at)) AS first_shared
ORDER BY posts DESC, link LIMIT /* $limit */ 20
