// Delete those of the authors $rows who have no posts and no comments.
UNWIND $rows AS id
MATCH (a:Author {id: id})
WHERE COUNT { (a)--() } = 0
DELETE a
