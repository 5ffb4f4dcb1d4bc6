"""The method, on arrays and frames: terms, the single pass, merging and the model."""
