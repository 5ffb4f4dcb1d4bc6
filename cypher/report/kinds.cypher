// How many events there are of each kind, other than $besides.
MATCH (e:Event)
WHERE e.kind IS NOT NULL AND NOT e.id IN $besides
RETURN e.kind AS kind, count(*) AS events
