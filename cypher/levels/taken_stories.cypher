// Those of the $ids that a story has.
UNWIND $ids AS id
MATCH (s:GrapheventStory {id: id})
WHERE EXISTS { (s)<-[:IN_STORY]-(:Event) }
RETURN collect(id) AS ids
