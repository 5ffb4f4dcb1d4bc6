// The element ids of all Documents, Comments and Authors.
MATCH (n:Document|Comment|Author)
RETURN collect(elementId(n)) AS nodes
