"""Bringing a graph of an earlier format up to today's.

A step raises the format with its last write, and all before that is safe to repeat. So a migration that is
killed is simply begun again by the next command. To add a format, raise state.FORMAT and add its step here.
"""

import io
import json
from collections.abc import Callable
from typing import Any

import polars as pl

from graphevent.graph import posts
from graphevent.graph.batches import write_rows
from graphevent.graph.connection import Store
from graphevent.graph.corrections import Correction, Record, as_note
from graphevent.graph.events import PLACEMENT, delete_by_id
from graphevent.graph.frames import frame_of, read_one
from graphevent.graph.inputs import UNRECORDED
from graphevent.graph.people import PERSON, identify
from graphevent.graph.queries import query_text
from graphevent.graph.state import FORMAT, read_note, read_state, update_state


def migrate(store: Store) -> None:
    """Run under the writer lock, with today's indexes in place."""
    for version in range(read_state(store).format, FORMAT):
        _STEPS[version](store)


def _from_format_1(store: Store) -> None:
    """Corrections and former ids move from clusters to documents, and authors get platforms."""
    _convert_journal(store)
    _anchor_corrections(store)
    _anchor_former_ids(store)
    _tell_namesakes_apart(store)
    for name in ("upgrade/drop_inherited_index", "upgrade/drop_joined_index"):
        store.run_text(query_text(name), write=True)
    update_state(store, {"inputs": UNRECORDED})
    store.write("upgrade/bare_clusters")


def _convert_journal(store: Store) -> None:
    if not (note := read_note(store, "journal")):
        return
    moved = pl.read_parquet(bytes(note))
    if "inherited" in moved.columns:
        write_rows(store, "upgrade/journal_placements", moved.to_dicts())
        journal = json.loads(pl.read_parquet_metadata(io.BytesIO(bytes(note)))["journal"])
        delete_by_id(store, journal["gone_events"], journal["gone_clusters"])
        changes = journal.pop("metadata")
        changes.pop("joins", None)
        packed = io.BytesIO()
        moved.select(*PLACEMENT).write_parquet(
            packed, metadata={"journal": json.dumps(journal | {"state": changes})}
        )
        update_state(store, {"journal": packed.getvalue()})


def _anchor_corrections(store: Store) -> None:
    record: Record = {}
    numbers: dict[Any, int] = {}
    # One row for each cluster, since a write keeps only the last of several.
    marks: dict[str, list[int]] = {}

    def mark(key: Any, correction: Correction, clusters: list[str]) -> None:
        number = numbers.setdefault(key, len(numbers) + 1)
        record[number] = correction
        for cluster in clusters:
            marks.setdefault(cluster, []).append(number)

    named_events = set()
    for cluster in store.read("upgrade/cluster_corrections"):
        id = cluster["id"]
        if cluster["detached"]:
            mark(("detach", id), Correction("detach"), [id])
        elif cluster["joined"]:
            mark(("join", cluster["joined"]), Correction("join"), [id])
        if cluster["name"]:
            # An event goes by the name on its oldest named cluster.
            fellows = [] if cluster["event"] in named_events else cluster["fellows"]
            mark(("rename", id), Correction("rename", cluster["name"]), fellows or [id])
            named_events.add(cluster["event"])
    write_rows(store, "write/corrections", [[id, sorted(set(marks[id])), []] for id in sorted(marks)])
    update_state(store, as_note(record))


def _anchor_former_ids(store: Store) -> None:
    # After a single merge, no absorbed cluster has ever led an event.
    rows = read_one(store, "upgrade/cluster_ids", absorbed=read_state(store).revision > 1)
    clusters = {id: cluster for cluster, id, _ in rows}
    clusters |= json.loads(read_note(store, "former_ids") or "{}")
    clusters |= {id: cluster for cluster, id, is_inherited in rows if is_inherited}
    write_rows(store, "write/hold_ids", [[cluster, id] for id, cluster in clusters.items()])


def _tell_namesakes_apart(store: Store) -> None:
    table_platforms = read_one(store, "upgrade/table_platforms")
    update_state(store, table_platforms=table_platforms)
    wanted = frame_of(read_one(store, "upgrade/author_platforms"), dict.fromkeys(PERSON, pl.String))
    people = identify(wanted, pl.DataFrame([], posts.AUTHOR), table_platforms).sort(PERSON)
    is_first = pl.col("id") == pl.col("account")
    write_rows(store, "upgrade/split_authors", people.filter(~is_first).select(*PERSON, "id").rows())
    # Last, since an author who has a platform is not looked at again.
    placed = people.filter(is_first).drop_nulls("platform")
    posts.write_authors(store, placed.with_columns(handle=None, display_name=None))


_STEPS: dict[int, Callable[[Store], None]] = {1: _from_format_1}
