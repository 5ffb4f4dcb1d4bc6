// Replies that are Documents until their parent comes. No other Document has this property.
CREATE INDEX graphevent_document_parent IF NOT EXISTS FOR (d:Document) ON (d.parent)
