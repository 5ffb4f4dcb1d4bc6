// Replace the note $id. Null $content deletes it.
MERGE (note:Graphevent {id: $id})
SET note.content = $content
WITH note WHERE $content IS NULL
DELETE note
