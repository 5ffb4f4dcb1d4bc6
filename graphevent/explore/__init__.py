"""Queries, explanations, exports and the report."""
