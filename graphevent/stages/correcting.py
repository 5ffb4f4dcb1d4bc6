"""Applying the edits in an exported table, all or none."""

import math
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

import polars as pl

from graphevent.counting import counted
from graphevent.errors import InputError, NotFoundError
from graphevent.formulas import restored
from graphevent.graph.connection import Store
from graphevent.graph.frames import read_frame, read_one
from graphevent.graph.readiness import require_events, resolve_event
from graphevent.progress import Progress
from graphevent.readers.edits import EDITED, MARK, id_keys, is_garbled, with_edits
from graphevent.readers.values import ids
from graphevent.readers.values.cells import shown
from graphevent.stages.corrections import checked_name
from graphevent.stages.moving import NewEvent, Target, move
from graphevent.stages.outcomes import Confirm
from graphevent.stages.regroup import finish_regroup

_HOMES = dict.fromkeys(("document", "now", "now_name"), pl.String)
_MOST_SHOWN = 20


class Event(NamedTuple):
    id: str
    name: str
    documents: int


# Today's event for an id, if there is one.
Find = Callable[[str], Event | None]


@dataclass
class Plan:
    moves: dict[str, Target] = field(default_factory=dict)
    names: dict[Target, str] = field(default_factory=dict)
    # The changes in words, and then what the user should know of the file.
    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Corrected:
    moved: int
    renamed: int
    # Those that got documents or a name.
    events: list[str]


def correct(store: Store, cells: pl.DataFrame, confirm: Confirm | None, progress: Progress) -> Corrected:
    """`cells` are those of `read_edited`."""
    finish_regroup(store)
    require_events(store)
    homes = partial(read_frame, store, "read/document_events", _HOMES, "ids")
    rows = identified(cells, homes, lambda: read_one(store, "read/all_document_ids"))
    wanted = plan(rows, cache(partial(_find, store)))
    for note in wanted.notes:
        progress.note(note)
    if not wanted.lines:
        return Corrected(0, 0, [])
    if confirm:
        confirm(_listed(wanted.lines))
    events = move(store, "correct", wanted.moves, wanted.names, progress)
    return Corrected(len(wanted.moves), len(wanted.names), sorted(set(events.values())))


def _find(store: Store, id: str) -> Event | None:
    with suppress(NotFoundError):
        return Event(*read_one(store, "read/event_words", ids=[resolve_event(store, id)[0]])[0][:3])
    return None


def _listed(lines: list[str]) -> str:
    more = [f"and {len(lines) - _MOST_SHOWN:,} more"] * (len(lines) > _MOST_SHOWN)
    return "\n".join(lines[:_MOST_SHOWN] + more)


def identified(
    cells: pl.DataFrame, homes: Callable[[list[str]], pl.DataFrame], every_id: Callable[[], list[str]]
) -> pl.DataFrame:
    """`with_edits`, and for rows that may be edited, their `document` and the event that it is in `now`."""
    cells = with_edits(cells)
    typed = ids.tidy(cells.select(restored(pl.col("id")))["id"])
    _refuse_mixed_rows(cells.with_columns(id=typed))
    is_unmarked = pl.col("mark").is_null()
    matters = (is_unmarked | EDITED) & ~pl.col("is_event")
    cells = cells.with_columns(document=pl.when(matters).then(typed))
    marked = cells.filter(matters & ~is_unmarked)
    if marked["key"].ne_missing(id_keys(marked["document"])).any():
        known = pl.Series(every_id(), dtype=pl.String)
        true_id = pl.col("key").replace_strict(id_keys(known), known, default=None, return_dtype=pl.String)
        cells = cells.with_columns(document=pl.when(is_unmarked).then("document").when(matters).then(true_id))
    found = homes(cells["document"].drop_nulls().unique().to_list()).with_columns(is_known=True)
    cells = cells.join(found, on="document", how="left", maintain_order="left").with_columns(
        was_event=pl.when(is_unmarked).then(pl.col("now").fill_null("")).otherwise("was_event"),
        was_name=pl.when(is_unmarked).then(pl.col("now_name").fill_null("")).otherwise("was_name"),
    )
    return with_edits(cells.drop("moved", "renamed", "garbled"))


def _refuse_mixed_rows(cells: pl.DataFrame) -> None:
    """A sort that left the marks where they were would make every row look edited."""
    for place in cells.filter(pl.col("mark").is_not_null(), pl.col("was_event").is_null())["place"]:
        raise InputError(f"{place}: the cell {MARK} was changed. Restore it, or export again.")
    keys = id_keys(cells["id"])
    strays = cells.filter(keys != pl.col("key"), keys.is_in(cells["key"].implode()))
    own_ids = dict(zip(keys, cells["id"], strict=True)) if strays.height else {}
    for place, id, key in strays.select("place", "id", "key").iter_rows():
        # A spreadsheet can also turn 007 into 7, which is another row's id; but then no row has 007.
        if key in own_ids and not _is_same_number(id, own_ids[key]):
            raise InputError(
                f"{place}: the cell {MARK} is another row's, as after sorting only some columns. "
                "Nothing was changed. Undo that sort, or export again."
            )


def _is_same_number(one: str, other: str) -> bool:
    return one.isdecimal() and other.isdecimal() and math.isclose(float(one), float(other), rel_tol=1e-14)


def plan(rows: pl.DataFrame, find: Find) -> Plan:
    """What the edits in `identified` rows ask for, less what is so already. Raises for all faults at once."""
    owners = dict(rows.select("was_name", "was_event").drop_nulls().unique().iter_rows())
    is_whole = pl.col("renamed").all().over("was_event", "is_event")
    edited = rows.with_columns(restored(pl.col("name")), is_whole=is_whole).filter(EDITED)
    wanted, faults, homes = Plan(), [], {}
    for row in edited.iter_rows(named=True):
        try:
            _add(wanted, row, find, owners)
            homes[row["document"]] = row["now"]
        except InputError as error:
            faults.append(f"{row['place']}: {error}")
    if faults:
        raise InputError(f"Nothing was changed, because of {counted(len(faults), 'row')}:\n{_listed(faults)}")
    _drop_what_is_done(wanted, homes, find)
    wanted.lines = _in_words(wanted, homes, find)
    if garbled := rows.filter("garbled")["was_name"].n_unique():
        wanted.notes.append(
            f"Taken for the spreadsheet's doing, and ignored: {counted(garbled, 'altered name')}."
        )
    if wanted.lines and edited["mark"].has_nulls():
        wanted.notes.append(
            f"Rows with no {MARK} are compared with today's events, so this also reverses any change to them "
            "since the file was made."
        )
    return wanted


def _add(wanted: Plan, row: dict[str, Any], find: Find, owners: dict[str, str]) -> None:
    if not (row["is_event"] or row["now"]):
        raise InputError(_why_lost(row))
    target = _target(row["event"] if row["moved"] else row["was_event"], find)
    if row["moved"] and wanted.moves.setdefault(row["document"], target) != target:
        raise InputError("another row moves the same document elsewhere.")
    name = row["name"]
    if not row["renamed"]:
        return
    # A name that was copied along with an id renames nothing.
    if row["moved"] and (
        not name or name in owners or is_garbled(name, _name_at_export(row["event"], owners))
    ):
        return
    if name and name in owners and not (row["is_whole"] or row["moved"]):
        raise InputError(
            f"{shown(name)} is the name of {owners[name]}. To move it there, change event_id too."
        )
    if (other := wanted.names.setdefault(target, checked_name(name))) != checked_name(name):
        raise InputError(f"this names the event {shown(name)}, and an earlier row {shown(other)}. Keep one.")


def _name_at_export(event: str, owners: dict[str, str]) -> str:
    return next((name for name, owner in owners.items() if owner == event), "")


def _why_lost(row: dict[str, Any]) -> str:
    if row["is_known"]:
        return "this document is in no event yet. Run `graphevent cluster`, then `merge`."
    if row["mark"]:
        return f"the document {shown(row['id'])} is not in this workspace any more. Delete the row."
    if re.search(f"{ids.DAMAGED}|{ids.ROUNDED}", row["id"] or ""):
        return f"the id {shown(row['id'])} has lost digits. Export as .xlsx, which keeps them."
    return f"there is no document {shown(row['id'])}. A pseudonymised export cannot be read back."


def _target(cell: str, find: Find) -> Target:
    if label := re.fullmatch(r"new(?![a-z])[\s_-]*(.*)", cell):
        return NewEvent(label[1])
    if event := cell and find(cell):
        return event.id
    if re.fullmatch(r"e[0-9a-f]*[0-9]", cell):
        raise InputError(f"there is no event {cell}. Dragging a cell counts its last digits up, so paste it.")
    raise InputError(f"there is no event {shown(cell)}. Write an event's id, or new, new 2, new 3 and so on.")


def _drop_what_is_done(wanted: Plan, homes: dict[str, str], find: Find) -> None:
    """So that the same file can be applied again, also with more edits."""
    pairs = Counter((target, homes[document]) for document, target in wanted.moves.items())
    sizes = Counter(wanted.moves.values())
    made: dict[Target, Target] = {
        target: home
        for (target, home), count in pairs.items()
        if isinstance(target, NewEvent) and count == sizes[target] == _known(find, home).documents
    }
    moves = ((document, made.get(target, target)) for document, target in wanted.moves.items())
    wanted.moves = {document: target for document, target in moves if target != homes[document]}
    names = ((made.get(target, target), name) for target, name in wanted.names.items())
    wanted.names = {
        target: name
        for target, name in names
        if isinstance(target, NewEvent) or name != _known(find, target).name
    }


def _known(find: Find, id: str) -> Event:
    event = find(id)
    assert event
    return event


def _in_words(wanted: Plan, homes: dict[str, str], find: Find) -> list[str]:
    def called(target: Target) -> str:
        if isinstance(target, NewEvent):
            return "a new event" + f" ({target.label})" * bool(target.label)
        return f"{target} {shown(_known(find, target).name)}"

    pairs = Counter((homes[document], target) for document, target in wanted.moves.items())
    return [
        f"Move {counted(count, 'document')} from {called(home)} to {called(target)}."
        for (home, target), count in pairs.items()
    ] + [
        f"Give {called(target)} " + (f"the name {shown(name)}." if name else "its computed name.")
        for target, name in wanted.names.items()
    ]
