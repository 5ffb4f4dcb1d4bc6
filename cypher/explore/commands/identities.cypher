// All that a text can name a person or a document by. An id that is a number of $digits or more needs no list.
// authors: [id, account, handle, display name]
RETURN COLLECT { MATCH (a:Author) RETURN [a.id, a.account, a.handle, a.display_name] ORDER BY a.id } AS authors,
       COLLECT {
         MATCH (p:Document|Comment) WHERE p.mentions IS NOT NULL
         UNWIND p.mentions AS handle
         RETURN DISTINCT handle ORDER BY handle
       } AS mentions,
       COLLECT {
         MATCH (d:Document)
         WHERE size(d.id) >= 6 AND (size(d.id) < $digits OR NOT d.id =~ '[0-9]+') AND d.id =~ '.*[0-9].*'
         RETURN d.id ORDER BY d.id
       } AS posts
