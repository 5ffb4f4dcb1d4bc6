// Full-text search in comments, with the analyzer of the documents' index.
CREATE FULLTEXT INDEX graphevent_comments IF NOT EXISTS
FOR (c:Comment) ON EACH [c.text, c.tags]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}}
