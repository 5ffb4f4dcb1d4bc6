"""What documents mean, by a pretrained embedding.

The networks learn from made-up words, which mean nothing, so meaning is no feature of theirs. It moves the
merger's log-odds afterwards, as far as the embedding proves to know the window's language. Without an
embedding, or where it has earned no trust, the merger's probabilities stand as they are.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core import tuning
from graphevent.core.context import WHOLE_TEXT
from graphevent.core.embedding import DETAIL, GIST, LANGUAGE, Embedding, Tokens, coherence, text_vectors, unit
from graphevent.core.signals.base import (
    Clusters,
    Columns,
    Documents,
    Groups,
    Listed,
    Members,
    Signal,
    Summary,
)
from graphevent.kernels import kernel
from graphevent.sparse import bucket, gather, offsets_of

# The largest whole number, and how many times a vector's root mean square it stands for. A stored number has
# four bits, which move a cosine by under 0.01.
_STORED, _IN_MEMORY = (7, 2.6), (127, 5.0)


class _Grouped(NamedTuple):
    vectors: np.ndarray  # bytes, in each group's mean direction
    trust: np.ndarray
    originals: np.ndarray

    def cosines(self, pairs: np.ndarray, part: slice) -> np.ndarray:
        return _cosines(self.vectors, np.ascontiguousarray(pairs), part.start, part.stop)


@dataclass(frozen=True)
class Meaning(Signal):
    embedding: Embedding | None = None  # only clustering needs it

    name = "meaning"
    facts = np.dtype([("trust", "<f4"), ("meaning_scale", "<f4")])
    entry = np.dtype("u1")  # the mean of the documents' vectors, over `meaning_scale`: two numbers to a byte

    def summarise(self, window: Documents, members: Members) -> Summary | None:
        if self.embedding is None:
            return None
        # A photo is placed by its clock, and strangers at one event title theirs very differently.
        texts = (
            window.documents.select(WHOLE_TEXT).to_series().set(pl.Series(window.context.has_taken > 0), None)
        )
        distinct, text_of = np.unique(window.context.original, return_inverse=True)
        texts = texts.gather(distinct)
        if not (trust := trust_in(self.embedding, texts.drop_nulls())):
            return None
        vectors = text_vectors(self.embedding.tokens(texts))
        cells = np.unique(members.cluster * len(texts) + text_of[members.rows])
        cluster, text = np.divmod(cells, len(texts))
        sizes = np.bincount(cluster)
        means, scale = _added(vectors, offsets_of(sizes), text, np.ones(len(texts), np.float32), *_STORED)
        low, high = np.hsplit(means.view(np.uint8), 2)
        packed = low & 15 | high << 4
        facts = {"trust": np.where(scale > 0, trust, 0), "meaning_scale": scale / sizes}
        return Summary(facts, Listed(np.arange(members.count + 1) * packed.shape[1], packed.ravel()))

    def prepare(self, clusters: Clusters) -> np.ndarray | None:
        offsets, entries = clusters.lists[self.name]
        if not len(entries):
            return None
        lengths = np.diff(offsets)
        packed = np.zeros((len(lengths), lengths.max()), np.uint8)
        packed[lengths > 0] = entries.reshape(-1, lengths.max())
        return np.hstack([packed << 4, packed]).view(np.int8) >> 4

    def group(self, prepared: np.ndarray | None, clusters: Clusters, groups: Groups) -> _Grouped | None:
        if prepared is None:
            return None
        vectors, _ = _added(prepared, *bucket(groups.group_of, len(groups)), _weight(clusters), *_IN_MEMORY)
        trust = groups.mean(np.nan_to_num(clusters.facts["trust"]), clusters)
        return _Grouped(vectors, trust, groups.total(clusters.originals))

    def propose(self, groups: Groups) -> list[np.ndarray]:
        """Sizeable groups meet their nearest in gist. Where most posts have an event, so do the others."""
        own = groups.parts[self.name]
        if own is None:
            return []
        moment = groups.parts["time"].moment
        in_time = np.argsort(moment, kind="stable")
        in_time = in_time[own.trust[in_time] > 0]
        is_sizeable = own.originals[in_time] >= tuning.MEANING_SIZEABLE
        sizeable, small = in_time[is_sizeable], in_time[~is_sizeable]
        small = small[_lone_share(groups)[small] < tuning.CHATTER_SHARE]

        def cosines(rows: np.ndarray, near: np.ndarray, part: slice) -> np.ndarray:
            one, other = (unit(own.vectors[side, part].astype(np.float32)) for side in (rows, near))
            return one @ other.T

        def by_gist(rows: np.ndarray, near: np.ndarray) -> np.ndarray:
            return np.where(rows[:, None] == near, -1, cosines(rows, near, GIST))

        def by_detail(rows: np.ndarray, near: np.ndarray) -> np.ndarray:
            """A short reaction says little, so an event that is large and under way is the likelier."""
            hours = np.abs(moment[rows, None] - moment[near]) + tuning.NEAR_HOURS[0]
            return tuning.MEANING_WEIGHT * cosines(rows, near, DETAIL) + np.log(own.originals[near] / hours)

        return [*_nearest(sizeable, sizeable, moment, by_gist), *_nearest(small, sizeable, moment, by_detail)]

    def revise(
        self, groups: Groups, pairs: np.ndarray, measures: Columns, probability: np.ndarray
    ) -> np.ndarray:
        own = groups.parts[self.name]
        if own is None:
            return probability
        larger, smaller = np.ascontiguousarray(pairs.T)
        size = np.minimum(own.originals[larger], own.originals[smaller])
        rows = np.flatnonzero(size >= tuning.MEANING_SIZEABLE)
        rows = rows[own.cosines(pairs[rows], LANGUAGE) < tuning.ONE_LANGUAGE]
        bar = _bar(groups, pairs, measures, size, rows)
        shift = tuning.MEANING_WEIGHT * (own.cosines(pairs, DETAIL) - bar)
        gist_bar = tuning.GIST_BAR + tuning.GIST_BAR_BY_WORDS * measures["cosine"][rows]
        translated = tuning.GIST_WEIGHT * (own.cosines(pairs[rows], GIST) - gist_bar)
        shift[rows] += np.clip(translated, 0, tuning.MOST_BY_GIST)
        # Vectors are centred on their window, which leaves little of a story that fills its time.
        apart = _begin_apart(groups.parts["time"].moments.marks, pairs)
        filling = np.where(
            apart & (measures["bursty_cosine"] < tuning.SEQUEL_COSINE), 0, tuning.FILLING_SHIFT
        )
        share = np.exp(groups.parts["time"].traits["share_of_time"][larger])
        shift += np.interp(share, tuning.FADING_SHARES, (0, 1)) * (filling - shift)
        factor = np.exp(shift * np.minimum(own.trust[larger], own.trust[smaller]))
        return probability * factor / (probability * factor + 1 - probability)

    def belonging(
        self, prepared: np.ndarray | None, clusters: Clusters, groups: Groups, homes: np.ndarray
    ) -> np.ndarray | float:
        if prepared is None:
            return 0.0
        (event, cluster), weight = homes.T, _weight(clusters)
        details = np.ascontiguousarray(prepared[:, DETAIL])
        sums, scale = _added(details, *bucket(groups.group_of, len(groups)), weight, *_IN_MEMORY)
        own_part = (groups.group_of[cluster] == event) * weight[cluster] / (scale[event] + 1e-30)
        cosines = _cosines_without(sums, details, homes, own_part.astype(np.float32))
        return tuning.HOME_BY_MEANING * np.nan_to_num(clusters.facts["trust"])[cluster] * cosines


def _weight(clusters: Clusters) -> np.ndarray:
    """What each cluster's stored vector counts for in its group's."""
    return np.nan_to_num(clusters.facts["meaning_scale"] * clusters.influence).astype(np.float32)


def _lone_share(groups: Groups) -> np.ndarray:
    """Of the texts around each group, the share that are in no group with another."""
    return groups.parts["terms"].surroundings["still_alone"] ** 2


def _nearest(
    seekers: np.ndarray,
    sought: np.ndarray,
    moment: np.ndarray,
    likeness: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> Iterator[np.ndarray]:
    """Pairs of each seeker and its likest among the sought next to it in time. Both are in order of time."""
    step = tuning.MEANING_SCANNED
    places = np.searchsorted(moment[sought], moment[seekers])
    for start in range(0, len(seekers) if len(sought) else 0, step):
        rows, own = seekers[start : start + step], places[start : start + step]
        near = sought[max(0, own[len(own) // 2] - 3 * step // 2) :][: 3 * step]
        scores = likeness(rows, near)
        # Not the nearest alone, which is often a piece of the same story in the same language.
        for _ in range(tuning.MET_BY_MEANING):
            best = scores.argmax(axis=1)
            scores[np.arange(len(rows)), best] = -np.inf
            yield np.column_stack([rows, near[best]])


def _bar(
    groups: Groups, pairs: np.ndarray, measures: Columns, size: np.ndarray, translated: np.ndarray
) -> np.ndarray:
    """How alike in detail each pair must be for meaning to speak for it.

    `size` is the smaller group's. The `translated` rows are in two languages, so need share no word.
    """
    held = np.sqrt(measures["larger_burst_matched"])
    held[translated] = tuning.HELD_IN_TRANSLATION
    grown = np.log(np.minimum(size, tuning.FULL_SIZE)) / np.log(tuning.FULL_SIZE)
    chatter = _lone_share(groups)[pairs[:, 1]] ** 2
    return (
        tuning.MEANING_BAR
        + tuning.BAR_BY_WORDS * measures["cosine"]
        + grown * (tuning.GROWN_BAR - tuning.GROWN_BY_HELD * held)
        + chatter * tuning.BAR_IN_CHATTER * (tuning.EVENT_BURST - measures["best_shared_burst"])
    )


def _begin_apart(marks: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Whether each group is a burst of its own: half over sooner than the time between their beginnings."""
    start, middle = marks[:, 0][pairs], marks[:, 1][pairs]
    return np.abs(start[:, 0] - start[:, 1]) > np.maximum(
        (middle - start).max(axis=1), tuning.OWN_BURST_HOURS
    )


def trust_in(embedding: Embedding, texts: pl.Series) -> float:
    """From 0 to 1: how well the embedding knows these texts' language, judged on a sample."""
    if len(texts) < tuning.MIN_MEANING_TEXTS:
        return 0.0
    sample = texts.gather_every(1 + len(texts) // tuning.TRUST_SAMPLE)
    return float(np.clip(coherence(embedding.tokens(sample)) / tuning.TRUSTED_COHERENCE, 0, 1))


def exercise_kernels() -> None:
    """Compile them, which a real window would only do with an embedding at hand."""
    one, weight = np.zeros(1, np.int64), np.ones(1, np.float32)
    vectors = text_vectors(Tokens(gather(one, one, weight[:, None], 1), *np.ones((2, 1, 2), np.float32)))
    for _level in ("documents", "clusters"):
        vectors, _ = _added(vectors, np.arange(2), one, weight, *_STORED)
    _cosines(vectors, np.zeros((1, 2), np.int64), 0, 1)
    _cosines_without(vectors, vectors, np.zeros((1, 2), np.int64), weight)


@kernel
def _added(
    vectors: np.ndarray, starts: np.ndarray, members: np.ndarray, weight: np.ndarray, most: int, reach: float
) -> tuple:
    """Each group's weighted sum of its members' vectors: whole numbers, and the factor that restores it."""
    count, width = len(starts) - 1, vectors.shape[1]
    sums, scale, total = np.empty((count, width), np.int8), np.empty(count), np.empty(width, np.float32)
    for group in range(count):
        total[:] = 0
        for member in members[starts[group] : starts[group + 1]]:
            vector, factor = vectors[member], weight[member]
            for axis in range(width):
                total[axis] += factor * np.float32(vector[axis])
        square = np.float32(0)
        for axis in range(width):
            square += total[axis] * total[axis]
        scale[group] = reach * np.sqrt(square / width) / most
        factor, row = np.float32(1 / (scale[group] + 1e-30)), sums[group]
        for axis in range(width):
            row[axis] = np.int32(min(max(np.rint(total[axis] * factor), np.float32(-most)), np.float32(most)))
    return sums, scale


@kernel
def _cosines(vectors: np.ndarray, pairs: np.ndarray, start: int, end: int) -> np.ndarray:
    cosines = np.empty(len(pairs), np.float32)
    for pair in range(len(pairs)):
        one, other = vectors[pairs[pair, 0], start:end], vectors[pairs[pair, 1], start:end]
        dot = one_square = other_square = np.float32(0)
        for axis in range(len(one)):
            left, right = np.float32(one[axis]), np.float32(other[axis])
            dot += left * right
            one_square += left * left
            other_square += right * right
        cosines[pair] = dot / np.sqrt(one_square * other_square + 1)
    return cosines


@kernel
def _cosines_without(sums: np.ndarray, vectors: np.ndarray, homes: np.ndarray, own: np.ndarray) -> np.ndarray:
    """For each row, the cosine of a cluster's vector with its event's sum, less `own` times that vector."""
    cosines = np.empty(len(homes), np.float32)
    for row in range(len(homes)):
        total, vector = sums[homes[row, 0]], vectors[homes[row, 1]]
        dot = rest_square = square = np.float32(0)
        for axis in range(len(vector)):
            value = np.float32(vector[axis])
            rest = np.float32(total[axis]) - own[row] * value
            dot += rest * value
            rest_square += rest * rest
            square += value * value
        cosines[row] = dot / np.sqrt(rest_square * square + 1)
    return cosines
