// Mark all levels as up to date.
MATCH (n:GrapheventChanged)
REMOVE n:GrapheventChanged
