// Each Event has its own id.
CREATE CONSTRAINT graphevent_event_id IF NOT EXISTS FOR (n:Event) REQUIRE n.id IS UNIQUE
