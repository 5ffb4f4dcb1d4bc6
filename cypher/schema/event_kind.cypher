// The events of one kind, best first.
CREATE INDEX graphevent_event_kind IF NOT EXISTS FOR (e:Event) ON (e.kind, e.score)
