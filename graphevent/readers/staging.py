"""One load from start to end: find the files, read them, settle repeated ids, label, and write the pieces."""

import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

import polars as pl

from graphevent.errors import InputError
from graphevent.progress import SILENT, Progress
from graphevent.readers import limits
from graphevent.readers.columns import check_mapping, simplified
from graphevent.readers.containers.frames import open_frame
from graphevent.readers.following.parts import WholeFile
from graphevent.readers.inputs import Inputs
from graphevent.readers.ledger import Ledger
from graphevent.readers.options import DATE_ORDERS, FORMAT_NAMES, Input, ReadOptions
from graphevent.readers.reading import Reading
from graphevent.readers.repeats import one_row_an_id
from graphevent.readers.report import SourceReport, Staged
from graphevent.readers.revisions import REFERENCES, Revisions
from graphevent.readers.source import Source, check_encoding
from graphevent.readers.spool import Spool
from graphevent.readers.values import zones
from graphevent.readers.values.cells import shown
from graphevent.tables import COMMENTS, DOCUMENTS, conform


def stage(
    sources: Sequence[Input],
    folder: Path,
    options: ReadOptions | None = None,
    progress: Progress = SILENT,
    on_rows: Callable[[pl.DataFrame], None] | None = None,
) -> Staged:
    """Validate all input into Parquet pieces under `folder`, or raise InputError.

    `on_rows` is given frames of `source`, `row` and `id`: the post that each usable row is, or else is on.
    They also have the row's `own_id`, `parent`, `author`, `handle` and `private`.
    """
    folder, options = Path(folder), options or ReadOptions()
    check_options(options)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)))
        ledger, inputs = Ledger(folder / "rejects.csv", stack), Inputs(stack, scratch)
        reading = Reading(options, ledger, scratch)
        _read(sources, options, inputs, reading, progress)
        _check_reports(reading.reports, options)
        if not options.watching:
            reading.keep_tables_apart()
        revisions = Revisions(reading.notices, reading.identities, include_private=options.include_private)
        documents = revisions.applied(reading.documents, ledger)
        comments, labels = revisions.applied(reading.comments, ledger), reading.labels
        if on_rows:
            source = pl.lit(pl.Series([origin.name for origin in ledger.origins])).gather("origin")
            for spool, post in ((documents, "id"), (comments, "parent")):
                for piece in spool:
                    facts = "row", "parent", "author", "handle", "private"
                    on_rows(piece.select(*facts, source=source, id=post, own_id="id"))
        written: dict[str, list[Path]] = {"documents": [], "comments": [], "notices": []}

        def write(table: str, rows: pl.DataFrame) -> None:
            if rows.height:
                written[table].append(folder / f"{table}-{len(written[table])}.parquet")
                with written[table][-1].open("wb") as file:
                    _prefixed(rows, options.prefix).write_parquet(file, compression="lz4", statistics=False)

        write("notices", revisions.notices)
        with progress.step("Checking ids", documents.rows + comments.rows, "rows") as advance:
            for table, spool, schema in ("documents", documents, DOCUMENTS), ("comments", comments, COMMENTS):
                given = labels.spool if spool is documents else Spool(scratch)
                count = max(spool.pieces_needed, given.pieces_needed)
                for rows, events in zip(spool.by_id(count), given.by_id(count), strict=True):
                    unique = one_row_an_id(rows, ledger, reading.rounded_origins, options.timezone)
                    if (unique := labels.apply(unique, events)).height:
                        ledger.count(unique, table)
                        write(table, conform(unique, schema))
                    advance(rows.height)
        for report in reading.reports:
            ledger.refuse_if_mostly_bad(report)
            report.notes += filter(None, [ledger.first_reject(report)])
        labels.finish(required=options.labels is not None)
        reports = [*reading.reports, *labels.reports]
        return Staged(**written, reports=reports, rejects=ledger.rejects, files=sorted(inputs.paths))


def check_options(options: ReadOptions) -> None:
    choices = ("format", options.format, FORMAT_NAMES), ("date-order", options.date_order, DATE_ORDERS)
    for option, value, allowed in choices:
        if value is not None and value not in allowed:
            raise InputError(f"--{option} {shown(value)} is not known. Use one of {', '.join(allowed)}.")
    if not options.prefix.isprintable() or len(options.prefix.encode()) > limits.PREFIX_BYTES:
        raise InputError(f"--prefix must be printable text of at most {limits.PREFIX_BYTES} bytes.")
    try:
        zones.to_utc(pl.Series([0]), "UTC" if options.timezone is None else options.timezone)
    except (pl.exceptions.PolarsError, ValueError):
        fix = "Use a name such as Europe/Paris, or an offset such as +02:00."
        raise InputError(f"--timezone {shown(options.timezone)} is not a time zone. {fix}") from None
    check_encoding(options.encoding)
    check_mapping(options.mapping)


def _read(sources: Input, options: ReadOptions, inputs: Inputs, reading: Reading, progress: Progress) -> None:
    def found(given: Input) -> tuple[list[Source], list[Input]]:
        given = given if isinstance(given, list | tuple) else [] if given is None else [given]
        files = [file for one in given if isinstance(one, str | os.PathLike) for file in inputs.files(one)]
        files += [
            file for one in given if isinstance(one, Source | WholeFile) for file in inputs.watched(one)
        ]
        return files, [one for one in given if not isinstance(one, str | os.PathLike | Source | WholeFile)]

    files, frames = found(sources)
    comment_files, comment_frames = found(options.comments)
    label_files, label_frames = found(options.labels)
    # A file that an option names is not also a part of the folder that it lies in.
    claimed = {file.path.resolve() for file in (*comment_files, *label_files) if file.path}
    if claimed:
        files = [one for one in files if not (one.found_in and one.path and one.path.resolve() in claimed)]
    everything = [*files, *comment_files, *label_files]
    with progress.step("Reading", sum(file.size for file in everything), "bytes") as advance:
        for file in everything:
            file.advance, file.encoding = advance, options.encoding or file.encoding
        for as_comments, some, some_frames in (False, files, frames), (True, comment_files, comment_frames):
            reading.files(some, as_comments=as_comments)
            for number, frame in enumerate(some_frames, 1):
                name = f"{'comments ' * as_comments}frame {number}"
                reading.table(open_frame(name, frame), "frame", as_comments=as_comments)
        reading.settle_set_aside(find_labels=options.labels is None)
        for file in label_files:
            reading.label_file(file)
        reading.label_tables(open_frame("labels frame", frame) for frame in label_frames)


def _check_reports(reports: list[SourceReport], options: ReadOptions) -> None:
    if not reports:
        raise InputError("There is nothing to load. Name a file or a folder.")
    if not any(report.rows for report in reports):
        if options.watching:
            return
        said = ((one.source, one.notes[0] if one.format == "skipped" else None) for one in reports)
        reasons = [f"{source}: {note}" if note else f"{source} has no rows." for source, note in said]
        raise InputError(f"There are no posts to load. {' '.join(reasons[:3])}")
    used = {simplified(column) for report in reports for column in report.understood.values()}
    for field, column in options.mapping.items():
        if column and simplified(column) not in used:
            report = next(report for report in reports if report.rows)
            where = f"{report.source} ({report.format})"
            as_table = "To read it as a table, add --format json or csv."
            fix = "Check its spelling." if report.understood else as_table
            message = f"--map {field}: there is no column {shown(column)} in {where}. {fix}"
            if not options.watching:
                raise InputError(message)
            report.notes.append(message)


def _prefixed(rows: pl.DataFrame, prefix: str) -> pl.DataFrame:
    """A notice about a whole account has the account as its id, and accounts take no prefix."""
    is_account = pl.col("kind").str.ends_with("_author") if "kind" in rows else pl.lit(False)
    start = pl.when(is_account).then(pl.lit("")).otherwise(pl.lit(prefix))
    return rows.with_columns((start + pl.col(one)).alias(one) for one in REFERENCES if prefix and one in rows)
