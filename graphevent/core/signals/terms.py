"""The words that documents use.

Version 2 spells out letters such as ß, counts emoji, and takes stop words from each document's own language.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphevent.core import tuning
from graphevent.core.signals import term_centroids, term_homes
from graphevent.core.signals.base import (
    Clusters,
    Columns,
    Documents,
    Groups,
    Members,
    Search,
    Signal,
    Summary,
    as_listed,
    as_rows,
    keyed_entry,
    log_count,
    of_both,
    sided,
)
from graphevent.core.signals.overlap import against_rivals, look_up
from graphevent.core.terms import count_terms, stored_keys
from graphevent.core.timelines import MIDDLE, interval_gaps
from graphevent.core.weights import BURSTY, HOLDERS, WEIGHT, weigh
from graphevent.kernels import kernel
from graphevent.sparse import Rows, add_up, row_of_entries, row_totals, strongest, with_dense_keys

# Measures that run from 0 to 1, whose square roots are features, and those that are counts.
_SHARES = (
    "cosine",
    "bursty_cosine",
    "contained",
    "bursty_contained",
    "covered",
    "best_shared_burst",
    "best_term",
    *sided("matched", "burst_matched"),
    "exclusive",
)
_COUNTS = ("shared_terms", "total_shared_burst", "surprise")
# By how much one group's key terms are less widely held in the other: the most, and the mean.
_GAPS = sided("key_gap", "mean_key_gap")
_MEASURES = np.dtype([(name, "f4") for name in (*_SHARES, *_COUNTS)])
_CONTRASTS = sided("rival", "bursty_rival", "larger_rival", "neighbourhood")


class Reading(NamedTuple):
    stems: np.ndarray  # the hash that each dense key stands for
    vectors: Rows


class _Prepared(NamedTuple):
    terms: Rows  # scaled to each cluster's influence
    holders: np.ndarray  # for each term, the influence of all that hold it
    surroundings: Columns


class _Grouped(NamedTuple):
    terms: Rows  # WEIGHT and BURSTY at unit length, and the share of the documents that hold the term
    keys: Rows  # the same, of the strongest few
    holders: np.ndarray
    influence: np.ndarray
    traits: Columns
    surroundings: Columns
    likeness: np.ndarray  # the mean cosine of two of the group's documents
    settled: (
        np.ndarray
    )  # the squared cosine of its centroid with that of endlessly many documents like its own


class Terms(Signal):
    name = "terms"
    latest = 2
    entry = keyed_entry(3)  # summed over the documents: WEIGHT, BURSTY and HOLDERS
    pass_features = term_centroids.FEATURES
    pair_features = (
        *_SHARES,
        *_COUNTS,
        *_GAPS,
        *_CONTRASTS,
        *sided("cohesion", "burst", "core_burst", "terms"),
        "loners",
        "general_burst",
        *("mean_cosine", "expected_cosine", "relative_cosine", "usual_likeness", "still_alone"),
    )

    def read(self, window: Documents) -> Reading:
        uses, stems = count_terms(window.documents, self.version)
        return Reading(stems, weigh(uses, len(stems), window.context))

    def start_pass(self, window: Documents) -> term_centroids.Centroids:
        vectors = window.readings[self.name].vectors
        return term_centroids.empty_centroids(vectors, window.context.moment, window.borrowed)

    def summarise(self, window: Documents, members: Members) -> Summary:
        stems, vectors = window.readings[self.name]
        counted = np.column_stack([vectors.values, np.ones(len(vectors.keys), np.float32)])
        # Documents in no cluster are added up in one more, which is then dropped.
        cluster_of = np.full(len(window.documents), members.count)
        cluster_of[members.rows] = members.cluster
        terms = add_up(vectors._replace(values=counted), cluster_of, members.count + 1)
        terms = terms._replace(offsets=terms.offsets[:-1])
        strength = terms.values[:, WEIGHT] + terms.values[:, BURSTY]
        terms = strongest(terms, strength, tuning.PROFILE_TERMS[self.version])
        return Summary({}, as_listed(terms._replace(keys=stored_keys(stems)[terms.keys])))

    def prepare(self, clusters: Clusters) -> _Prepared:
        terms = with_dense_keys(as_rows(clusters.lists[self.name]))
        scale = (clusters.influence / clusters.documents)[row_of_entries(terms.offsets), None]
        terms = terms._replace(values=(terms.values * scale).astype(np.float32))
        holders = np.bincount(terms.keys, terms.values[:, HOLDERS]).astype(np.float64)
        return _Prepared(terms, holders, _surroundings(terms, clusters))

    def group(self, prepared: _Prepared, clusters: Clusters, groups: Groups) -> _Grouped:
        terms, influence = (
            add_up(prepared.terms, groups.group_of, len(groups)),
            groups.total(clusters.influence),
        )
        length, burst, core_burst = _normalise(terms, influence)
        traits = {
            "cohesion": length / influence,
            "burst": burst,
            "core_burst": core_burst,
            "terms": log_count(np.diff(terms.offsets), 500),
        }
        surroundings = {name: groups.mean(values, clusters) for name, values in prepared.surroundings.items()}
        originals = groups.total(clusters.originals)
        likeness, so_far = _likeness(
            traits["cohesion"], originals, groups.mean(clusters.facts["moment"][:, MIDDLE], clusters)
        )
        settled = originals * likeness / (1 + (originals - 1) * likeness)
        keys = strongest(terms, terms.values[:, WEIGHT], tuning.KEY_TERMS)
        return _Grouped(
            terms, keys, prepared.holders, influence, traits, surroundings | so_far, likeness, settled
        )

    def propose(self, groups: Groups) -> list[Search]:
        own, moment = groups.parts[self.name], groups.parts["time"].moment
        burst = np.repeat(own.traits["burst"], np.diff(own.terms.offsets))
        strength = (own.terms.values[:, WEIGHT] + burst * own.terms.values[:, BURSTY]).astype(np.float32)
        keys = strongest(own.terms._replace(values=strength[:, None]), strength, tuning.INDEXED_TERMS)
        large = groups.documents >= np.quantile(groups.documents, 1 - tuning.LARGE_SHARE, method="higher")
        return [
            Search(keys, moment, np.ones(len(groups), bool), wanted=4, scanned=6),
            Search(keys, moment, large, wanted=3, scanned=3),
        ]

    def measure(self, groups: Groups, pairs: np.ndarray) -> Columns:
        own, out = groups.parts[self.name], np.zeros(len(pairs), _MEASURES)
        _compare(out, pairs, own.terms, own.traits["burst"], own.influence, own.holders)
        gaps = dict(zip(_GAPS, _key_gaps(pairs, own.terms, own.keys, len(own.holders)), strict=True))
        return {name: out[name] for name in (*_SHARES, *_COUNTS)} | gaps

    def contrast(self, groups: Groups, pairs: np.ndarray, measures: Columns) -> Columns:
        # How much of a likeness survives the time between two groups.
        near = 0.2 + 0.8 * 72 / (72 + interval_gaps(groups.parts["time"].moments, pairs))
        plain, bursty = ((measures[name] * near).astype(np.float32) for name in ("cosine", "bursty_cosine"))
        found: Columns = {}
        for name, likeness, only_larger in (
            ("rival", plain, False),
            ("bursty_rival", bursty, False),
            ("larger_rival", plain, True),
        ):
            found.update(
                zip(sided(name), against_rivals(pairs, likeness, len(groups), only_larger), strict=True)
            )
        total = np.bincount(pairs.ravel(), np.repeat(plain, 2), len(groups))
        mean = total / np.maximum(np.bincount(pairs.ravel(), minlength=len(groups)), 1)
        return found | of_both({"neighbourhood": np.sqrt(mean, dtype=np.float32)}, pairs)

    def features(self, groups: Groups, pairs: np.ndarray, measures: Columns) -> Columns:
        own, (larger, smaller) = groups.parts[self.name], np.ascontiguousarray(pairs.T)
        mean_cosine = measures["cosine"] * own.traits["cohesion"][larger] * own.traits["cohesion"][smaller]
        expected = np.sqrt(own.settled[larger] * own.settled[smaller])
        return {
            # Of a document from each; over that of two samples of one event; over the larger's own.
            "mean_cosine": np.sqrt(mean_cosine),
            "expected_cosine": np.sqrt(measures["cosine"] / expected),
            "relative_cosine": np.sqrt(mean_cosine / own.likeness[larger]),
            **{name: np.sqrt(measures[name]) for name in _SHARES},
            **{name: log_count(measures[name]) for name in _COUNTS},
            **{name: measures[name] for name in (*_GAPS, *_CONTRASTS)},
            **{name: values[pairs[:, 1]] for name, values in own.surroundings.items()},
            **of_both(own.traits, pairs),
        }

    def revise(
        self, groups: Groups, pairs: np.ndarray, measures: Columns, probability: np.ndarray
    ) -> np.ndarray:
        """Two bursts of posts, days apart, with no bursting word in common are two events.

        The network is unsure there, since no world has events that are alike only in their filler words.
        """
        if self.version < 2:
            return probability
        time, burst = groups.parts["time"], groups.parts[self.name].traits["burst"]
        is_burst = (time.originals >= tuning.BURST_TEXTS) & (burst >= tuning.LEAST_BURST)
        is_burst &= time.traits["with_taken"] < 0.5
        apart = is_burst[pairs].all(axis=1) & (measures["bursty_cosine"] < tuning.UNRELATED_BURSTS)
        for side in sided("mean_key_gap"):
            apart &= measures[side] > tuning.OWN_WORDS
        apart[apart] = interval_gaps(time.moments, pairs[apart]) > tuning.BURSTS_APART_HOURS
        return np.where(apart, 0.0, probability)

    def propose_homes(
        self, prepared: _Prepared, clusters: Clusters, groups: Groups, is_event: np.ndarray
    ) -> list[Search]:
        return [term_homes.search(prepared.terms, clusters, groups, is_event)]

    def belonging(
        self, prepared: _Prepared, clusters: Clusters, groups: Groups, homes: np.ndarray
    ) -> np.ndarray:
        return term_homes.belonging(prepared.terms, prepared.holders, clusters, groups, homes)

    def home_prior(
        self, prepared: _Prepared, clusters: Clusters, groups: Groups, homes: np.ndarray
    ) -> np.ndarray:
        around = _totals_around(clusters.facts["moment"][:, MIDDLE], tuning.SURROUNDING_GROUPS)
        is_alone = groups.total(clusters.originals)[groups.group_of] == 1
        return -tuning.HOME_IN_CHATTER * (around(is_alone) / around(clusters.originals))[homes[:, 1]] ** 2


def _surroundings(terms: Rows, clusters: Clusters) -> Columns:
    """What the collection is like around each cluster. Where most stand alone, weak likeness means little."""
    around = _totals_around(clusters.facts["moment"][:, MIDDLE], tuning.SURROUNDING_CLUSTERS)
    weight, bursty = (row_totals(terms.offsets, terms.values[:, column]) for column in (WEIGHT, BURSTY))
    return {
        "loners": np.sqrt(around(clusters.documents == 1) / around(clusters.influence)),
        "general_burst": around(bursty / (weight + 1e-6)) / around(np.ones(len(weight))),
    }


def _likeness(cohesion: np.ndarray, originals: np.ndarray, moments: np.ndarray) -> tuple[np.ndarray, Columns]:
    """How alike each group's documents are, and what the rounds so far have made of those around it.

    Where events are tightly worded, a weak likeness is a related story's. Small groups lean on the usual.
    """
    around = _totals_around(moments, tuning.SURROUNDING_GROUPS)
    own = np.clip((originals * cohesion**2 - 1) / np.maximum(originals - 1, 1), 0.01, 1)
    say = np.sqrt(originals) * (originals >= 3)
    usual = (around(own * say) + 1) / (around(say) + 5)
    so_far = {
        "usual_likeness": np.sqrt(usual),
        "still_alone": np.sqrt(around(originals == 1) / around(originals)),
    }
    return ((originals - 1) * own + 2 * usual) / (originals + 1), so_far


def _totals_around(moments: np.ndarray, count: int) -> Callable[[np.ndarray], np.ndarray]:
    """A function that sums, for each item, the values of so many on either side in time."""
    in_time = np.argsort(moments, kind="stable")
    place = np.empty_like(in_time)
    place[in_time] = np.arange(len(place))
    low, high = np.maximum(place - count, 0), np.minimum(place + count, len(place))

    def around(values: np.ndarray) -> np.ndarray:
        before = np.concatenate([[0], np.cumsum(values[in_time])])
        return before[high] - before[low]

    return around


@kernel
def _normalise(terms: Rows, influence: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Scale summed terms in place. Gives each group's length, its burst, and its best widely held burst."""
    length, burst, core_burst = np.zeros(len(influence)), np.zeros(len(influence)), np.zeros(len(influence))
    values = terms.values
    for group in range(len(influence)):
        square = bursty_square = 1e-12
        for entry in range(terms.offsets[group], terms.offsets[group + 1]):
            square += values[entry, WEIGHT] ** 2
            bursty_square += values[entry, BURSTY] ** 2
            values[entry, HOLDERS] /= influence[group]
            held_burst = values[entry, HOLDERS] * values[entry, BURSTY] / values[entry, WEIGHT]
            core_burst[group] = max(core_burst[group], held_burst)
        length[group], bursty_length = np.sqrt(square), np.sqrt(bursty_square)
        burst[group] = bursty_length / length[group] if square > 1e-12 else 0.0
        for entry in range(terms.offsets[group], terms.offsets[group + 1]):
            values[entry, WEIGHT] /= length[group]
            values[entry, BURSTY] /= bursty_length
    return length, burst, core_burst


@kernel
def _compare(
    out: np.ndarray,
    pairs: np.ndarray,
    terms: Rows,
    burst: np.ndarray,
    influence: np.ndarray,
    holders: np.ndarray,
) -> None:
    entry_of, values, everyone = np.full(len(holders), -1, np.int32), terms.values, influence.sum()
    for pair in range(len(pairs)):
        larger, smaller, row = look_up(entry_of, terms, pairs, pair), pairs[pair, 1], out[pair]
        for entry in range(terms.offsets[smaller], terms.offsets[smaller + 1]):
            match = entry_of[terms.keys[entry]]
            if match < 0:
                continue
            weight = values[match, WEIGHT] * values[entry, WEIGHT]
            bursty = values[match, BURSTY] * values[entry, BURSTY]
            held = values[match, HOLDERS] * values[entry, HOLDERS]
            shared_burst = np.sqrt(held * bursty * burst[larger] * burst[smaller] / weight)
            row.cosine += weight
            row.bursty_cosine += bursty
            row.contained += values[entry, WEIGHT] ** 2
            row.bursty_contained += values[entry, BURSTY] ** 2
            row.covered += values[match, WEIGHT] ** 2
            row.shared_terms += np.sqrt(held)
            row.best_shared_burst = max(row.best_shared_burst, shared_burst)
            row.total_shared_burst += shared_burst
            row.best_term = max(row.best_term, weight)
            # A term is matched in full only if it is as widespread on the other side.
            ratio = values[entry, HOLDERS] / values[match, HOLDERS]
            row.larger_matched += values[match, WEIGHT] ** 2 * min(1, ratio)
            row.smaller_matched += values[entry, WEIGHT] ** 2 / max(1, ratio)
            row.larger_burst_matched += values[match, BURSTY] ** 2 * min(1, ratio)
            row.smaller_burst_matched += values[entry, BURSTY] ** 2 / max(1, ratio)
            within = values[match, HOLDERS] * influence[larger] + values[entry, HOLDERS] * influence[smaller]
            everywhere = holders[terms.keys[entry]]
            row.exclusive += weight * within / everywhere
            others = everyone - influence[larger] - influence[smaller]
            elsewhere = (max(0.0, everywhere - within) + 1) / (others + 20)
            surprise = np.log1p(np.float32(0.3 * values[match, HOLDERS] / elsewhere))
            row.surprise += values[entry, HOLDERS] * surprise


@kernel
def _key_gaps(pairs: np.ndarray, terms: Rows, keys: Rows, vocabulary: int) -> np.ndarray:
    """A row for each of _GAPS. A stray shares a famous name with a story, and lacks the story's own."""
    entry_of, out = np.full(vocabulary, -1, np.int32), np.zeros((4, len(pairs)), np.float32)
    for pair in range(len(pairs)):
        larger, smaller = look_up(entry_of, terms, pairs, pair), pairs[pair, 1]
        for side, group in enumerate((larger, smaller)):
            for key in range(keys.offsets[group], keys.offsets[group + 1]):
                match = entry_of[keys.keys[key]] if side else -1
                if not side:
                    for entry in range(terms.offsets[smaller], terms.offsets[smaller + 1]):
                        if terms.keys[entry] == keys.keys[key]:
                            match = entry
                            break
                gap = max(
                    0.0, keys.values[key, HOLDERS] - (terms.values[match, HOLDERS] if match >= 0 else 0)
                )
                out[2 * side, pair] = max(out[2 * side, pair], gap)
                out[2 * side + 1, pair] += gap / (keys.offsets[group + 1] - keys.offsets[group])
    return out
