"""`join`, `detach` and `rename`. Each is kept on the Clusters, so it outlasts merges and rebuilds."""

from functools import partial

import polars as pl

from graphevent.errors import InputError, NotFoundError
from graphevent.graph.connection import Store
from graphevent.graph.events import read_members, taken_hashes
from graphevent.graph.former_ids import read_former_ids
from graphevent.graph.readiness import require_events, resolve_event
from graphevent.graph.state import read_state
from graphevent.stages.ids import OWN_EVENT_ID, cluster_ids
from graphevent.stages.membership import hand_over, settle
from graphevent.stages.regroup import finish_regroup, regroup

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
    number = read_state(store).joins + 1
    # The oldest cluster's own id is older than the one that it got by being detached from that event.
    own = before.select(OWN_EVENT_ID).item(0, 0)
    kept = own if own in before["event"] else before["event"][0]
    together = before.with_columns(
        event=pl.lit(kept),
        joined=pl.lit(number, pl.Int64),
        detached=pl.lit(None, pl.Boolean),
    )
    if kept != before["event"][0]:
        undone = (pl.int_range(pl.len()) == 0) | pl.col("inherited").eq_missing(kept)
        together = together.with_columns(inherited=pl.when(~undone).then("inherited"))
    regroup(store, "join", before, settle(together), joins=number)
    return kept


def _has_given_its_id_away(store: Store, cluster: pl.DataFrame) -> bool:
    own = cluster.select(OWN_EVENT_ID).item()
    is_elsewhere = store.read("read/bearer", id=own) or own in read_former_ids(store)
    return bool(is_elsewhere) and not cluster["inherited"].item()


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
    # The event's id stays with the rest of it, as may this cluster's own id from an earlier `detach`.
    if before.height > 1 and (before["id"][0] == cluster or _has_given_its_id_away(store, alone)):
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
