// Events near a point.
CREATE POINT INDEX graphevent_event_location IF NOT EXISTS FOR (e:Event) ON (e.location)
