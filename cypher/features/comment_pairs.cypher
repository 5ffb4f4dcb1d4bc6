// Total and mutual comments for each linked pair among $clusters whose moments are at most $gap apart.
// Comments on one's own documents never count. Rows are grouped by person and stretch of time before the
// join, and a person is skipped for a stretch in which they would link more than $most pairs.
// rows: [a, b, comments by a's authors on b, by b's authors on a, pairs of authors who did both,
//        how many of all those comments are reposts, and how many are favourites]
UNWIND $clusters AS id
MATCH (c:Cluster {id: id})
WITH c, {id: id, moment: c.moment} AS cluster, toInteger(floor(1.0 * c.moment / $gap)) AS stretch
CALL (c, cluster, stretch) {
  MATCH (c)<-[:IN_CLUSTER]-()<-[:POSTED]-(person)
  WITH DISTINCT person
  WHERE COUNT { (person)-[:WROTE]->() } > 0
  UNWIND [stretch - 1, stretch, stretch + 1] AS near
  RETURN person, near, cluster AS home, null AS visit
  UNION ALL
  MATCH (c)<-[:IN_CLUSTER]-(d)<-[:ON]-(m)<-[:WROTE]-(person)
  OPTIONAL MATCH (d)<-[:POSTED]-(owner)
  WITH person, owner, m.kind AS kind, count(*) AS comments
  WHERE owner IS NULL OR owner <> person
  WITH person, collect([owner, comments, kind]) AS owners
  RETURN person, stretch AS near, null AS home, {cluster: cluster, owners: owners} AS visit
}
WITH person, near, collect(home) AS homes, collect(visit) AS visits
WHERE size(homes) * size(visits) <= $most
UNWIND visits AS visit
UNWIND homes AS home
WITH person, home.id AS source, visit.cluster.id AS target, visit.owners AS owners
WHERE source <> target AND abs(home.moment - visit.cluster.moment) <= $gap
UNWIND owners AS owner
WITH CASE
  WHEN source < target THEN [source, target, person, owner[0], owner[1], 0, owner[2]]
  ELSE [target, source, owner[0], person, 0, owner[1], owner[2]]
END AS link
WITH link[0] AS a, link[1] AS b, link[2] AS of_a, link[3] AS of_b, sum(link[4]) AS forth, sum(link[5]) AS back,
  sum(CASE link[6] WHEN 'repost' THEN link[4] + link[5] ELSE 0 END) AS reposts,
  sum(CASE link[6] WHEN 'favourite' THEN link[4] + link[5] ELSE 0 END) AS favourites
WITH a, b, sum(forth) AS a_on_b, sum(back) AS b_on_a, sum(sign(forth * back)) AS mutual,
  sum(reposts) AS reposts, sum(favourites) AS favourites
RETURN collect([a, b, a_on_b, b_on_a, mutual, reposts, favourites]) AS rows
