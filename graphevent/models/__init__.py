"""The model format, and the shipped model."""
