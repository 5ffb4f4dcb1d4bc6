"""Raw columns -> typed values, one kind of value a module. Nothing here knows about files."""
