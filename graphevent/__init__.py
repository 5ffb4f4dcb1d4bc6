"""Find the real-world events in a pile of social media."""
