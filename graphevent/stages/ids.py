"""Ids and positions. A Cluster's id comes from its first document's."""

import hashlib
from collections.abc import Callable, Sequence

# A cluster's position is its window's number times this, plus its own number in the window.
WINDOW_POSITIONS = 10**9


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def unused(hashes: Sequence[str], taken: Callable[[dict[int, str]], set[int]]) -> list[str]:
    """Hash again each one that is in use. `taken` is given hashes by their place, and returns such places."""
    chosen, settled = list(hashes), set()
    unsure = dict(enumerate(chosen))
    while unsure:
        clashing = taken(unsure)
        for place, value in unsure.items():
            if place in clashing or value in settled:
                clashing.add(place)
                chosen[place] = short_hash(value)
            else:
                settled.add(value)
        unsure = {place: chosen[place] for place in sorted(clashing)}
    return chosen


def cluster_ids(first_documents: Sequence[str], taken: Callable[[list[str]], list[str]]) -> list[str]:
    """A hash can be in use by chance, or because its document was forgotten and came back."""

    def places(hashes: dict[int, str]) -> set[int]:
        used = set(taken(list(hashes.values())))
        return {place for place, value in hashes.items() if value in used}

    return ["c" + value for value in unused([short_hash(name) for name in first_documents], places)]
