// Each development has its own id. Its label is one that nobody else on a shared server has.
CREATE CONSTRAINT graphevent_development_id IF NOT EXISTS FOR (n:GrapheventDevelopment) REQUIRE n.id IS UNIQUE
