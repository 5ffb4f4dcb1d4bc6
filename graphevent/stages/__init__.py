"""The stages: each reads the store, computes, and writes back."""
