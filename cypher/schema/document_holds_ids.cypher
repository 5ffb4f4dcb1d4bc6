// Documents that stand for former event ids. The list itself could outgrow an index's key.
CREATE INDEX graphevent_document_holds_ids IF NOT EXISTS FOR (d:Document) ON (d.holds_ids)
