// Full-text search. The analyzer folds case and accents, keeps stop words, and splits Chinese
// and Japanese into single characters, so that a quoted phrase finds any run of them.
CREATE FULLTEXT INDEX graphevent_search IF NOT EXISTS
FOR (d:Document) ON EACH [d.title, d.description, d.tags]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}}
