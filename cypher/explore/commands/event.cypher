// The event $id.
MATCH (e:Event {id: $id})
RETURN e
