"""Loads that were interrupted. Each stays on record until later loads have brought its posts.

A load is known by a sample of the ids that it meant to write, so its files may be renamed, or grow.
"""

import json
from collections.abc import Iterable
from typing import Any

import polars as pl

from graphevent.graph.connection import Store
from graphevent.graph.state import read_note, read_state, update_state
from graphevent.stages.ids import short_hash

_SAMPLE = 500
_MOST_NAMES = 3


def begin_load(store: Store, sources: list[str], planned: Iterable[pl.Series], addition: int) -> None:
    sample = [short_hash(id) for ids in planned for id in ids.gather_every(1 + len(ids) // _SAMPLE)]
    name = ", ".join(sources[:_MOST_NAMES]) + (" and others" if len(sources) > _MOST_NAMES else "")
    unfinished = sorted({*read_state(store).unfinished, "load"})
    _record(store, [*_read(store), [name, sample]], unfinished=unfinished, addition=addition)


def finish_load(store: Store, brought: Iterable[pl.Series], *, began: bool) -> list[str]:
    """`brought` has all ids of this load's input. Returns the names of the loads that are still partial."""
    earlier = _read(store)[: -1 if began else None]
    if not (earlier or began):
        return []
    have = {short_hash(id) for ids in brought for id in ids} if earlier else set()
    left = [[name, missing] for name, sample in earlier if (missing := sorted(set(sample) - have))]
    _record(store, left, unfinished=[name for name in read_state(store).unfinished if name != "load"])
    return _names(left)


def abandon_loads(store: Store) -> None:
    _record(store, [])


def _read(store: Store) -> list[Any]:
    return list(json.loads(read_note(store, "partial_loads") or "[]"))


def _names(loads: list[Any]) -> list[str]:
    return sorted({name for name, _ in loads})


def _record(store: Store, loads: list[Any], **changes: Any) -> None:
    note = json.dumps(loads) if loads else None
    update_state(store, {"partial_loads": note}, partial_loads=_names(loads), **changes)
