"""One batch of a feed -> the graph. Where `load` would refuse it all, only the bad lines are left out."""

import csv
import re
import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from itertools import groupby
from pathlib import Path

import polars as pl

from graphevent.errors import InputError
from graphevent.graph.connection import Store
from graphevent.graph.inputs import COUNTS, add_watched_counts
from graphevent.graph.server.folder import create_workspace, private_folder
from graphevent.progress import SILENT
from graphevent.readers import ReadOptions, Staged, stage
from graphevent.readers.downloads import holds_messages
from graphevent.readers.following.lines import says_nothing
from graphevent.readers.following.parts import Feed, Lines, Part
from graphevent.readers.ledger import REJECT_COLUMNS, reject_row
from graphevent.readers.numbering import ROW_NUMBER
from graphevent.readers.source import NoPostsError
from graphevent.readers.survey import DateOrderError
from graphevent.scratch import scratch_folder
from graphevent.stages.load import load
from graphevent.stages.load_matching import ClashError
from graphevent.stages.load_summary import LoadSummary
from graphevent.stages.outcomes import Watched

# A source of which nothing could be read in so many tries has a fault of its own, not of some lines.
_TRIES = 24
_MAY_BE_PRIVATE = re.compile(r"(?i)privat|privacy|public|visib|direct|protected|audience|\bt4[_\"]|Peer")


class BatchLoader:
    def __init__(
        self, feed: Feed, options: ReadOptions, workspace: Path, note: Callable[[str], None]
    ) -> None:
        self._feed, self._options, self._workspace, self._note = feed, options, workspace, note
        # Whether the last batch may have been cut short after its rejects were written.
        self._may_repeat = True
        self._begin()

    def _begin(self) -> None:
        self._counts, self._of_lines = Watched(), [0] * len(COUNTS)
        self._rejects: list[list[str]] = []

    def load(self, store: Store, parts: list[Part]) -> Watched:
        """Run under the writer lock. When it returns, each part is acknowledged or refused."""
        self._begin()
        may_repeat, self._may_repeat = self._may_repeat, True
        refused: list[tuple[Part, InputError]] = []
        wanted = [part for part in parts if not (isinstance(part, Lines) and says_nothing(part))]
        for _, alike in groupby(wanted, key=lambda part: part.after.learned.prefix):
            refused += self._load_parts(store, list(alike))
        if self._rejects:
            self._counts.rejects = str(_append_rejects(self._workspace, self._rejects, may_repeat))
        self._counts.rejected = len(self._rejects)
        names = {part.name for part, _ in refused}
        if stored := [part for part in parts if part.name not in names]:
            self._feed.acknowledge(store, stored)
        self._may_repeat = False
        if any(self._of_lines):
            add_watched_counts(store, self._of_lines)
        for part, error in refused:
            self._feed.refuse(part, error)
        return self._counts

    def _load_parts(self, store: Store, parts: list[Part]) -> list[tuple[Part, InputError]]:
        """Returns those that are refused."""
        try:
            self._load(store, parts)
        except InputError as error:
            if len(parts) > 1:
                middle = len(parts) // 2
                return self._load_parts(store, parts[:middle]) + self._load_parts(store, parts[middle:])
            if fault := self._load_good_lines(store, parts[0], error):
                return [(parts[0], fault)]
        return []

    def _load_good_lines(self, store: Store, part: Part, error: InputError) -> InputError | None:
        """Find the bad lines by halving. Returns the error, if it is not some lines' fault."""
        learned = part.after.learned
        if not isinstance(part, Lines) or isinstance(error, DateOrderError):
            return error
        if isinstance(error, NoPostsError) and not learned.format:
            return error
        failed, bad, tries = [(part, error)], [], 0
        while failed and (learned.format or tries < _TRIES):
            lines, reason = failed.pop(0)
            if len(lines.records) == 1:
                bad.append(_rejected(lines, reason))
                continue
            for half in lines.halves():
                tries += 1
                try:
                    if not says_nothing(half):
                        self._load(store, [half])
                except InputError as again:
                    failed.append((half, again))
        if not learned.format:
            return error
        self._rejects += bad
        self._counts.rows += len(bad)
        self._of_lines[COUNTS.index("rows")] += len(bad)
        self._of_lines[COUNTS.index("rejected")] += len(bad)
        return None

    def _load(self, store: Store, parts: list[Part]) -> None:
        """Raises InputError before anything is written."""
        learned = parts[0].after.learned
        options = replace(self._options, prefix=self._options.prefix + learned.prefix)
        pieces = [(part, part.source()) for part in parts if isinstance(part, Lines)]
        files = [part for part in parts if not isinstance(part, Lines)]
        with scratch_folder() as folder:
            staged = stage([*(source for _, source in pieces), *files], folder, options)
            new = [part for part, _ in pieces if not part.after.learned.format]
            _refuse_if_all_bad(staged, {part.name for part in new})
            staged.files.extend(part.path for part in new if part.path)
            rejects = _read_rejects(staged.rejects)
            while True:
                summary = LoadSummary.of(staged, dry_run=False)
                try:
                    load(store, staged, folder, options, summary, SILENT)
                    break
                except ClashError as clash:
                    if len(parts) > 1:
                        raise
                    if _numbers_its_rows(parts[0], clash, staged, options.prefix):
                        self._keep_apart(parts[0])
                        return self._load(store, parts)
                    staged, clashing = _without(staged, clash, parts[0].name)
                    if not clashing:
                        raise
                    rejects += clashing
        for part, source in pieces:
            part.after.learned.format = source.format
            if source.encoding and not source.encoding.lower().startswith("utf"):
                part.after.learned.encoding = source.encoding
        self._rejects += rejects
        self._count(summary)
        return None

    def _keep_apart(self, part: Part) -> None:
        assert part.path
        with part.path.open("rb") as file:
            mark = zlib.crc32(b"".join(file.read(4096).split(b"\n", 2)[:2])) % 16**4
        prefix = part.after.learned.prefix = re.sub(r"\W", "-", part.path.stem)[:16] + f"-{mark:04x}:"
        self._note(
            f"{part.name} gives the numbers of earlier posts to others, so its ids start with {prefix}"
        )

    def _count(self, summary: LoadSummary) -> None:
        for name in ("rows", "documents", "comments", "updated", "unchanged", "private", "removed"):
            setattr(self._counts, name, getattr(self._counts, name) + getattr(summary, name))
        for report in summary.sources:
            if report.is_partial:
                self._of_lines = [
                    n + getattr(report, name) for n, name in zip(self._of_lines, COUNTS, strict=True)
                ]
            read_as = [f"read as {report.format}."] * (report.format != "skipped")
            for note in (*read_as, *report.notes):
                # Rejects are counted with each batch.
                if " rejected, first " not in note:
                    self._note(f"{report.source}: {note}")


def _refuse_if_all_bad(staged: Staged, names: set[str]) -> None:
    """A source that begins so more likely needs an option than has bad lines."""
    for report in staged.reports:
        if report.source in names and 0 < report.rejected == report.rows - report.not_posts:
            fix = "Correct it, or check --map and --format."
            raise NoPostsError(report.source, f"has no usable row: {report.notes[-1]} {fix}")


def _numbers_its_rows(part: Part, clash: ClashError, staged: Staged, prefix: str) -> bool:
    """Whether a new file counts its rows from 1, as an earlier one did."""
    learned = part.after.learned
    if not part.path or learned.format or learned.prefix or clash.noun != "document":
        return False
    is_most = 2 * len(clash.ids) > clash.known and len(clash.ids) >= min(2, staged.reports[0].documents)
    return is_most and all(re.match(ROW_NUMBER, id.removeprefix(prefix)) for id in clash.ids)


def _without(staged: Staged, clash: ClashError, name: str) -> tuple[Staged, list[list[str]]]:
    """The staged rows but for those that clash, and these as rejects."""
    rejects, is_clashing = [], pl.col("id").is_in(clash.ids)
    reason = f"its id is already in use with another {clash.field}"
    # A reply is staged as a document, and may clash as a comment.
    for path in staged.documents + (staged.comments if clash.noun == "comment" else []):
        rows = pl.read_parquet(path.read_bytes())
        shown = pl.when("private").then(pl.lit(""))
        bad = rows.filter(is_clashing).select(shown.otherwise(pl.struct(pl.all()).struct.json_encode()))
        rejects += [reject_row(name, "by id", reason, content) for content in bad.to_series()]
        path.unlink()
        if rows.height > bad.height:
            rows.filter(~is_clashing).write_parquet(path)
    documents, comments = (
        [path for path in paths if path.exists()] for paths in (staged.documents, staged.comments)
    )
    return replace(staged, documents=documents, comments=comments), rejects


def _rejected(line: Lines, error: InputError) -> list[str]:
    source = line.source()
    header_and_line = b"".join(source.parts(b"\n")).decode("utf-8", "replace")
    reason = error.reason if isinstance(error, NoPostsError) else str(error)
    content = header_and_line.partition("\n")[2] if line.after.layout.header else header_and_line
    if _MAY_BE_PRIVATE.search(header_and_line) or holds_messages(source):
        reason, content = "it cannot be used; it may be private, so it is not shown", ""
    return reject_row(line.name, f"line {line.first}", reason, content.rstrip("\n"))


def _read_rejects(path: Path | None) -> list[list[str]]:
    if not path or not path.exists():
        return []
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        return list(csv.reader(file))[1:]


def _append_rejects(workspace: Path, rows: Iterable[list[str]], may_repeat: bool) -> Path:
    """One file a day, since a file a batch would be thousands."""
    create_workspace(workspace)
    folder = private_folder(workspace / "rejects")
    path = folder / f"watch-{date.today()}.csv"
    if may_repeat:
        written = {tuple(row) for row in _read_rejects(max(folder.glob("watch-*.csv"), default=None))}
        rows = [row for row in rows if tuple(row) not in written]
    with path.open("a", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows([*([] if file.tell() else [REJECT_COLUMNS]), *rows])
    return path
