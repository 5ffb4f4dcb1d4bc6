// Describe the $stories, and move events between them.
// $stories: [id, start, end, the other properties]. $moves: [event, story or null]
CALL () {
  UNWIND $stories AS row
  MERGE (s:GrapheventStory {id: row[0]})
  SET s += row[3], s.start = datetime({epochMillis: row[1]}), s.end = datetime({epochMillis: row[2]})
  FOREACH (_ IN CASE WHEN $plain THEN [1] END | SET s:Story)
}
CALL () {
  UNWIND $moves AS row
  MATCH (e:Event {id: row[0]})
  SET e.story_id = row[1]
  WITH e, row
  CALL (e) {
    MATCH (e)-[link:IN_STORY]->(:GrapheventStory)
    DELETE link
  }
  MATCH (s:GrapheventStory {id: row[1]})
  CREATE (e)-[:IN_STORY]->(s)
}
