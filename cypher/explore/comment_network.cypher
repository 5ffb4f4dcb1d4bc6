// Who commented on whom in an event, and whether the commenter also posted in it.
MATCH (e:Event {id: /* $event */ 'EVENT_ID'})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)<-[:POSTED]-(a)
WITH collect(DISTINCT a) AS attendees, collect([d, a]) AS posts
CALL (posts) {
  UNWIND posts AS post
  WITH post[0] AS d, post[1] AS a
  MATCH (d)<-[:ON]-()<-[:WROTE]-(commenter)
  WHERE commenter <> a
  RETURN commenter, a, count(*) AS comments
  ORDER BY comments DESC, commenter.id, a.id LIMIT /* $limit */ 100
}
RETURN commenter.id AS commenter, a.id AS author, comments, commenter IN attendees AS attended,
       commenter.handle AS commenter_handle, commenter.display_name AS commenter_display_name,
       a.handle AS handle, a.display_name AS display_name
