"""The head of each thread, by pointer doubling: a thread of any depth takes a logarithmic number of steps."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


def _ends(link: Indices) -> Indices:
    """Where following the links leads: to a post that links to itself, or to some post on a cycle."""
    end = link
    for _ in range(len(link).bit_length()):
        end, before = end[end], end
        if np.array_equal(end, before):
            break
    return end


def thread_heads(link: Indices, can_head: NDArray[np.bool_]) -> Indices:
    """For each post, the post that heads its thread, or -1 if it must wait.

    `link[i]` is the post that i answers, or i itself if that is not known. Only a post with `can_head`
    may head a thread. One that answers nothing but waiting posts heads its own; on a cycle, the first does.
    """
    posts = np.arange(len(link))
    # Skip over the posts that cannot head a thread.
    nearest = _ends(np.where(can_head, posts, link))
    above = nearest[link]
    above = np.where(can_head & can_head[above], above, posts)

    end = _ends(above)
    on_cycle = np.unique(end[above[end] != end])
    first, ahead = on_cycle, np.searchsorted(on_cycle, above[on_cycle])
    for _ in range(len(on_cycle).bit_length()):
        first, ahead = np.minimum(first, first[ahead]), ahead[ahead]
    if len(on_cycle):
        above[first] = first
        end = _ends(above)
    return np.where(can_head[nearest], end[nearest], -1)
