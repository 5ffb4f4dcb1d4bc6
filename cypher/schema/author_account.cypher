// Authors whose account is another platform's author's id. No other Author has this property.
CREATE INDEX graphevent_author_account IF NOT EXISTS FOR (a:Author) ON (a.account)
