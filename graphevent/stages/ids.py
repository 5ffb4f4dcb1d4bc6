"""Ids and positions. A Cluster's id comes from its first document's."""

import hashlib
from collections.abc import Callable, Sequence

import polars as pl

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


def lasting_ids(
    letter: str, members: pl.DataFrame, hashes: list[str], taken: Callable[[list[str]], set[str]]
) -> pl.Series:
    """An id for each `group`, numbered from 0, whose members each say which id their group `was`.

    An id goes to the group that has most of its members. Any other group gets its own of `hashes`.
    """
    overlaps = (
        members.drop_nulls("was")
        .group_by("group", "was")
        .len()
        .sort(-pl.col("len").cast(pl.Int64), "was", "group")
    )
    ids: dict[int, str] = {}
    kept: set[str] = set()
    for group, was, _ in overlaps.iter_rows():
        if group not in ids and was not in kept:
            ids[group] = was
            kept.add(was)
    new = [group for group in range(len(hashes)) if group not in ids]

    def places(wanted: dict[int, str]) -> set[int]:
        used = kept | taken([letter + value for value in wanted.values()])
        return {place for place, value in wanted.items() if letter + value in used}

    ids |= zip(
        new, (letter + value for value in unused([hashes[group] for group in new], places)), strict=True
    )
    return pl.Series([ids[group] for group in range(len(hashes))], dtype=pl.String)
