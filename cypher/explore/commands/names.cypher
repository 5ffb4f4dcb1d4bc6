// The handles and display names of the authors $ids.
UNWIND $ids AS author
MATCH (a:Author {id: author})
RETURN author, a.handle AS handle, a.display_name AS display_name
