// An event with its story, its main developments, and who was first with each.
MATCH (e:Event {id: /* $event */ 'EVENT_ID'})
RETURN e, [story = (e)-[:IN_STORY]->(:GrapheventStory) | story] AS story, COLLECT {
  MATCH part = (v:GrapheventDevelopment)-[:DEVELOPS]->(e)
  WITH part, v ORDER BY v.score DESC, v.id LIMIT /* $developments */ 4
  MATCH first = (d:Document {id: v.first_document})-[:IN_DEVELOPMENT]->(v)
  USING INDEX SEEK d:Document(id)
  RETURN [part, first] + [posted = (d)<-[:POSTED]-() | posted]
} AS developments
