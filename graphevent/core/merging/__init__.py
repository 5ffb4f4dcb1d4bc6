"""Pair features, their scoring and the merge strategies. Arrays and frames only."""
