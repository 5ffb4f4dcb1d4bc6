// How many events there are of each kind.
MATCH (e:Event)
WHERE e.kind IS NOT NULL
RETURN e.kind AS kind, count(*) AS events
