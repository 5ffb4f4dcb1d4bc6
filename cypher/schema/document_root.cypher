// Replies that are Documents until the root of their thread comes.
CREATE INDEX graphevent_document_root IF NOT EXISTS FOR (d:Document) ON (d.root)
