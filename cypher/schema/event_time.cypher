// Events by time. With both ends in the index, an overlap is tested without reading the nodes.
CREATE INDEX graphevent_event_time IF NOT EXISTS FOR (e:Event) ON (e.start, e.end)
