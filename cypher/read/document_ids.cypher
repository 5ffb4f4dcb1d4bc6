// Those of $ids that a document has.
UNWIND $ids AS id
MATCH (:Document {id: id})
RETURN collect(id) AS ids
