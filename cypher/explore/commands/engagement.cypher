// The replies to each of the documents $ids, and its reposts: those in the graph, or the platform's count if more.
UNWIND $ids AS id
MATCH (d:Document {id: id})
WITH id, d, COUNT { (d)<-[:ON]-({kind: 'repost'}) } AS reposts
RETURN id, COUNT { (d)<-[:ON]-({kind: 'reply'}) } AS replies,
       CASE WHEN d.reposts > reposts THEN d.reposts ELSE reposts END AS reposts, d.likes AS likes
