// Documents by the addition that brought them. Those of the first run have none.
CREATE INDEX graphevent_document_addition IF NOT EXISTS FOR (d:Document) ON (d.addition)
