"""Symbolic links, which on Windows take a privilege that most users lack."""

import os


def links(path, target):
    """`path` as a link to `target`, in a list that is empty on Windows."""
    if os.name == "nt":
        return []
    path.symlink_to(target)
    return [path]
