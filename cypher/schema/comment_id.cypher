// Each Comment has its own id.
CREATE CONSTRAINT graphevent_comment_id IF NOT EXISTS FOR (n:Comment) REQUIRE n.id IS UNIQUE
