"""The ways that records are packed in a file: delimited text, JSON, XML, Excel and Parquet."""
