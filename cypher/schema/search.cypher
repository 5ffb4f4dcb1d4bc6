// Full-text search. The analyzer folds case and accents, and splits Chinese characters apart,
// so that a quoted phrase finds any run of them.
CREATE FULLTEXT INDEX graphevent_search IF NOT EXISTS
FOR (d:Document) ON EACH [d.title, d.description, d.tags]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}}
