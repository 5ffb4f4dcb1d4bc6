// Each story has its own id. Its label is one that nobody else on a shared server has.
CREATE CONSTRAINT graphevent_story_id IF NOT EXISTS FOR (n:GrapheventStory) REQUIRE n.id IS UNIQUE
