// The ids of the documents and of the comments that are marked as private.
CALL () { MATCH (d:Document {private: true}) RETURN collect(d.id) AS documents }
CALL () { MATCH (c:Comment {private: true}) RETURN collect(c.id) AS comments }
RETURN documents, comments
