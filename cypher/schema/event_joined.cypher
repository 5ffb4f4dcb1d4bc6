// Events by the last addition in which they took in another. Most have none.
CREATE INDEX graphevent_event_joined IF NOT EXISTS FOR (e:Event) ON (e.joined_in)
