// Other editions of a recurring event, and who came back: the same name but for its numbers, or mostly the same keywords.
// $days: the least time between two editions
// $km: the greatest distance between two editions that both have a place
MATCH (e:Event {id: /* $event */ 'EVENT_ID'})
WITH e, duration({days: /* $days */ 5}) AS apart,
     reduce(text = '', word IN split(e.name, ' ') + coalesce(e.keywords, []) |
            text + ' "' + replace(replace(word, '\\', ' '), '"', ' ') + '"') AS words,
     COLLECT { MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-()<-[:POSTED]-(a) RETURN DISTINCT a } AS attendees
CALL db.index.fulltext.queryNodes('graphevent_event_search', words, {limit: 2000}) YIELD node AS other
WHERE other.kind = e.kind AND (other.start > e.end + apart OR other.end < e.start - apart)
  AND coalesce(point.distance(other.location, e.location), 0) <= 1000 * /* $km */ 50.0
WITH e, other, attendees, [word IN other.keywords WHERE word IN e.keywords] AS shared_keywords,
     [name IN [e.name, other.name] |
      reduce(letters = lower(name), mark IN split('0123456789 #', '') | replace(letters, mark, ''))] AS names
WHERE (names[0] = names[1] AND names[0] <> '')
   OR (size(shared_keywords) >= 2 AND 4 * size(shared_keywords) >= size(e.keywords) + size(other.keywords))
WITH other, attendees ORDER BY other.score DESC, other.id LIMIT /* $limit */ 50
WITH other, COLLECT {
  MATCH (other)<-[:PART_OF]-()<-[:IN_CLUSTER]-()<-[:POSTED]-(a)
  WITH DISTINCT a WHERE a IN attendees
  RETURN a ORDER BY a.id
} AS people
RETURN other.id AS event_id, other.name AS name, other.start AS start, other.authors AS authors,
       [a IN people | a.id] AS came_back, [a IN people WHERE a.handle IS NOT NULL | a.handle] AS handles
ORDER BY start, event_id
