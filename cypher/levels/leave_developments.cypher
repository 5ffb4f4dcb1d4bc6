// Take the documents with element ids $rows out of their developments.
UNWIND $rows AS node
MATCH (d)-[link:IN_DEVELOPMENT]->(:GrapheventDevelopment)
WHERE elementId(d) = node
DELETE link
