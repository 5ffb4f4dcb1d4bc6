// The writer lock and the receipts of commits are keys of this constraint.
CREATE CONSTRAINT graphevent_lock IF NOT EXISTS FOR (n:GrapheventLock) REQUIRE n.id IS UNIQUE
