// End our own transactions $ids.
TERMINATE TRANSACTIONS $ids
