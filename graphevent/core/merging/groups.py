"""Groups of clusters, as a round of merging sees them: the sums of their members' profiles."""

from typing import NamedTuple

import numpy as np

from graphevent.core.merging.links import RECEIVED, Links, group_links
from graphevent.core.merging.timelines import EARLY, LATE, MIDDLE, Timelines, points_of, timelines_of
from graphevent.core.profiles import HOLDERS, Profiles
from graphevent.core.weights import BURSTY, WEIGHT
from graphevent.kernels import kernel
from graphevent.sparse import Rows, add_up, row_of_entries, row_totals, with_dense_keys
from graphevent.units import EARTH_KM

# What is known of one group alone. A pair's features hold these twice.
TRAITS = (
    "documents",
    "authors",
    "cohesion",
    "burst",
    "core_burst",
    "terms",
    "span",
    "upload_span",
    "upload_lag",
    "with_taken",
    "with_place",
    "place_spread",
    "comments",
    "comments_by_posters",  # where commenters seldom post, a lack of comments between groups means little
    "share_of_time",
)
# What the collection is like around a group. Where most documents stand alone, weak likeness means little.
SURROUNDINGS = ("reach", "crowd", "loners", "general_burst")
NEAR_HOURS = (3.0, 24.0, 120.0)
_SURROUNDING_CLUSTERS = 500  # on either side in time
# Few training worlds are more crowded, so the classifier's wariness past this is guesswork.
_MOST_CROWDED = 5000


class Groups(NamedTuple):
    documents: np.ndarray
    traits: np.ndarray  # TRAITS
    terms: Rows  # WEIGHT and BURSTY at unit length, and the share of the documents that hold the term
    burst: np.ndarray  # the length that BURSTY had beside a WEIGHT of unit length
    authors: Rows  # each author's share of the documents
    links: Links
    received: np.ndarray  # comments
    moments: Timelines
    uploads: Timelines
    everyone_near: np.ndarray  # all groups' documents within NEAR_HOURS of the middle moment
    place: np.ndarray
    surroundings: np.ndarray  # SURROUNDINGS
    voice: np.ndarray
    holders: np.ndarray  # for each term, the voices of all that hold it


class Clusters:
    """The profiles of one merge, prepared once for all its rounds."""

    def __init__(self, profiles: Profiles, links: Links) -> None:
        self.facts, self.links = profiles.facts, links
        self.documents = self.facts["documents"].astype(np.float64)
        # One person's large album must not speak for a whole crowd.
        self.voice = np.sqrt(self.documents * np.maximum(self.facts["authors"], 1))
        terms = with_dense_keys(profiles.terms)
        scale = (self.voice / self.documents)[row_of_entries(terms.offsets), None]
        self.terms = terms._replace(values=(terms.values * scale).astype(np.float32))
        self.authors = with_dense_keys(profiles.authors)
        self.moments = points_of(self.facts["moment"], self.documents)
        self.uploads = points_of(self.facts["uploaded"], self.documents)
        self.everyone = timelines_of(self.moments, np.zeros(len(self.facts), np.int64), 1)
        self.holders = np.bincount(self.terms.keys, self.terms.values[:, HOLDERS]).astype(np.float64)
        self.surroundings = self._surroundings()

    def _surroundings(self) -> np.ndarray:
        middle = self.facts["moment"][:, MIDDLE]
        in_time = np.argsort(middle, kind="stable")
        place = np.argsort(in_time)
        low, high = (
            np.maximum(place - _SURROUNDING_CLUSTERS, 0),
            np.minimum(place + _SURROUNDING_CLUSTERS, len(place)),
        )

        def around(values: np.ndarray) -> np.ndarray:
            before = np.concatenate([[0], np.cumsum(values[in_time])])
            return before[high] - before[low]

        weight, bursty = (
            row_totals(self.terms.offsets, self.terms.values[:, column]) for column in (WEIGHT, BURSTY)
        )
        loners = np.sqrt(around(self.documents == 1) / around(self.voice))
        burst = around(bursty / (weight + 1e-6)) / (high - low)
        crowd = np.minimum(self.facts["crowd"], _MOST_CROWDED)
        return np.column_stack([np.log(self.facts["reach"]), np.log(crowd), loners, burst])

    def grouped(self, group_of: np.ndarray) -> Groups:
        """`group_of` numbers the groups from 0, leaving none out."""
        count = int(group_of.max()) + 1

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(group_of, values, count)

        documents, voice = total(self.documents), total(self.voice)
        terms = add_up(self.terms, group_of, count)
        length, burst, core_burst = _normalise(terms, voice)
        authors = add_up(self.authors, group_of, count)
        authors.values[:, 0] /= documents[row_of_entries(authors.offsets)]
        unlisted_authors = total(self.facts["authors"] - self.facts["author_count"])
        links = group_links(self.links, group_of, count)
        received = row_totals(links.commenters.offsets, links.commenters.values[:, 0])
        by_posters = row_totals(links.partners.offsets, links.partners.values[:, RECEIVED])
        moments, uploads = (timelines_of(points, group_of, count) for points in (self.moments, self.uploads))
        start, middle, end = moments.marks.T
        everyone_near = np.column_stack([self._everyone(middle - h, middle + h) for h in NEAR_HOURS])

        with np.errstate(invalid="ignore", divide="ignore"):
            place = np.column_stack([total(axis) for axis in self.facts["place"].T])
            place_length = np.linalg.norm(place, axis=1)
            spread = EARTH_KM * np.sqrt(2 * np.maximum(1 - place_length / total(self.facts["with_place"]), 0))
            place /= place_length[:, None]
        traits = np.column_stack(
            [
                np.log(np.minimum(documents, 3000)),
                np.log1p(np.minimum(np.diff(authors.offsets) + unlisted_authors, 2000)),
                length / voice,
                burst,
                core_burst,
                np.log1p(np.minimum(np.diff(terms.offsets), 500)),
                np.log(end - start + 0.05),
                np.log(uploads.marks[:, LATE] - uploads.marks[:, EARLY] + 0.05),
                np.log(np.abs(uploads.marks[:, MIDDLE] - middle) + 0.05),
                total(self.facts["with_taken"]) / documents,
                total(self.facts["with_place"]) / documents,
                np.log(spread + 0.05),
                np.log1p(np.minimum(received, 300)),
                np.sqrt(np.minimum(by_posters, received) / (received + 3)),
                np.log(documents / self._everyone(start - 12, end + 12)),
            ]
        ).astype(np.float32)
        surroundings = np.column_stack(
            [total(column * self.documents) / documents for column in self.surroundings.T]
        )
        return Groups(
            documents,
            traits,
            terms,
            burst,
            authors,
            links,
            received,
            moments,
            uploads,
            everyone_near,
            place,
            surroundings,
            voice,
            self.holders,
        )

    def _everyone(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        time, before = self.everyone.time, self.everyone.before
        return before[np.searchsorted(time, end)] - before[np.searchsorted(time, start)]


@kernel
def _normalise(terms: Rows, voice: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Scale summed terms in place. Gives each group's length, its burst, and its best widely held burst."""
    length, burst, core_burst = np.zeros(len(voice)), np.zeros(len(voice)), np.zeros(len(voice))
    values = terms.values
    for group in range(len(voice)):
        square = bursty_square = 1e-12
        for entry in range(terms.offsets[group], terms.offsets[group + 1]):
            square += values[entry, WEIGHT] ** 2
            bursty_square += values[entry, BURSTY] ** 2
            values[entry, HOLDERS] /= voice[group]
            held_burst = values[entry, HOLDERS] * values[entry, BURSTY] / values[entry, WEIGHT]
            core_burst[group] = max(core_burst[group], held_burst)
        length[group], bursty_length = np.sqrt(square), np.sqrt(bursty_square)
        burst[group] = bursty_length / length[group] if square > 1e-12 else 0.0
        for entry in range(terms.offsets[group], terms.offsets[group + 1]):
            values[entry, WEIGHT] /= length[group]
            values[entry, BURSTY] /= bursty_length
    return length, burst, core_burst
