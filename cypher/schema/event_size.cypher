// Events by their number of documents.
CREATE INDEX graphevent_event_size IF NOT EXISTS FOR (e:Event) ON (e.documents)
