"""The developments of changed events, found anew and stored.

Each step can be repeated: a development's id goes to the group that has most of its documents, and writing
only makes that more so.
"""

from collections.abc import Collection, Iterator

import polars as pl

from graphevent.core.window import WINDOW_DOCUMENTS, cut_windows
from graphevent.graph.batches import Halving, batched, write_rows
from graphevent.graph.connection import Store
from graphevent.graph.frames import frame_of, read_frame, read_one
from graphevent.graph.windows import read_documents
from graphevent.progress import Advance
from graphevent.stages.ids import lasting_ids, short_hash
from graphevent.summaries.developments import DEVELOPMENTS, develop
from graphevent.tables import in_arrival_order

# In a larger event only the changed documents are looked at again, with half this many that are near them.
WHOLE_EVENT = 4_000

_HELD = dict.fromkeys(("event", "node", "was"), pl.String)
_OWNERS = dict.fromkeys(("was", "owner"), pl.String)
_DOCUMENTS_IN_A_ROW = 20
_ROWS_IN_A_WRITE = 2_000


def redo_developments(
    store: Store, events: pl.DataFrame, plain: bool, is_first: bool, advance: Advance
) -> None:
    """`events` has their `id` and `documents`. With `plain`, the nodes are also labelled Development.

    `is_first` says that the graph has no developments yet.
    """
    given: set[str] = set()
    for held in _in_parts(store, events):
        documents = in_arrival_order(read_documents(store, held["node"].to_list()).join(held, on="node"))
        group_of, described = develop(documents)
        members = documents.select("id", "event", "node", "was").with_columns(group=group_of)
        ids = _ids(store, members, described, given, is_first)
        given.update(ids)
        _write(store, members, described.with_columns(id=ids).with_row_index("group"), plain)
        advance(held.height)


def _in_parts(store: Store, events: pl.DataFrame) -> Iterator[pl.DataFrame]:
    small = events.filter(pl.col("documents") <= WHOLE_EVENT)
    for part in small.with_columns(part=pl.col("documents").cum_sum() // WINDOW_DOCUMENTS).partition_by(
        "part"
    ):
        if (held := read_frame(store, "levels/all_documents", _HELD, "events", part["id"].to_list())).height:
            yield held
    for id in events.filter(pl.col("documents") > WHOLE_EVENT)["id"]:
        held = frame_of(read_one(store, "levels/changed_documents", event=id, near=WHOLE_EVENT // 2), _HELD)
        yield from (held[slice(*cut)] for cut in cut_windows(held.height))


def _ids(
    store: Store, members: pl.DataFrame, described: pl.DataFrame, given: set[str], is_first: bool
) -> pl.Series:
    def taken(ids: list[str], besides: Collection[str] = ()) -> set[str]:
        owners = read_frame(store, "levels/owners", _OWNERS, "ids", [] if is_first else ids)
        return {id for id, owner in owners.iter_rows() if owner not in besides} | given.intersection(ids)

    elsewhere = taken(members["was"].drop_nulls().unique().to_list(), set(members["event"]))
    free = ~pl.col("was").is_in(list(elsewhere))
    hashes = [short_hash(id) for id in described["first_document"]]
    return lasting_ids("d", members.filter(free, pl.col("group") >= 0), hashes, taken)


def _write(store: Store, members: pl.DataFrame, described: pl.DataFrame, plain: bool) -> None:
    members = members.join(described.select("group", now="id"), on="group", how="left", maintain_order="left")
    write_rows(
        store, "levels/leave_developments", members.drop_nulls("was").filter(group=-1)["node"].to_list()
    )
    joining = (
        members.drop_nulls("now")
        .group_by(id="now")
        .agg(pl.first("event"), pl.col("node").filter(pl.col("was").ne_missing(pl.col("now"))))
    )
    others = pl.struct(name for name in DEVELOPMENTS if name not in ("start", "end"))
    described = described.join(joining, on="id", maintain_order="left").select(
        "id", "event", pl.col("start", "end").dt.epoch("ms"), others, "node"
    )
    # A large development takes several rows, so that a transaction's size is bounded.
    rows = [
        [*row[:-1], nodes]
        for row in described.iter_rows()
        for nodes in list(batched(row[-1], _DOCUMENTS_IN_A_ROW)) or [[]]
    ]
    Halving(
        lambda batch: store.write("levels/write_developments", rows=batch, plain=plain), _ROWS_IN_A_WRITE
    )(rows)
