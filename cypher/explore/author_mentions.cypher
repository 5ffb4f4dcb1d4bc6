// The accounts that an author mentions, in documents and comments.
MATCH (:Author {id: /* $author */ 'AUTHOR_ID'})-[:POSTED|WROTE]->(post)
UNWIND post.mentions AS mention
WITH lower(mention) AS folded, min(mention) AS mention, count(DISTINCT post) AS posts
RETURN mention, posts
ORDER BY posts DESC, mention LIMIT /* $limit */ 20
