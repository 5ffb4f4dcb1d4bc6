"""Listing corrections, and undoing any one of them."""

from itertools import takewhile

import polars as pl

from graphevent.errors import NotFoundError
from graphevent.graph.connection import Store
from graphevent.graph.corrections import Correction, Record, corrected_documents, mutes, read_record
from graphevent.graph.events import in_whole_events, read_members
from graphevent.graph.frames import frame_of
from graphevent.graph.mutes import is_hit, read_events
from graphevent.graph.readiness import require_events
from graphevent.progress import Progress
from graphevent.stages.deciding import decide, existing_groups
from graphevent.stages.merge import last_choices
from graphevent.stages.merge_context import read_batch
from graphevent.stages.muting import store_mutes
from graphevent.stages.regroup import finish_regroup, regroup
from graphevent.stages.repair import repair

_ENTRY = {"number": pl.Int64, "kind": pl.String, "name": pl.String, "moved": pl.Int64}


def _uses(store: Store, record: Record) -> pl.DataFrame:
    """Each correction's `number`, with each cluster `id` that it applies to."""
    marked = corrected_documents(store, record).explode("corrections").rename({"corrections": "number"})
    entries = frame_of(
        [(number, each.kind, each.name, each.moved) for number, each in record.items()], _ENTRY
    )
    return marked.join(entries.filter(~pl.col("kind").is_in(["undone", "stay"])), on="number")


def list_corrections(store: Store) -> pl.DataFrame:
    """`in_force` is false for one that later corrections have overruled on all its documents."""
    record = read_record(store)
    uses = _uses(store, record)
    members = read_members(store, uses["id"].drop_nulls().unique().to_list()).select("id", "event")
    holds = pl.col("number").eq_missing(pl.col("joined")) | pl.col("number").eq_missing(pl.col("named"))
    listed = (
        uses.join(members, on="id", how="left")
        .group_by(*_ENTRY)
        .agg(pl.sum("documents"), events=pl.col("event").drop_nulls().unique().sort(), in_force=holds.any())
        .with_columns(
            kind=pl.when(pl.col("moved").is_null()).then("kind").otherwise(pl.lit("move")),
            documents=pl.min_horizontal("documents", "moved"),
        )
        .drop("moved")
    )
    events = read_events(store, None if mutes(record) else []).filter("muted").sort("id")
    for number, entry in mutes(record).items():
        hit = events.filter(is_hit(store, [entry]))
        row = (number, entry.kind, entry.name, hit["documents"].sum(), hit["id"].to_list(), True)
        listed = listed.vstack(pl.DataFrame([row], listed.schema, orient="row"))
    return listed.sort("number")


def undo(store: Store, number: int, progress: Progress) -> list[str]:
    """Earlier corrections hold again, and the model places the rest. Returns the events concerned."""
    finish_regroup(store)
    through = require_events(store).merged_through
    assert through is not None
    record = read_record(store)
    if number in mutes(record):
        return store_mutes(store, record | {number: Correction("undone")})
    if number not in _uses(store, record)["number"]:
        raise NotFoundError(f"There is no correction {number}. `graphevent corrections` lists them.")
    repair(store, "undo", progress)
    marked = (
        _uses(store, record).filter(pl.col("position") <= through, number=number)["id"].unique().to_list()
    )
    clusters = sorted(in_whole_events(store, marked))
    undone = record[number]
    # Its number stays on the documents, and so in the record.
    record[number] = Correction("undone")
    following = range(number + 1, max(record) + 1)
    for later in takewhile(lambda later: record[later].kind == "stay", following):
        record[later] = Correction("undone")
    restored = undone.events or []
    if undone.kind == "rename" or not clusters:
        before, after = read_members(store, clusters), read_members(store, clusters, record)
    else:
        before, after = _merged_again(store, clusters, marked, through, record, number, undone)
        if undone.events is None:
            # Most events are named after their oldest cluster.
            restored = ("e" + after["event"].unique().str.slice(1)).to_list()
        # The events that a later correction still holds together come apart when that one is undone.
        for later in set(after.filter(pl.col("id").is_in(marked), pl.col("joined") > number)["joined"]):
            if events := record[later].events:
                record[later] = record[later]._replace(events=sorted({*events, *(undone.events or [])}))
    done = regroup(store, "undo", before, after, record=record, restored=restored, progress=progress)
    return done.members["event"].unique(maintain_order=True).to_list()


def _roots(partners: dict[str, str]) -> dict[str, str]:
    roots = {}
    for cluster, root in partners.items():
        for _ in partners:
            if root not in partners:
                break
            root = partners[root]
        roots[cluster] = root
    return roots


def _merged_again(
    store: Store,
    clusters: list[str],
    freed: list[str],
    through: int,
    record: Record,
    number: int,
    undone: Correction,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    before, links = read_batch(store, clusters, [], through, record)
    model, settings = last_choices(store)
    assert model
    is_freed = pl.col("id").is_in(freed)
    loose = before.with_columns(pl.when(~is_freed).then(pl.col("event", "partner")))
    fresh = clusters
    if undone.kind == "join":
        # Its events come apart at the seams that it made, and no other event is drawn in.
        seams = before.filter(is_freed, pl.col("corrected").is_null()).drop_nulls("partner")
        partners = dict(seams.select("id", "partner").iter_rows())
        loose = before.with_columns(
            event=pl.when(is_freed).then(pl.col("id").replace(_roots(partners))).otherwise("event"),
            partner=pl.when(~is_freed | pl.col("corrected").is_null()).then("partner"),
            detached=pl.when(pl.col("id").is_in(clusters)).then("detached").otherwise(True),
        )
        released = loose.select(is_freed & (pl.col("joined").fill_null(0) < number)).to_series()
        # More parts than it joined were clustered anew since, and only a merge can find their events.
        if len(set(existing_groups(loose)[released])) <= len(undone.events or []):
            fresh = sorted(set(clusters) - set(freed))
    after = decide(model.method, settings, loose, fresh, links)
    touched = after["event"].is_in(after.filter(pl.col("id").is_in(clusters))["event"].implode())
    return before.filter(touched), after.filter(touched)
