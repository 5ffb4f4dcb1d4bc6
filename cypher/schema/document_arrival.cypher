// Documents in the order in which they are clustered.
CREATE INDEX graphevent_document_arrival IF NOT EXISTS FOR (d:Document) ON (d.arrival)
