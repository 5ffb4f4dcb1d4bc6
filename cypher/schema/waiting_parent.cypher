// Comments by the document that they wait for.
CREATE INDEX graphevent_waiting_parent IF NOT EXISTS FOR (c:Waiting) ON (c.parent)
