// Make the comments with element ids $rows forget which post they answer. They stay on their documents.
UNWIND $rows AS node
MATCH (m)
WHERE elementId(m) = node
REMOVE m.parent
