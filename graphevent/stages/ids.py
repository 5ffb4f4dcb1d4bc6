"""Ids and positions. A Cluster's id comes from its first document's, an Event's from its oldest Cluster's."""

import hashlib
from collections.abc import Callable, Sequence

import polars as pl

# A cluster's position is its window's number times this, plus its own number in the window.
WINDOW_POSITIONS = 10**9

# The id of an event that this cluster leads: its own, unless it has inherited another.
OWN_EVENT_ID = "e" + pl.col("id").str.slice(1)
EVENT_ID = pl.coalesce("inherited", OWN_EVENT_ID)


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def cluster_ids(first_documents: Sequence[str], taken: Callable[[list[str]], list[str]]) -> list[str]:
    """A hash that is in use, by chance or by a document that was forgotten and came back, is hashed again."""
    hashes = [short_hash(name) for name in first_documents]
    unsure, settled = list(range(len(hashes))), set()
    while unsure:
        settled.update(taken([hashes[place] for place in unsure]))
        clashing = []
        for place in unsure:
            if hashes[place] in settled:
                hashes[place] = short_hash(hashes[place])
                clashing.append(place)
            else:
                settled.add(hashes[place])
        unsure = clashing
    return ["c" + value for value in hashes]
