"""When documents were taken and uploaded, and how crowded that time is."""

from typing import NamedTuple

import numpy as np

from graphevent.core import tuning
from graphevent.core.context import Context, log_hours
from graphevent.core.signals.base import (
    Clusters,
    Columns,
    Documents,
    Groups,
    Members,
    Signal,
    Summary,
    of_both,
    sided,
)
from graphevent.core.signals.recent import Growing
from graphevent.core.timelines import (
    EARLY,
    LATE,
    MIDDLE,
    Points,
    Timelines,
    documents_near,
    interval_gaps,
    nearest_gaps,
    points_of,
    timelines_of,
)
from graphevent.kernels import kernel
from graphevent.sparse import offsets_of

_PACE_WEIGHTS = np.power(tuning.PACE_HOURS, -tuning.PACE_POWER)


class State(NamedTuple):
    # For each cluster, of its members' moments.
    start: np.ndarray
    end: np.ndarray
    total: np.ndarray


class _Prepared(NamedTuple):
    moments: Points
    uploads: Points
    everyone: Timelines


class _Grouped(NamedTuple):
    moments: Timelines
    uploads: Timelines
    moment: np.ndarray  # the middle one
    others_near: np.ndarray  # a row for each of NEAR_HOURS: other groups' documents so near that moment
    originals: np.ndarray
    traits: Columns
    surroundings: Columns


class Time(Signal):
    name = "time"
    facts = np.dtype(
        [
            ("moment", "<f8", 3),  # EARLY, MIDDLE and LATE, in hours since 1970
            ("uploaded", "<f8", 3),
            ("with_taken", "<f4"),  # how many documents have a time taken
            ("reach", "<f4"),
            ("crowd", "<f4"),
        ]
    )
    pass_features = (
        *("gap_to_interval", "gap_to_mean", "gap_to_latest", "span", "documents_since", "crowd", "reach"),
        *("upload_gap", "upload_lag", "latest_upload_lag", "has_taken", "latest_has_taken", "has_uploaded"),
    )
    pair_features = (
        *("gap", "later_start", "interval_gap", "nearest_gap", "reach", "crowd"),
        *("upload_gap", "nearest_upload_gap", "has_uploads"),
        *(f"{name}_within_{hours}h" for name in ("larger", "dominance") for hours in tuning.NEAR_HOURS),
        *sided("span", "upload_span", "upload_lag", "with_taken", "share_of_time"),
    )

    def start_pass(self, window: Documents) -> State:
        moment = window.context.moment
        start, end, total = (np.full(len(moment), value) for value in (np.inf, -np.inf, 0.0))
        return State(start, end, total)

    def summarise(self, window: Documents, members: Members) -> Summary:
        context = window.context
        facts = {
            "moment": _early_middle_late(members, context.moment),
            "uploaded": _early_middle_late(members, context.uploaded),
            "with_taken": members.total(context.has_taken),
            "reach": np.full(members.count, context.reach),
            "crowd": members.total(context.crowd) / np.bincount(members.cluster),
        }
        return Summary(facts)

    def prepare(self, clusters: Clusters) -> _Prepared:
        moments, uploads = (points_of(clusters.facts[n], clusters.originals) for n in ("moment", "uploaded"))
        return _Prepared(moments, uploads, timelines_of(moments, np.zeros(len(clusters.facts), np.int64), 1))

    def group(self, prepared: _Prepared, clusters: Clusters, groups: Groups) -> _Grouped:
        moments = timelines_of(prepared.moments, groups.group_of, len(groups))
        uploads = timelines_of(prepared.uploads, groups.group_of, len(groups))
        start, middle, end = np.ascontiguousarray(moments.marks.T)
        time, before, facts = prepared.everyone.time, prepared.everyone.before, clusters.facts

        def everyone(start: np.ndarray, end: np.ndarray) -> np.ndarray:
            return before[np.searchsorted(time, end)] - before[np.searchsorted(time, start)]

        others_near = [
            everyone(middle - hours, middle + hours)
            - documents_near(moments, np.arange(len(groups)), middle, hours)
            for hours in tuning.NEAR_HOURS
        ]
        originals = groups.total(clusters.originals)
        traits = {
            "span": _log_hours(end - start),
            "upload_span": _log_hours(uploads.marks[:, LATE] - uploads.marks[:, EARLY]),
            "upload_lag": _log_hours(uploads.marks[:, MIDDLE] - middle),
            "with_taken": groups.total(facts["with_taken"]) / groups.documents,
            "share_of_time": np.log(originals / everyone(start - 12, end + 12)),
        }
        surroundings = {
            "reach": groups.mean(np.log(facts["reach"]), clusters),
            "crowd": groups.mean(np.log(np.minimum(facts["crowd"], tuning.MOST_CROWDED_IN_MERGE)), clusters),
        }
        return _Grouped(moments, uploads, middle, np.array(others_near), originals, traits, surroundings)

    def admits(self, groups: Groups, pairs: np.ndarray) -> np.ndarray:
        def near(lines: Timelines, pairs: np.ndarray) -> np.ndarray:
            return np.where(
                groups.documents[pairs[:, 1]] < tuning.CROWD_DOCUMENTS,
                nearest_gaps(lines, pairs) <= 24 * tuning.MAX_GAP_DAYS,
                interval_gaps(lines, pairs) <= 24 * tuning.MAX_CROWD_GAP_DAYS,
            )

        own = groups.parts[self.name]
        admitted = near(own.moments, pairs)
        # A camera's clock may be wrong, so being uploaded at about the same time will do.
        admitted[~admitted] = near(own.uploads, pairs[~admitted])
        return admitted

    def features(self, groups: Groups, pairs: np.ndarray, measures: Columns) -> Columns:
        own, (larger, smaller) = groups.parts[self.name], np.ascontiguousarray(pairs.T)

        def later(lines: Timelines, mark: int) -> np.ndarray:
            return lines.marks[:, mark][smaller] - lines.marks[:, mark][larger]

        later_start, later_upload = later(own.moments, EARLY), later(own.uploads, MIDDLE)
        found = {
            "gap": _log_hours(later(own.moments, MIDDLE)),
            "later_start": np.sign(later_start) * np.log1p(np.abs(later_start), dtype=np.float32),
            "interval_gap": _log_hours(interval_gaps(own.moments, pairs)),
            "nearest_gap": _log_hours(nearest_gaps(own.moments, pairs)),
            "upload_gap": _log_hours(later_upload),
            "nearest_upload_gap": _log_hours(nearest_gaps(own.uploads, pairs)),
            "has_uploads": ~np.isnan(later_upload),
            **{name: values[smaller] for name, values in own.surroundings.items()},
        }
        for hours, others in zip(tuning.NEAR_HOURS, own.others_near, strict=True):
            near = documents_near(own.moments, larger, own.moment[smaller], hours)
            found[f"larger_within_{hours}h"] = np.sqrt(near / own.originals[larger])
            found[f"dominance_within_{hours}h"] = np.sqrt(np.sqrt(near / (others[smaller] + 1)))
        return found | of_both(own.traits, pairs)

    def propose_homes(
        self, prepared: _Prepared, clusters: Clusters, groups: Groups, is_event: np.ndarray
    ) -> list[np.ndarray]:
        """A short reaction may share no word with its event, so it meets those of its neighbours in time."""
        in_time = np.argsort(clusters.facts["moment"][:, MIDDLE], kind="stable")
        return [
            np.column_stack([len(groups) + order[:-step], groups.group_of[order[step:]]])
            for order in (in_time, in_time[::-1])
            for step in range(1, tuning.HOMES_BY_TIME + 1)
        ]

    def home_prior(
        self, prepared: _Prepared, clusters: Clusters, groups: Groups, homes: np.ndarray
    ) -> np.ndarray:
        """By the event's share of all that was posted about then."""
        event, cluster = np.ascontiguousarray(homes.T)
        moment, count = clusters.facts["moment"][:, MIDDLE], len(clusters.facts)

        def pace(group_of: np.ndarray, groups: int, rows: np.ndarray, moments: np.ndarray) -> np.ndarray:
            lines = timelines_of(prepared.moments, group_of, groups)
            return _PACE_WEIGHTS @ [documents_near(lines, rows, moments, each) for each in tuning.PACE_HOURS]

        judged, place = np.unique(cluster, return_inverse=True)
        own = pace(np.arange(count), count, judged, moment[judged])[place]
        everyone = pace(np.zeros(count, np.int64), 1, 0 * judged, moment[judged])[place] - own
        theirs = pace(groups.group_of, len(groups), event, moment[cluster])
        theirs -= own * (groups.group_of[cluster] == event)
        return np.log(np.maximum(theirs, 1e-9) / (everyone + tuning.STRAY_PACE))


def _log_hours(gaps: np.ndarray) -> np.ndarray:
    """`log_hours` for an array."""
    return np.log(np.abs(gaps) + 0.05, dtype=np.float32)


def _early_middle_late(members: Members, times: np.ndarray) -> np.ndarray:
    known, own = members.total(~np.isnan(times)), times[members.rows]
    places = np.round(np.maximum(known - 1, 0)[:, None] * [0.1, 0.5, 0.9]).astype(np.int64)
    starts = offsets_of(np.bincount(members.cluster))[:-1, None]
    return own[np.lexsort((own, members.cluster))][starts + places]


@kernel
def compare(
    state: State, context: Context, document: int, clusters: Growing, met: np.ndarray, out: np.ndarray
) -> None:
    moment, uploaded = context.moment[document], context.uploaded[document]
    upload_lag, reach = log_hours(uploaded - moment), np.log(np.float32(context.reach))
    crowd = np.log(np.float32(min(context.crowd[document], tuning.MOST_CROWDED_IN_PASS)))
    for place in range(len(met)):
        cluster, row = met[place], out[place]
        start, end, latest = state.start[cluster], state.end[cluster], clusters.latest[cluster]
        row.gap_to_interval = log_hours(max(0.0, start - moment, moment - end))
        row.gap_to_mean = log_hours(moment - state.total[cluster] / clusters.size[cluster])
        row.gap_to_latest = log_hours(moment - context.moment[latest])
        row.span = log_hours(end - start)
        row.documents_since = np.log(np.float32(document - latest))
        row.crowd, row.reach = crowd, reach
        row.upload_gap = log_hours(uploaded - context.uploaded[latest])
        row.upload_lag = upload_lag
        row.latest_upload_lag = log_hours(context.uploaded[latest] - context.moment[latest])
        row.has_taken, row.latest_has_taken = context.has_taken[document], context.has_taken[latest]
        row.has_uploaded = not np.isnan(uploaded)


@kernel
def add(state: State, context: Context, document: int, cluster: int) -> None:
    moment = context.moment[document]
    state.start[cluster] = min(state.start[cluster], moment)
    state.end[cluster] = max(state.end[cluster], moment)
    state.total[cluster] += moment
