"""The single-pass clustering of section 4.1, which all of the first paper's methods share.

Each document joins the most similar of all clusters, if that is above the threshold, and the oldest wins a
tie. The result is that of comparing with every cluster, but most are ruled out by a bound:

1. The previous document's cluster is scored, which often sets a high bar.
2. The document's terms are looked up, rarest first, until a cluster that has none of those so far could not
   pass the bar. By Cauchy-Schwarz, the unread terms add at most their own length to a cosine.
3. The clusters met are scored, unless their own bound falls short.
4. The others are scored only if time and place alone could pass the bar.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphevent.kernels import kernel
from graphevent.papers.proximity import place_proximity, time_proximity
from graphevent.sparse import offsets_of

# Similarities are compared to nine decimals, so that the order of a sum never decides a tie.
PRECISION = 1e9
# Reading a few more terms than the bound needs rules out most of the clusters met. It changes only speed.
_OVERSHOOT = 1.3
_TIME, _PLACE = -2, -1


class Vectors(NamedTuple):
    """Documents as the pass reads them: each one's terms from all fields, the rarest first."""

    offsets: np.ndarray
    terms: np.ndarray
    fields: np.ndarray
    values: np.ndarray
    list_starts: np.ndarray  # each term's room in the inverted index: a place for each document that has it
    minutes: np.ndarray
    places: np.ndarray  # on the unit sphere; NaN for none


class Metric(NamedTuple):
    """A weighted sum over the fields, then time, then place."""

    weights: np.ndarray
    votes: np.ndarray  # a feature counts 1 if above this and else 0; NaN counts the similarity itself
    cosine: bool  # else a field scores the mean product with the cluster's documents


class Assignment(NamedTuple):
    cluster_of: np.ndarray  # numbered in order of founding
    similarity: np.ndarray  # NaN for a founder


class _Clusters(NamedTuple):
    list_ends: np.ndarray
    owners: np.ndarray  # for each term, the clusters that have it, in rising order
    sums: np.ndarray  # and the sum of its values in each
    squares: np.ndarray
    scales: np.ndarray  # what turns a product with the sums into a similarity
    sizes: np.ndarray
    minutes: np.ndarray
    place_sums: np.ndarray
    midpoints: np.ndarray


class _Search(NamedTuple):
    """What is known of the document in hand."""

    units: np.ndarray  # each entry's value, scaled so that each field has length 1
    after: np.ndarray  # for each entry, the length of its field's later entries
    unread: np.ndarray  # for each field, the length of the entries not yet looked up
    products: np.ndarray  # with each cluster's fields, over the entries looked up


def vectors_of(fields: Sequence[sparse.csr_array], minutes: np.ndarray, places: np.ndarray) -> Vectors:
    """`fields` hold a row for each document, and no negative value."""
    joined = sparse.hstack([sparse.csr_array((len(minutes), 0)), *fields], format="csr")
    field_of = np.repeat(np.arange(len(fields), dtype=np.uint8), [field.shape[1] for field in fields])
    uses = np.bincount(joined.indices, minlength=joined.shape[1])
    rarest = np.argsort(uses, kind="stable")[np.count_nonzero(uses == 0) :]
    ordered = joined[:, rarest].sorted_indices()
    return Vectors(
        ordered.indptr.astype(np.int64),
        ordered.indices.astype(np.uint32),
        field_of[rarest][ordered.indices],
        ordered.data.astype(np.float64),
        offsets_of(uses[rarest]),
        np.array(minutes, np.float64),
        np.array(places, np.float64, order="C"),
    )


def exact_pass(vectors: Vectors, metric: Metric, threshold: float) -> Assignment:
    count, fields, entries = len(vectors.minutes), len(metric.weights) - 2, len(vectors.terms)
    longest = np.diff(vectors.offsets).max(initial=0)
    clusters = _Clusters(
        vectors.list_starts[:-1].copy(),
        np.empty(entries, np.uint32),
        np.empty(entries),
        np.zeros((count, fields)),
        np.zeros((count, fields)),
        np.zeros(count),
        np.zeros(count),
        np.zeros((count, 3)),
        np.full((count, 3), np.nan),
    )
    search = _Search(np.empty(longest), np.empty(longest), np.empty(fields), np.zeros((count, fields)))
    return Assignment(*_pass(vectors, metric, float(threshold), clusters, search))


@kernel
def _part(weight: float, vote: float, similarity: float) -> float:
    return weight * similarity if np.isnan(vote) else weight * (similarity > vote + 1 / PRECISION)


@kernel
def _beats(score: float, cluster: int, bar: float, holder: int) -> bool:
    """`bar` is a rounded score, and its holder is -1 while it is the threshold."""
    rounded = np.rint(score * PRECISION)
    return rounded > bar or (rounded == bar and cluster < holder)


@kernel
def _position(owners: np.ndarray, start: int, end: int, cluster: int) -> int:
    """Where the cluster is or belongs in a term's list. Most are recent, so it gallops from the end."""
    step = 1
    while end - step >= start and owners[end - step] >= cluster:
        end -= step
        step *= 2
    start = max(start, end - step + 1)
    while start < end:
        middle = (start + end) >> 1
        start, end = (middle + 1, end) if owners[middle] < cluster else (start, middle)
    return start


@kernel
def _pass(vectors: Vectors, metric: Metric, threshold: float, clusters: _Clusters, search: _Search) -> tuple:
    offsets, terms, fields, values, list_starts, minutes, places = vectors
    weights, votes, cosine = metric
    list_ends, owners, sums, squares, scales, sizes, mean_minutes, place_sums, midpoints = clusters
    units, after, unread, products = search
    count, field_count = len(minutes), len(unread)
    cluster_of, similarity = np.empty(count, np.uint32), np.full(count, np.nan)
    everyone, placed, met = np.arange(count).astype(np.uint32), cluster_of.copy(), cluster_of.copy()
    met_by, exact = np.full(count, -1), np.empty(field_count)
    founded = placed_count = 0
    time_most = max(0.0, _part(weights[_TIME], votes[_TIME], 1.0))

    # Inner functions are compiled in line. Kernels would count references to each array at each call.
    def measure(first, last):  # type: ignore[no-untyped-def]
        unread[:] = 0
        for entry in range(last - 1, first - 1, -1):
            after[entry - first] = unread[fields[entry]]
            unread[fields[entry]] += values[entry] ** 2
        for entry in range(first, last):
            shrink = 1 / np.sqrt(unread[fields[entry]])
            units[entry - first] = values[entry] * shrink
            after[entry - first] = np.sqrt(after[entry - first]) * shrink
        for field in range(field_count):
            unread[field] = unread[field] > 0

    def best_of(candidates, many, document, read, place_most, bar, holder):  # type: ignore[no-untyped-def]
        first, last = offsets[document], offsets[document + 1]
        for index in range(many):
            cluster = candidates[index]
            gap = minutes[document] - mean_minutes[cluster]
            score, most = _part(weights[_TIME], votes[_TIME], time_proximity(gap)), 0.0
            for field in range(field_count):
                known = products[cluster, field] * scales[cluster, field]
                most += _part(weights[field], votes[field], known + unread[field] * (weights[field] > 0))
            if not _beats(score + most + place_most, cluster, bar, holder):
                continue
            chord = 0.0
            for axis in range(3):
                chord += (places[document, axis] - midpoints[cluster, axis]) ** 2
            score += _part(weights[_PLACE], votes[_PLACE], place_proximity(chord))
            if cluster == holder or not _beats(score + most, cluster, bar, holder):
                continue
            for field in range(field_count):
                exact[field] = products[cluster, field]
            for entry in range(read, last):
                at = _position(owners, list_starts[terms[entry]], list_ends[terms[entry]], cluster)
                if at < list_ends[terms[entry]] and owners[at] == cluster:
                    exact[fields[entry]] += units[entry - first] * sums[at]
            for field in range(field_count):
                score += _part(weights[field], votes[field], exact[field] * scales[cluster, field])
            if _beats(score, cluster, bar, holder):
                bar, holder = np.rint(score * PRECISION), np.int64(cluster)
        return bar, holder

    def look_up(document, context_most, bar, holder):  # type: ignore[no-untyped-def]
        first, read, many = offsets[document], offsets[document], 0
        while read < offsets[document + 1]:
            most = context_most
            for field in range(field_count):
                most += max(0.0, _part(weights[field], votes[field], unread[field] * _OVERSHOOT))
            if not _beats(most, 0, bar, holder):
                break
            start, end = list_starts[terms[read]], list_ends[terms[read]]
            unit, own_field = units[read - first], fields[read]
            for at in range(np.uint64(start), np.uint64(end)):
                cluster = owners[at]
                products[cluster, own_field] += unit * sums[at]
                met[many] = cluster
                many += met_by[cluster] != document
                met_by[cluster] = document
            unread[own_field] = after[read - first]
            read += 1
        return read, many

    def join(document, cluster):  # type: ignore[no-untyped-def]
        for entry in range(offsets[document], offsets[document + 1]):
            term, value = terms[entry], values[entry]
            at = _position(owners, list_starts[term], list_ends[term], cluster)
            if at == list_ends[term] or owners[at] != cluster:
                for later in range(list_ends[term], at, -1):
                    owners[later], sums[later] = owners[later - 1], sums[later - 1]
                owners[at], sums[at] = cluster, 0.0
                list_ends[term] += 1
            squares[cluster, fields[entry]] += value * (2 * sums[at] + value)
            sums[at] += value
        sizes[cluster] += 1
        for field in range(field_count):
            length = np.sqrt(squares[cluster, field]) if cosine else sizes[cluster]
            scales[cluster, field] = 1 / length if length else 0.0
        mean_minutes[cluster] += (minutes[document] - mean_minutes[cluster]) / sizes[cluster]
        if not np.isnan(places[document, 0]):
            length = 0.0
            for axis in range(3):
                place_sums[cluster, axis] += places[document, axis]
                length += place_sums[cluster, axis] ** 2
            for axis in range(3):
                midpoints[cluster, axis] = place_sums[cluster, axis] / np.sqrt(length)

    for document in range(count):
        has_place = not np.isnan(places[document, 0])
        place_most = max(0.0, _part(weights[_PLACE], votes[_PLACE], 1.0)) * has_place
        bar, holder = np.rint(threshold * PRECISION), -1
        measure(offsets[document], offsets[document + 1])
        if document:
            met[0] = cluster_of[document - 1]
            bar, holder = best_of(met, 1, document, offsets[document], place_most, bar, holder)
        read, many = look_up(document, time_most + place_most, bar, holder)
        bar, holder = best_of(met, many, document, read, place_most, bar, holder)
        if _beats(time_most + place_most, 0, bar, holder):
            by_time = _beats(time_most, 0, bar, holder)
            others, other_count = (everyone, founded) if by_time else (placed, placed_count)
            bar, holder = best_of(others, other_count, document, read, place_most, bar, holder)
        for index in range(many):
            for field in range(field_count):
                products[met[index], field] = 0

        if holder < 0:
            holder = founded
            founded += 1
        else:
            similarity[document] = bar / PRECISION
        if has_place and np.isnan(midpoints[holder, 0]):
            placed[placed_count] = holder
            placed_count += 1
        cluster_of[document] = holder
        join(document, holder)
    return cluster_of.astype(np.int64), similarity
