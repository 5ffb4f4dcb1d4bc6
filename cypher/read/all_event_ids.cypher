// The id of every event.
MATCH (e:Event)
RETURN collect(e.id) AS ids
