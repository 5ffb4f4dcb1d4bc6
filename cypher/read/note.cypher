// The content of the note $id.
MATCH (note:Graphevent {id: $id})
RETURN note.content AS content
