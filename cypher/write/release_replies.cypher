// Let the replies on the documents with element ids $rows wait, unless they are $comments or by $authors.
UNWIND $rows AS node
MATCH (d)<-[on:ON]-(m:Comment {kind: 'reply'})
WHERE elementId(d) = node AND NOT m.id IN $comments
  AND NOT EXISTS { (m)<-[:WROTE]-(a) WHERE a.id IN $authors }
DELETE on
SET m:Waiting, m.parent = coalesce(m.parent, d.id)
REMOVE m:Late
