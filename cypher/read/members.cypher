// $clusters as merging sees them, each with its event and the evidence that put it there.
// rows: as the stored part of MEMBERS in graph/events.py
UNWIND $clusters AS id
MATCH (c:Cluster {id: id})
OPTIONAL MATCH (c)-[p:PART_OF]->(e:Event)
RETURN collect([
  id, e.id, p.probability, p.round, p.partner, p.comments, p.mutual, p.similarity, p.corrected,
  c.position, c.moment, c.documents, c.profile, c.digest
]) AS rows
