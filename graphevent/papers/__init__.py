"""The published methods, and the experiment that compares them."""
