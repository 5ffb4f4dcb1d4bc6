"""Reading the result: lists, details, search, explanations, named queries, exports and Neo4j Browser.

What the quick commands use returns plain rows and imports neither polars nor numba.
"""
