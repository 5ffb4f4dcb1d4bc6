// Whether at least $least documents have no time taken.
MATCH (d:Document)
WHERE d.taken_at IS NULL
WITH d LIMIT $least
RETURN count(d) >= $least AS enough
