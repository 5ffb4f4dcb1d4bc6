// Each Document has its own id.
CREATE CONSTRAINT graphevent_document_id IF NOT EXISTS FOR (n:Document) REQUIRE n.id IS UNIQUE
