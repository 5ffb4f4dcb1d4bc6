"""Mutes. They are in the record of corrections, and are applied to every event that is written.

A muted event has the score 0, and its own as `muted_score`.
"""

from collections.abc import Sequence
from contextlib import suppress

import polars as pl

from graphevent.errors import NotFoundError
from graphevent.graph.connection import Store
from graphevent.graph.corrections import Correction, Record, as_note, mutes, read_record
from graphevent.graph.frames import read_frame, read_one
from graphevent.graph.readiness import resolve_event
from graphevent.graph.state import update_state

_EVENTS = {
    "id": pl.String,
    "name": pl.String,
    "documents": pl.Int64,
    "keywords": pl.List(pl.String),
    "muted": pl.Boolean,
}
# In scripts without spaces, a word may begin anywhere.
_EDGE = r"[[^\p{L}\p{N}]\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"


def read_events(store: Store, ids: Sequence[str] | None = None) -> pl.DataFrame:
    """What mutes go by, of these events or of all."""
    ids = read_one(store, "read/all_event_ids") if ids is None else ids
    return read_frame(store, "read/event_words", _EVENTS, "ids", ids)


def folded(text: pl.Expr) -> pl.Expr:
    plain = text.str.normalize("NFKD").str.replace_all(r"[\u0300-\u036f#]", "").str.to_lowercase()
    return plain.str.replace_all(r"[\s_]+", " ").str.strip_chars()


def has_word(word: str) -> pl.Expr:
    """Whether an event's name or one of its keywords has this word or phrase, whole."""
    pattern = pl.select(folded(pl.lit(word)).str.escape_regex()).item()
    text = pl.concat_str("name", pl.col("keywords").list.join(" | "), separator=" | ", ignore_nulls=True)
    return folded(text).str.contains(f"(?:^|{_EDGE}){pattern}(?:$|{_EDGE})")


def is_hit(store: Store, wanted: Sequence[Correction]) -> pl.Expr:
    """Which rows of `read_events` these mutes hold for."""
    names = {
        kind: [one.name for one in wanted if one.kind == kind and one.name]
        for kind in ("mute_word", "mute_author", "mute_event")
    }
    ids = (
        read_one(store, "read/events_mostly_by", authors=names["mute_author"]) if names["mute_author"] else []
    )
    for name in names["mute_event"]:
        with suppress(NotFoundError):
            ids.append(resolve_event(store, name)[0])
    return pl.any_horizontal(pl.col("id").is_in(ids), *map(has_word, names["mute_word"]))


def mute_changes(store: Store, record: Record, events: Sequence[str] | None = None) -> list[tuple[str, bool]]:
    """The rows for write/mutes that bring these events, or all, in line with the record."""
    hit = is_hit(store, list(mutes(record).values()))
    return read_events(store, events).filter(hit != pl.col("muted")).select("id", hit=hit).rows()


def drop_mutes_of_the_gone(store: Store) -> None:
    """The record must not keep the id of an author who has been deleted."""
    record = read_record(store)
    muted = {number: mute.name for number, mute in record.items() if mute.kind == "mute_author"}
    if muted:
        left = {row["author"] for row in store.read("explore/commands/names", ids=list(muted.values()))}
        gone = {number: Correction("undone") for number, name in muted.items() if name not in left}
        update_state(store, as_note(record | gone))
