// Events, best first.
CREATE INDEX graphevent_event_score IF NOT EXISTS FOR (e:Event) ON (e.score)
