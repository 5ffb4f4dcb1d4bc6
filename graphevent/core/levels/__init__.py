"""The levels beside events: developments within one, and stories that join several."""
