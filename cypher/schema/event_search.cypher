// Events by the words that describe them, with the analyzer of the documents' index.
CREATE FULLTEXT INDEX graphevent_event_search IF NOT EXISTS
FOR (e:Event) ON EACH [e.name, e.keywords, e.place]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}}
