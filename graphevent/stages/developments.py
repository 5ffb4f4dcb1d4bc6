"""The developments of changed events, found anew and stored.

Each step can be repeated: a development's id goes to the group that has most of its documents, and writing
only makes that more so.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import polars as pl

from graphevent.core.window import WINDOW_DOCUMENTS, cut_windows
from graphevent.graph.batches import Halving, write_rows
from graphevent.graph.connection import Store, Transaction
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
_DOCUMENTS_IN_A_WRITE = 25_000


class Developed(NamedTuple):
    developments: pl.DataFrame  # DEVELOPMENTS, with `id` and `event`
    members: pl.DataFrame  # each document's `id`, `node` and `development`, and the one that it `was` in


NO_DEVELOPMENTS = Developed(
    pl.DataFrame(schema={**DEVELOPMENTS, "id": pl.String, "event": pl.String}),
    pl.DataFrame(schema=dict.fromkeys(("id", "node", "was", "development"), pl.String)),
)


def redo_developments(
    store: Store, events: pl.DataFrame, plain: bool, is_first: bool, advance: Advance
) -> None:
    """`events` has their `id` and `documents`. With `plain`, the nodes are also labelled Development.

    `is_first` says that the graph has no developments yet.
    """

    def owners(ids: list[str]) -> dict[str, str]:
        return dict(read_frame(store, "levels/owners", _OWNERS, "ids", [] if is_first else ids).iter_rows())

    parts = (
        in_arrival_order(read_documents(store, held["node"].to_list()).join(held, on="node"))
        for held in _read_parts(store, events)
    )
    for developed in _develop_parts(parts, owners):
        write_developments(store, developed, plain)
        advance(developed.members.height)


def first_developments(documents: pl.DataFrame, events: pl.DataFrame) -> Iterator[Developed]:
    """What `redo_developments` would write in a graph that has none, from documents with their `event`."""
    documents = in_arrival_order(documents.with_columns(node="id", was=pl.lit(None, pl.String)))
    small, large = _event_parts(events)
    wholes = (documents.filter(pl.col("event").is_in(ids)) for ids in (*small, *([id] for id in large)))
    parts = (
        whole[slice(*cut)]
        for place, whole in enumerate(wholes)
        for cut in cut_windows(len(whole), len(whole) if place < len(small) else None)
    )
    return _develop_parts(parts, lambda ids: {})


def _event_parts(events: pl.DataFrame) -> tuple[list[list[str]], list[str]]:
    """The ids of the events that are read whole, about a window of documents at a time; and of the others."""
    is_small = pl.col("documents") <= WHOLE_EVENT
    part = pl.col("documents").cum_sum() // WINDOW_DOCUMENTS
    small = events.filter(is_small).group_by(part, maintain_order=True).agg("id")
    return small["id"].to_list(), events.filter(~is_small)["id"].to_list()


def _read_parts(store: Store, events: pl.DataFrame) -> Iterator[pl.DataFrame]:
    small, large = _event_parts(events)
    for ids in small:
        if (held := read_frame(store, "levels/all_documents", _HELD, "events", ids)).height:
            yield held
    for id in large:
        held = frame_of(read_one(store, "levels/changed_documents", event=id, near=WHOLE_EVENT // 2), _HELD)
        yield from (held[slice(*cut)] for cut in cut_windows(held.height))


def _develop_parts(
    parts: Iterable[pl.DataFrame], owners: Callable[[list[str]], dict[str, str]]
) -> Iterator[Developed]:
    """`owners` gives the event of each development that the graph has."""
    given: set[str] = set()

    def taken(ids: list[str]) -> set[str]:
        return given.intersection(ids).union(owners(ids))

    for documents in parts:
        group_of, described = develop(documents)
        members = documents.select("id", "event", "node", "was").with_columns(group=group_of)
        # An id stays with its event, unless that is gone or is in this part too.
        former, events = members["was"].drop_nulls().unique().to_list(), set(members["event"])
        elsewhere = given.intersection(former).union(
            id for id, event in owners(former).items() if event not in events
        )
        grouped = members.filter(pl.col("group") >= 0)
        hashes = [short_hash(id) for id in described["first_document"]]
        ids = lasting_ids("d", grouped.filter(~pl.col("was").is_in(list(elsewhere))), hashes, taken)
        given.update(ids)
        homes = grouped.unique("group").sort("group")["event"]
        now = ids.gather(members["group"].replace(-1, None))
        yield Developed(
            described.with_columns(id=ids, event=homes),
            members.select("id", "node", "was", development=now),
        )


def write_developments(store: Store, developed: Developed, plain: bool) -> None:
    developments, members = developed
    was, now = pl.col("was"), pl.col("development")
    write_rows(
        store, "levels/leave_developments", members.filter(was.is_not_null(), now.is_null())["node"].to_list()
    )
    # One document stands for each development that only needs its description.
    members = members.drop_nulls("development").with_columns(joins=was.ne_missing(now)).sort(now, "id")
    times = pl.col("start", "end").dt.epoch("ms")
    others = pl.struct(name for name in DEVELOPMENTS if name not in ("start", "end"))
    described = developments.select("id", "event", times, others)

    def write(batch: pl.DataFrame) -> None:
        joining = batch.group_by(id=now).agg(pl.col("node").filter("joins"))
        rows = described.join(joining, on="id", maintain_order="left").rows()

        def run(transaction: Transaction) -> None:
            if batch["was"].count():
                if leaving := batch.filter("joins", was.is_not_null())["node"].to_list():
                    transaction.run("levels/leave_developments", rows=leaving)
                transaction.run("levels/leave_events", rows=[row[:2] for row in rows])
            transaction.run("levels/write_developments", rows=rows, plain=plain)

        store.transact(run)

    Halving(write, _DOCUMENTS_IN_A_WRITE)(members.filter(pl.col("joins") | now.is_first_distinct()))
