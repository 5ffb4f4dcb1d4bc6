// Make sure that each author in $rows exists.
UNWIND $rows AS id
MERGE (:Author {id: id})
