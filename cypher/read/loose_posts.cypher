// Every orphan reply and waiting comment. row: [id, platform, parent, root, role, numbered]
MATCH (d:Document)
USING INDEX d:Document(parent)
WHERE d.parent IS NOT NULL
RETURN [d.id, d.platform, d.parent, d.root, 'orphan', null] AS row
UNION ALL
MATCH (c:Waiting)
WHERE c:Comment
RETURN [c.id, c.platform, c.parent, null, 'waiting', c.numbered] AS row
