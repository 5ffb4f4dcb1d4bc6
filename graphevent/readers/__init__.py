"""Files as platforms write them, turned into the documents and comments tables."""
