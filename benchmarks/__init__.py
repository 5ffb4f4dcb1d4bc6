"""Speed as ratios to peers in the same run, and accuracy. Start them with `python -m benchmarks DATA`."""
