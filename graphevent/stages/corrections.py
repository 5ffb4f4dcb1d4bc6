"""Correcting events. Each correction is kept on documents, so it outlasts merges, rebuilds and resets."""

from collections.abc import Sequence

import polars as pl

from graphevent.errors import InputError, NotFoundError
from graphevent.graph.connection import Store
from graphevent.graph.corrections import Correction, read_record
from graphevent.graph.events import read_members
from graphevent.graph.readiness import require_events, resolve_event
from graphevent.stages.regroup import finish_regroup, regroup

MAX_NAME_LENGTH = 500


def checked_name(name: str) -> str:
    name = name.encode(errors="replace").decode().strip()
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"A name has at most {MAX_NAME_LENGTH} characters, and this one has {len(name):,}.")
    return name


class Draft:
    """Corrections to some whole events, which `commit` makes all at once."""

    def __init__(self, store: Store, names: Sequence[str]) -> None:
        """`names` are ids of those events, or of clusters in them."""
        finish_regroup(store)
        require_events(store)
        clusters = {cluster for name in set(names) for cluster in resolve_event(store, name)[1]}
        self._store, self._record = store, read_record(store)
        self.before = read_members(store, sorted(clusters))
        self._after = self.before.with_columns(leaving=False)

    def _change(self, chosen: pl.Expr, **values: pl.Expr | bool | int | None) -> None:
        self._after = self._after.with_columns(
            pl.when(chosen).then(value).otherwise(name).alias(name) for name, value in values.items()
        )

    def _number(self, correction: Correction) -> int:
        number = max(self._record, default=0) + 1
        self._record[number] = correction
        return number

    def hold_together(self, chosen: pl.Expr, event: str, correction: Correction) -> None:
        """Make the chosen clusters the group `event`, which they already are or are to join."""
        detached = correction.kind == "detach" or None
        sources = self.before["event"].filter(self._after.with_columns(chosen=chosen)["chosen"])
        number = self._number(correction._replace(events=sorted(set(sources))))
        self._change(chosen, event=pl.lit(event), joined=number, detached=detached)

    def keep_away(self, event: str) -> None:
        """Hold what is left of an event, so that no merge brings back what was moved out of it."""
        if event in self._after["event"]:
            self.hold_together(pl.col("event") == event, event, Correction("stay"))

    def take_out(self, chosen: pl.Expr, group: str) -> None:
        self._change(chosen, event=pl.lit(group), leaving=True)

    def rename(self, event: str, name: str) -> None:
        name = checked_name(name)
        given = self._after.filter(event=event)["given_name"].drop_nulls()
        if given.first() != (name or None):
            self._change(
                pl.col("event") == event,
                named=self._number(Correction("rename", name or None)),
                given_name=pl.lit(name or None, pl.String),
                named_documents=pl.col("documents"),
            )

    def commit(self, command: str) -> dict[str, str]:
        """Returns the event of each cluster."""
        after = self._after
        if not after.drop("leaving").equals(self.before):
            after = regroup(self._store, command, self.before, after, record=self._record).members
        return dict(after.select("id", "event").iter_rows())


def join(store: Store, events: Sequence[str]) -> str:
    """Hold all documents of these events together. Returns the id that stays."""
    draft = Draft(store, events)
    members = draft.before
    is_held = members.height == 1 or (members["joined"].n_unique() == 1 and members["joined"][0])
    if members["event"].n_unique() > 1 or not is_held:
        draft.hold_together(pl.lit(True), "joined", Correction("join"))
    return draft.commit("join")[members["id"][0]]


def detach(store: Store, cluster: str) -> str:
    """Make the cluster an event of its own, which no merge touches. Returns that event's id."""
    draft = Draft(store, [cluster])
    members, chosen = draft.before, pl.col("id") == cluster
    if cluster not in members["id"]:
        raise NotFoundError(f"{cluster!r} is an event. `graphevent explain {cluster}` lists its clusters.")
    if members.height > 1 or not members["detached"][0]:
        draft.take_out(chosen, cluster)
        draft.hold_together(chosen, cluster, Correction("detach"))
    return draft.commit("detach")[cluster]


def rename(store: Store, event: str, name: str) -> str:
    """An empty name brings back the computed one. Returns the event's id."""
    draft = Draft(store, [event])
    draft.rename(draft.before["event"][0], name)
    return draft.commit("rename")[draft.before["id"][0]]
