// Take the writer lock. This transaction is never committed; a second one blocks on the constraint.
CREATE (:GrapheventLock {id: 'writer'})
