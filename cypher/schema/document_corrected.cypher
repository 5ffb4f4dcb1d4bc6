// Documents that a correction applies to. No other Document has this property.
CREATE INDEX graphevent_document_corrected IF NOT EXISTS FOR (d:Document) ON (d.corrected)
