// The documents and comments with the element ids $nodes: who wrote each, and the fields that a search reads.
UNWIND $nodes AS node
MATCH (post) WHERE elementId(post) = node
OPTIONAL MATCH (post)<-[:POSTED|WROTE]-(a)
RETURN node, CASE WHEN post:Comment THEN post.id END AS comment, a.id AS author, a.handle AS handle,
       a.display_name AS display_name, [post.title, post.description, post.text] AS texts, post.tags AS tags,
       post.links AS links
