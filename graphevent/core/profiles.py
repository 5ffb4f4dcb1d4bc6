"""A cluster's profile: the bounded summary that merging reads in place of its documents.

Its bytes are part of the graph's format. After a HEADER, each signal that has a summary has a section: a
SECTION, the signal's `facts`, and any number of its `entry`. A reader skips the sections that it does not
know, and takes those that it does not find as missing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from graphevent.core.signals import FIRST, SIGNALS
from graphevent.core.signals.base import Listed, Signal, Summary, as_rows
from graphevent.core.terms import stored_keys
from graphevent.core.weights import HOLDERS
from graphevent.kernels import kernel
from graphevent.sparse import Rows, offsets_of

__all__ = ["HOLDERS", "Profiles", "pack", "stored_keys", "unpack"]

# Read as the count of documents that format 1 begins with, this mark would be negative.
MARK = b"GE\x02\xff"
HEADER = np.dtype([("mark", "S4"), ("documents", "<f4")])
SECTION = np.dtype([("signal", "S4"), ("version", "<u2"), ("bytes", "<u2")])
# Format 1 had no sections: these facts, then its terms, then its authors.
_FORMAT_1 = np.dtype(
    [
        *(("documents", "<f4"), ("authors", "<f4"), ("moment", "<f8", 3), ("uploaded", "<f8", 3)),
        *(("with_taken", "<f4"), ("with_place", "<f4"), ("place", "<f8", 3), ("reach", "<f4")),
        *(("crowd", "<f4"), ("terms", "<u2"), ("people", "<u2")),
    ]
)


@dataclass
class Profiles:
    """One row for each cluster. Keys are hashes, so profiles of different windows can be compared."""

    facts: np.ndarray  # `documents`, and every signal's facts: NaN where the signal is missing
    lists: dict[str, Listed]  # by signal; empty where it is missing
    versions: dict[str, set[int]]  # by signal, those that were found

    @cached_property
    def terms(self) -> Rows:
        """Summed over the documents: WEIGHT, BURSTY and HOLDERS."""
        return as_rows(self.lists["terms"])


def pack(documents: np.ndarray, summaries: Mapping[Signal, Summary]) -> list[bytes]:
    """Each profile as the bytes that its Cluster node stores."""
    count, each = len(documents), np.arange(len(documents) + 1)
    pieces = [Listed(each, _records(count, HEADER, {"mark": MARK, "documents": documents}))]
    for signal, (facts, listed) in summaries.items():
        length = signal.facts.itemsize + (np.diff(listed.offsets) * listed.entries.itemsize if listed else 0)
        section = {"signal": signal.name[:4], "version": signal.version, "bytes": length}
        pieces.append(Listed(each, _records(count, SECTION, section)))
        pieces += [Listed(each, _records(count, signal.facts, facts))] if facts else []
        pieces += [listed] if listed else []
    offsets = np.array([piece.offsets * piece.entries.itemsize for piece in pieces])
    bases = offsets_of(offsets[:, -1])[:-1, None]
    data = np.frombuffer(b"".join(piece.entries.tobytes() for piece in pieces), np.uint8)
    joined = _spans(data, (bases + offsets[:, :-1]).T.ravel(), np.diff(offsets).T.ravel()).tobytes()
    return [joined[start:end] for start, end in pairwise(offsets.sum(axis=0).tolist())]


def unpack(packed: Sequence[bytes]) -> Profiles:
    if old := [place for place, profile in enumerate(packed) if not profile.startswith(MARK)]:
        packed = list(packed)
        for place, profile in zip(old, _from_format_1([packed[place] for place in old]), strict=True):
            packed[place] = profile
    data, offsets = _joined(packed)
    fields = [field for kind in SIGNALS.values() if kind.facts.names for field in kind.facts.descr]
    profiles = Profiles(np.full(len(packed), np.nan, np.dtype([("documents", "<f4"), *fields])), {}, {})
    profiles.facts["documents"] = _read(data, offsets[:-1], HEADER)["documents"]

    position, cluster = offsets[:-1] + HEADER.itemsize, np.arange(len(packed))
    start, length = ({name: np.zeros(len(packed), np.int64) for name in SIGNALS} for _ in range(2))
    while len(cluster := cluster[position[cluster] < offsets[cluster + 1]]):
        section = _read(data, position[cluster], SECTION)
        position[cluster] += SECTION.itemsize
        for name in SIGNALS:
            own = section["signal"].view("<u4") == int.from_bytes(name[:4].encode(), "little")
            start[name][cluster[own]], length[name][cluster[own]] = (
                position[cluster[own]],
                section["bytes"][own],
            )
            profiles.versions.setdefault(name, set()).update(np.unique(section["version"][own]).tolist())
        position[cluster] += section["bytes"]

    for name, kind in SIGNALS.items():
        found = start[name] > 0
        if kind.facts.names:
            facts = _read(data, start[name][found], kind.facts)
            for field in kind.facts.names:
                profiles.facts[field][found] = facts[field]
        if kind.entry is not None:
            counts = found * (length[name] - kind.facts.itemsize) // kind.entry.itemsize
            entries = _read(data, start[name] + kind.facts.itemsize, kind.entry, counts)
            profiles.lists[name] = Listed(offsets_of(counts), entries)
    return profiles


def _from_format_1(packed: Sequence[bytes]) -> list[bytes]:
    data, offsets = _joined(packed)
    facts, start = _read(data, offsets[:-1], _FORMAT_1), offsets[:-1] + _FORMAT_1.itemsize
    summaries = {}
    for signal in FIRST:
        listed = None
        if signal.entry is not None:
            counts = facts[signal.name].astype(np.int64)
            listed = Listed(offsets_of(counts), _read(data, start, signal.entry, counts))
            start = start + counts * signal.entry.itemsize
        if listed or signal.facts.names:
            summaries[signal] = Summary({name: facts[name] for name in signal.facts.names or ()}, listed)
    return pack(facts["documents"], summaries)


def _records(count: int, layout: np.dtype, fields: Mapping[str, object]) -> np.ndarray:
    records = np.empty(count, layout)
    for name in layout.names or ():
        records[name] = fields[name]
    return records


def _joined(packed: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray]:
    lengths = np.fromiter(map(len, packed), np.int64, len(packed))
    return np.frombuffer(b"".join(packed), np.uint8), offsets_of(lengths)


def _read(data: np.ndarray, starts: np.ndarray, layout: np.dtype, counts: np.ndarray | int = 1) -> np.ndarray:
    """So many records from each start."""
    return _spans(data, starts, np.full(len(starts), counts * layout.itemsize, np.int64)).view(layout)


@kernel
def _spans(data: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    joined, used = np.empty(lengths.sum(), np.uint8), np.uint64(0)
    for span in range(len(starts)):
        if lengths[span] and not 0 <= starts[span] <= starts[span] + lengths[span] <= len(data):
            raise ValueError("a cluster's profile is cut short")
        for position in range(np.uint64(starts[span]), np.uint64(starts[span] + lengths[span])):
            joined[used] = data[position]
            used += np.uint64(1)
    return joined
