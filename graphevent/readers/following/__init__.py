"""Input that is still being written, a folder or a pipe, cut into parts that `stage` can read."""
