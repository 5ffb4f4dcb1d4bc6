"""`join`, `detach` and `rename`. Each is kept on the Clusters, so it outlasts merges and rebuilds."""

from functools import partial

import polars as pl

from graphevent.errors import InputError, NotFoundError
from graphevent.pipeline.ids import OWN_EVENT_ID, cluster_ids, short_hash
from graphevent.pipeline.membership import LEADS, hand_over, settle
from graphevent.pipeline.regroup import finish_regroup, regroup
from graphevent.store.connection import Store
from graphevent.store.events import read_members, taken_hashes
from graphevent.store.metadata import read_metadata
from graphevent.store.readiness import require_events, resolve_event

MAX_NAME_LENGTH = 500


def _members(store: Store, *names: str) -> pl.DataFrame:
    finish_regroup(store)
    require_events(store)
    return read_members(store, list({cluster for name in names for cluster in resolve_event(store, name)[1]}))


def join(store: Store, one: str, other: str) -> str:
    """Hold all clusters of both events together. Returns the id that stays, which is the older."""
    before = _members(store, one, other)
    is_held = before.height == 1 or (before["joined"].n_unique() == 1 and before["joined"][0])
    if before["event"].n_unique() == 1 and is_held:
        return before["event"][0]
    number = read_metadata(store).get("joins", 0) + 1
    kept = _older_id(before)
    together = before.with_columns(
        event=pl.lit(kept),
        joined=pl.lit(number, pl.Int64),
        detached=pl.lit(None, pl.Boolean),
        inherited=pl.when(pl.int_range(pl.len()) == 0)
        .then(pl.when(OWN_EVENT_ID.ne(kept)).then(pl.lit(kept)))
        .otherwise(pl.col("inherited").replace(kept, None)),
    )
    regroup(store, "join", before, settle(together), joins=number)
    return kept


def _older_id(members: pl.DataFrame) -> str:
    """That of the oldest cluster's event, unless this undoes a `detach`, which gave that cluster a new id."""
    first, *others = members.filter(LEADS).iter_rows(named=True)
    is_new = first["event"] == "e" + short_hash(first["id"])
    return next((other["event"] for other in others if is_new and other["inherited"]), first["event"])


def detach(store: Store, cluster: str) -> str:
    """Make the cluster an event of its own, which no merge touches. Returns that event's id."""
    before = _members(store, cluster)
    if cluster not in before["id"]:
        raise NotFoundError(f"{cluster!r} is an event. `graphevent explain {cluster}` lists its clusters.")
    leaving = pl.col("id") == cluster
    alone = before.filter(leaving).with_columns(joined=pl.lit(None, pl.Int64), detached=True)
    staying = before.filter(~leaving)
    if before.height > 1:
        alone = alone.with_columns(event="id")
    # A cluster that drew in no others takes its given name along: it was that cluster's alone.
    if cluster in before["partner"]:
        staying, alone = hand_over(before, leaving), alone.with_columns(given_name=pl.lit(None, pl.String))
        if before["id"][0] == cluster:
            # The event's id stays with the rest of it.
            (unused,) = cluster_ids([cluster], partial(taken_hashes, store))
            alone = alone.with_columns(inherited=pl.lit("e" + unused[1:]))
    after = settle(pl.concat([staying, alone]).sort("position"))
    if not after.equals(before):
        regroup(store, "detach", before, after)
    return after.filter(leaving)["event"].item()


def rename(store: Store, event: str, name: str) -> str:
    """An empty name brings back the computed one. Returns the event's id."""
    name = name.encode(errors="replace").decode().strip()
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A name has at most {MAX_NAME_LENGTH} characters, and this one has {len(name):,}.")
    before = _members(store, event)
    given = pl.when(pl.int_range(pl.len()) == 0).then(pl.lit(name or None, pl.String))
    after = before.with_columns(given_name=given)
    if not after.equals(before):
        regroup(store, "rename", before, after)
    return before["event"][0]
