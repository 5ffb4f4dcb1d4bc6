"""One load from start to end: find the files, read them, settle repeated ids, label, and write the pieces."""

import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import polars as pl

from graphevent.errors import InputError
from graphevent.progress import Progress
from graphevent.readers import limits
from graphevent.readers.columns import check_mapping, simplified
from graphevent.readers.containers.frames import open_frame
from graphevent.readers.inputs import Inputs
from graphevent.readers.ledger import Ledger
from graphevent.readers.options import DATE_ORDERS, FORMAT_NAMES, Input, ReadOptions
from graphevent.readers.reading import Reading
from graphevent.readers.repeats import one_row_an_id
from graphevent.readers.report import SourceReport, Staged
from graphevent.readers.revisions import REFERENCES, Revisions
from graphevent.readers.source import Source, check_encoding
from graphevent.readers.values.cells import shown
from graphevent.readers.values.times import check_zone
from graphevent.tables import COMMENTS, DOCUMENTS, conform


def stage_all(
    sources: Sequence[Input],
    folder: Path,
    options: ReadOptions,
    progress: Progress,
    on_rows: Callable[[pl.DataFrame], None] | None,
) -> Staged:
    _check(options)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)))
        ledger = Ledger(folder / "rejects.csv", stack)
        reading = Reading(options, ledger, scratch)
        inputs = Inputs(stack, scratch)
        _read(_as_list(sources), options, inputs, reading, progress)
        _refuse_if_empty(reading.reports)
        _refuse_unused_mapping(options, reading.reports)
        reading.keep_tables_apart()
        revisions = Revisions(reading.notices, reading.identities, include_private=options.include_private)
        documents = revisions.applied(reading.documents, ledger, scratch)
        comments, labels = revisions.applied(reading.comments, ledger, scratch), reading.labels
        if on_rows:
            source = pl.lit(pl.Series([origin.name for origin in ledger.origins])).gather("origin")
            for spool, post in ((documents, "id"), (comments, "parent")):
                for piece in spool:
                    on_rows(piece.select("row", source=source, id=post))
        pieces = _Pieces(folder, options.prefix, ledger)
        pieces.write("notices", revisions.notices)
        rounded = reading.rounded_origins
        merged = partial(one_row_an_id, ledger=ledger, rounded=rounded, timezone=options.timezone)
        with progress.step("Checking ids", documents.rows + comments.rows, "rows") as advance:
            count = max(documents.pieces_needed, labels.spool.pieces_needed)
            for rows, given in zip(documents.by_id(count), labels.spool.by_id(count), strict=True):
                unique = None if rows is None else merged(rows)
                pieces.write("documents", labels.apply(unique, given))
                advance(0 if rows is None else rows.height)
            for rows in comments.by_id(comments.pieces_needed):
                if rows is not None:
                    pieces.write("comments", merged(rows))
                    advance(rows.height)
        for report in reading.reports:
            ledger.refuse_if_mostly_bad(report)
            ledger.note_first_reject(report)
        labels.finish(required=options.labels is not None)
        written, reports = pieces.paths, [*reading.reports, *labels.reports]
        return Staged(**written, reports=reports, rejects=ledger.rejects, files=sorted(inputs.paths))


def _check(options: ReadOptions) -> None:
    for option, value, allowed in (
        ("format", options.format, FORMAT_NAMES),
        ("date-order", options.date_order, DATE_ORDERS),
    ):
        if value is not None and value not in allowed:
            raise InputError(f"--{option} {shown(value)} is not known. Use one of {', '.join(allowed)}.")
    if not options.prefix.isprintable() or len(options.prefix.encode()) > limits.PREFIX_BYTES:
        raise InputError(f"--prefix must be printable text of at most {limits.PREFIX_BYTES} bytes.")
    if options.timezone is not None:
        check_zone(options.timezone)
    check_encoding(options.encoding)
    check_mapping(options.mapping)


def _as_list(inputs: Sequence[Input] | Input) -> list[Input]:
    return list(inputs) if isinstance(inputs, list | tuple) else [inputs]


def _read(
    sources: list[Input], options: ReadOptions, inputs: Inputs, reading: Reading, progress: Progress
) -> None:
    def found(given: list[Input]) -> tuple[list[Source], list[Input]]:
        paths = [one for one in given if isinstance(one, str | os.PathLike)]
        frames = [one for one in given if not isinstance(one, str | os.PathLike)]
        return [file for path in paths for file in inputs.files(path)], frames

    files, frames = found(sources)
    comment_files, comment_frames = found(_as_list(options.comments))
    label_files, label_frames = found([] if options.labels is None else [options.labels])
    # A file that an option names is not also a part of the folder that it lies in.
    claimed = {file.path.resolve() for file in (*comment_files, *label_files) if file.path}
    if claimed:
        files = [one for one in files if not (one.found_in and one.path and one.path.resolve() in claimed)]
    everything = [*files, *comment_files, *label_files]
    with progress.step("Reading", sum(file.size for file in everything), "bytes") as advance:
        for file in everything:
            file.advance, file.encoding = advance, options.encoding
        kinds = (False, files, frames), (True, comment_files, comment_frames)
        for as_comments, some_files, some_frames in kinds:
            reading.files(some_files, as_comments=as_comments)
            for number, frame in enumerate(some_frames, 1):
                name = f"{'comments ' * as_comments}frame {number}"
                reading.table(open_frame(name, frame), "frame", as_comments=as_comments)
        reading.settle_set_aside(find_labels=options.labels is None)
        for file in label_files:
            reading.label_file(file)
        reading.label_tables(open_frame("labels frame", frame) for frame in label_frames)


def _refuse_if_empty(reports: list[SourceReport]) -> None:
    if not reports:
        raise InputError("There is nothing to load. Name a file or a folder.")
    if not any(report.rows for report in reports):
        said = ((one.source, one.notes[0] if one.format == "skipped" else None) for one in reports)
        reasons = [f"{source}: {note}" if note else f"{source} has no rows." for source, note in said]
        raise InputError(f"There are no posts to load. {' '.join(reasons[:3])}")


def _refuse_unused_mapping(options: ReadOptions, reports: list[SourceReport]) -> None:
    used = {simplified(column) for report in reports for column in report.understood.values()}
    for field, column in options.mapping.items():
        if column and simplified(column) not in used:
            report = next(report for report in reports if report.rows)
            where = f"{report.source} ({report.format})"
            as_table = "To read it as a table, add --format json or csv."
            fix = "Check its spelling." if report.understood else as_table
            raise InputError(f"--map {field}: there is no column {shown(column)} in {where}. {fix}")


class _Pieces:
    def __init__(self, folder: Path, prefix: str, ledger: Ledger) -> None:
        self._folder, self._prefix, self._ledger = folder, prefix, ledger
        self.paths: dict[str, list[Path]] = {"documents": [], "comments": [], "notices": []}

    def write(self, table: str, rows: pl.DataFrame | None) -> None:
        if rows is None or rows.is_empty():
            return
        start = pl.lit(self._prefix)
        if table == "notices":
            start = pl.when(pl.col("kind").str.ends_with("_author")).then(pl.lit("")).otherwise(start)
        else:
            self._ledger.count(rows, table)
            rows = conform(rows, DOCUMENTS if table == "documents" else COMMENTS)
        if self._prefix:
            references = (name for name in REFERENCES if name in rows.columns)
            rows = rows.with_columns((start + pl.col(name)).alias(name) for name in references)
        self.paths[table].append(self._folder / f"{table}-{len(self.paths[table])}.parquet")
        with self.paths[table][-1].open("wb") as file:
            rows.write_parquet(file, compression="lz4", statistics=False)
