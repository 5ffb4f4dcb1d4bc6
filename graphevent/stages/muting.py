"""Muting and unmuting. The record and the events change in one transaction."""

from collections.abc import Callable
from contextlib import suppress

import polars as pl

from graphevent.errors import InputError, NotFoundError
from graphevent.graph.authors import find_author
from graphevent.graph.connection import Store, Transaction
from graphevent.graph.corrections import Correction, Record, as_note, mutes, read_record
from graphevent.graph.mutes import folded, mute_changes
from graphevent.graph.readiness import require_events, resolve_event
from graphevent.stages.corrections import checked_name
from graphevent.stages.regroup import finish_regroup


def mute(store: Store, asked: list[Correction], *, undo: bool) -> list[str]:
    """Returns the events that this takes out of the rankings, or brings back."""
    finish_regroup(store)
    require_events(store)
    record = read_record(store)
    for one in asked:
        kind, given = one.kind, one.name
        today = _TODAY[kind]
        name, same = today(store, given or ""), []
        for number, earlier in mutes(record).items():
            with suppress(NotFoundError):
                same += [number] * (earlier.kind == kind and today(store, earlier.name or "") == name)
        if undo and not same:
            raise NotFoundError(f"{given!r} is not muted. `graphevent corrections` lists what is.")
        if undo:
            record |= dict.fromkeys(same, Correction("undone"))
        elif not same:
            record[max(record, default=0) + 1] = Correction(kind, name)
    return store_mutes(store, record)


def store_mutes(store: Store, record: Record) -> list[str]:
    rows = mute_changes(store, record)

    def write(transaction: Transaction) -> None:
        transaction.run("write/note", id="corrections", content=as_note(record)["corrections"])
        transaction.run("write/mutes", rows=rows)

    store.transact(write)
    return sorted(id for id, _ in rows)


def _word(_: Store, text: str) -> str:
    if not (word := pl.select(folded(pl.lit(checked_name(text)))).item()):
        raise InputError("--word is empty. Give a word, a phrase or a hashtag.")
    return word


# The one spelling of what a mute names.
_TODAY: dict[str, Callable[[Store, str], str]] = {
    "mute_word": _word,
    "mute_author": find_author,
    "mute_event": lambda store, name: resolve_event(store, name)[0],
}
