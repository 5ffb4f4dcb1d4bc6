"""Files for other people: exports, reports and figures, with no private posts and perhaps no names."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from graphevent.errors import InputError
from graphevent.explore.listing import When
from graphevent.explore.lookup import checked_limit, find_events
from graphevent.explore.zones import zone_name
from graphevent.progress import SILENT, Progress
from graphevent.report.outcome import DEFAULT_EVENTS, Reported
from graphevent.workspace.session import Session

if TYPE_CHECKING:
    import polars as pl

    from graphevent.explore.export import Exported, Request
    from graphevent.explore.pseudonyms import Pseudonyms

File = str | os.PathLike[str]

_LABELS_ON_A_PAGE = 20
_MOST_EVENTS = 20_000  # more never fit in a report


@dataclass(frozen=True)
class Sharing:
    pseudonymise: bool = False
    # Public names, which stay in pseudonymised text.
    keep: Sequence[str] = ()
    include_private: bool = False


def export(
    session: Session, file: File, request: Request, only: list[str] | None, keep: Sequence[str]
) -> Exported:
    from graphevent.explore.export import export
    from graphevent.explore.targets import output_path

    request.check(Path(file))
    path = output_path(session.store, file)
    if only is not None:
        with session.reading() as store:
            only = find_events(store, only)
    names = _pseudonyms(session, request.pseudonymise, keep)
    written = export(session.reading_levels(), path, request, only, names, session.progress)
    _suggest_keeping(session, names)
    return written


def check_page(file: File) -> None:
    if Path(file).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{file} is not the name of a web page. End it in .html.")


def report(
    session: Session,
    file: File,
    title: str | None = None,
    limit: int = DEFAULT_EVENTS,
    timezone: str = "UTC",
    digest: bool = False,
    since: When | None = None,
    sharing: Sharing = Sharing(),
    progress: Progress = SILENT,
) -> Reported:
    from graphevent.explore.targets import output_path

    check_page(file)
    limit = min(checked_limit(limit), _MOST_EVENTS)
    zone, path = zone_name(timezone), output_path(session.store, file)
    with session.reading_levels() as store:
        from graphevent.explore.public import NOTHING, withhold_private
        from graphevent.report.contents import read_contents, read_digest

        withheld = NOTHING if sharing.include_private else withhold_private(store, None, progress)
        news = read_digest(store, since, withheld) if digest or since is not None else None
        contents = read_contents(store, limit, progress, withheld, news)
    if names := _pseudonyms(session, sharing.pseudonymise, sharing.keep):
        from graphevent.report.pseudonyms import pseudonymised

        contents = pseudonymised(contents, names)
        _suggest_keeping(session, names)
    with progress.step("Writing the page"):
        from graphevent.report.writing import write_report

        written = write_report(contents, path, title, timezone=zone)
    return replace(written, private_documents=withheld.documents, private_comments=withheld.comments)


def draw_figure(
    session: Session, id: str, limit: int | None, file: File, timezone: str, sharing: Sharing
) -> pl.DataFrame:
    """Returns the developments that it shows."""
    if Path(file).suffix.lower() != ".svg":
        raise InputError(f"{file} is not the name of an SVG figure. End it in .svg.")
    from graphevent.explore.levels import public_timeline, read_volume
    from graphevent.explore.targets import output_path, writing_to
    from graphevent.report.figure import bar_minutes, draw_timeline

    limit = _LABELS_ON_A_PAGE if limit is None else limit
    zone, path = ZoneInfo(zone_name(timezone)), output_path(session.store, file)
    names = _pseudonyms(session, sharing.pseudonymise, sharing.keep)
    with session.reading_levels() as store:
        subject, rows = public_timeline(store, id, limit, sharing.include_private, session.progress)
        minutes = bar_minutes(subject["start"], subject["end"])
        volume = read_volume(store, subject, minutes, sharing.include_private)
    if names:
        subject["name"], rows = names.for_field("name")(subject["name"]), names.table(rows)
        _suggest_keeping(session, names)
    with writing_to(path) as partial:
        partial.write_bytes(draw_timeline(subject, rows.to_dicts(), volume, minutes, zone))
    return rows


def _pseudonyms(session: Session, wanted: bool, keep: Sequence[str]) -> Pseudonyms | None:
    if not wanted:
        if any(keep):
            raise InputError("--keep spares a word from --pseudonymise. Add that, or drop --keep.")
        return None
    from graphevent.explore.pseudonyms import make_key, read_key, read_pseudonyms

    with session.reading() as store:
        has_key = read_key(store)
    if not has_key:
        with session.writing("export") as store:
            make_key(store)
    with session.progress.step("Reading names"):
        return read_pseudonyms(session.store, keep)


def _suggest_keeping(session: Session, names: Pseudonyms | None) -> None:
    if names and (advice := names.advice()):
        session.progress.note(advice)
