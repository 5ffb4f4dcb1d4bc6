// Each Author has its own id.
CREATE CONSTRAINT graphevent_author_id IF NOT EXISTS FOR (n:Author) REQUIRE n.id IS UNIQUE
