"""Where documents were made."""

from typing import NamedTuple

import numpy as np

from graphevent.core.signals.base import (
    Clusters,
    Columns,
    Documents,
    Groups,
    Members,
    Search,
    Signal,
    Summary,
    of_both,
    sided,
)
from graphevent.core.signals.recent import Recent, recent_by, touch
from graphevent.kernels import kernel
from graphevent.sparse import Rows
from graphevent.units import EARTH_KM


class State(NamedTuple):
    recent: Recent  # by neighbourhood and half day
    points: np.ndarray  # for each document
    located: np.ndarray  # for each cluster, its latest document that has a point, or else its first


class _Grouped(NamedTuple):
    points: np.ndarray
    traits: Columns


class Place(Signal):
    name = "place"
    # How many documents have a point on the unit sphere, and the sum of those points.
    facts = np.dtype([("with_place", "<f4"), ("place", "<f8", 3)])
    pass_features = ("distance", "has_distance")
    pair_features = ("distance", "has_distance", *sided("with_place", "place_spread"))

    def start_pass(self, window: Documents) -> State:
        context = window.context
        when_and_where = _cells(context.place, km=3) * 1_000_003 + (context.moment // 12).astype(np.int64)
        return State(recent_by(when_and_where, 1), context.place, np.arange(len(context.place)))

    def summarise(self, window: Documents, members: Members) -> Summary:
        points = window.context.place
        total = np.column_stack([members.total(axis) for axis in np.nan_to_num(points).T])
        return Summary({"with_place": members.total(~np.isnan(points[:, 0])), "place": total})

    def group(self, prepared: None, clusters: Clusters, groups: Groups) -> _Grouped:
        total = np.column_stack([groups.total(axis) for axis in clusters.facts["place"].T])
        length, located = np.linalg.norm(total, axis=1), groups.total(clusters.facts["with_place"])
        with np.errstate(invalid="ignore", divide="ignore"):
            spread = EARTH_KM * np.sqrt(2 * np.maximum(1 - length / located, 0))
            traits = {"with_place": located / groups.documents, "place_spread": np.log(spread + 0.05)}
            return _Grouped(total / length[:, None], traits)

    def propose(self, groups: Groups) -> list[Search]:
        count = len(groups)
        cells = np.unique(_cells(groups.parts[self.name].points, km=10), return_inverse=True)[1]
        keys = Rows(np.arange(count + 1), cells, np.ones((count, 1), np.float32))
        moment = groups.parts["time"].moment
        return [Search(keys, moment, np.ones(count, bool), wanted=1, scanned=2)]

    def features(self, groups: Groups, pairs: np.ndarray, measures: Columns) -> Columns:
        own = groups.parts[self.name]
        distance = _distances(own.points, pairs)
        return {"distance": distance, "has_distance": ~np.isnan(distance), **of_both(own.traits, pairs)}


def _cells(points: np.ndarray, km: float) -> np.ndarray:
    """A number for the cube of the given size that holds each point; the same one for every missing point."""
    x, y, z = np.floor(np.nan_to_num(points) * (EARTH_KM / km)).astype(np.int64).T
    return (x << 40) + (y << 20) + z


@kernel
def _log_km(points: np.ndarray, one: int, other: int) -> float:
    chord = 0.0
    for axis in range(3):
        chord += (points[one, axis] - points[other, axis]) ** 2
    return np.log(np.float32(np.sqrt(chord) * EARTH_KM + 0.05))


@kernel
def _distances(points: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    distances = np.empty(len(pairs), np.float32)
    for pair in range(len(pairs)):
        distances[pair] = _log_km(points, pairs[pair, 0], pairs[pair, 1])
    return distances


@kernel
def compare(state: State, document: int, met: np.ndarray, out: np.ndarray) -> None:
    for place in range(len(met)):
        out[place].distance = _log_km(state.points, document, state.located[met[place]])
        out[place].has_distance = not np.isnan(out[place].distance)


@kernel
def add(state: State, document: int, cluster: int) -> None:
    if not np.isnan(state.points[document, 0]):
        state.located[cluster] = document
    touch(state.recent.clusters, state.recent.key[document], cluster)
