"""Reads each input with its format, and gathers the cleaned rows of a whole load."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from graphevent.errors import InputError
from graphevent.readers.cleaning import Cleaner
from graphevent.readers.containers import tables
from graphevent.readers.containers.table import Table
from graphevent.readers.downloads import MESSAGES, holds_messages, unread_parts
from graphevent.readers.formats import table as any_table
from graphevent.readers.formats.shape import Format
from graphevent.readers.labels import Labels, is_label_table
from graphevent.readers.ledger import Ledger
from graphevent.readers.numbering import has_row_numbers, kept_apart
from graphevent.readers.options import ReadOptions
from graphevent.readers.recognition import PLATFORM_FORMATS, platform_format
from graphevent.readers.report import SourceReport
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source
from graphevent.readers.spool import Spool
from graphevent.readers.survey import Habits

# More files of one kind than this in a folder are read and reported as one: exports hold a file a photo.
_MANY_FILES = 30


class Reading:
    def __init__(self, options: ReadOptions, ledger: Ledger, scratch: Path) -> None:
        self._options, self._ledger, self._scratch = options, ledger, scratch
        self.documents, self.comments, self.labels = Spool(scratch), Spool(scratch), Labels(scratch)
        self.notices, self.identities = Spool(scratch), Spool(scratch)
        self.reports: list[SourceReport] = []
        self.rounded_origins: set[int] = set()
        # Origin -> path within its folder, for tables that the user did not name one by one.
        self._found_tables: dict[int, str] = {}
        # Files that hold no posts. Some turn out to be labels.
        self._set_aside: list[tuple[Source, NoPostsError]] = []
        self._skipped: dict[tuple[str, str], list[str]] = defaultdict(list)

    def files(self, sources: Sequence[Source], *, as_comments: bool) -> None:
        groups: dict[tuple[str | None, str], list[Source]] = defaultdict(list)
        unread = unread_parts(sources)
        for source in sources:
            try:
                if source in unread and not (source.name.endswith(".csv") and holds_messages(source)):
                    self._skipped[str(source.found_in), unread[source]].append(source.name)
                    source.count_up_to(source.size)
                    continue
                name = self._format_of(source, as_comments)
                groups[source.found_in, name].append(source)
                source.format = name
            except NoPostsError as error:
                self._set_aside.append((source, error))
            source.forget_head()
        for (found_in, name), group in groups.items():
            format = MESSAGES if name == MESSAGES.name else PLATFORM_FORMATS.get(name)
            if format is None:
                for source in group:
                    self._table_file(source, name, as_comments)
            elif found_in and len(group) > _MANY_FILES:
                self._platform_files(group, format, f"{found_in} ({len(group):,} files)")
            else:
                for source in group:
                    self._platform_files([source], format, source.name)

    def _format_of(self, source: Source, as_comments: bool) -> str:
        forced = None if as_comments else self._options.format
        if forced and forced in PLATFORM_FORMATS and not source.found_in:
            return forced
        known = platform_format(source)
        if not known and holds_messages(source):
            return MESSAGES.name
        given = source.learned.format or (None if source.found_in else forced)
        name = known.name if known else given or tables.kind_of(source)
        if known and forced and forced not in PLATFORM_FORMATS:
            self._refuse_if_any_private(source, known)
        # In a folder the override is for data files only, so that a licence is not read as tweets.
        return forced if forced and name != "csv" else name

    def _refuse_if_any_private(self, source: Source, format: Format) -> None:
        with ExitStack() as stack:
            sink = Sink(SourceReport("", ""), Ledger(self._scratch / "trial.csv", stack), self._scratch)
            format.read(source, sink)
            sink.flush()
        if sink.report.private or sink.report.deleted:
            raise InputError(
                f"{source.name} holds private or deleted posts, which cannot be told from others in a table. "
                "Leave out --format."
            )

    def _platform_files(self, sources: Sequence[Source], format: Format, name: str) -> None:
        sink = self._sink(name, format.name, sources[0])
        sink.platform, sink.markup = format.platform, format.markup
        any_read = False
        for source in sources:
            try:
                format.read(source, sink)
                _account_for_end(source, sink)
                any_read = True
            except NoPostsError as error:
                self._set_aside.append((source, error))
            source.forget_head()
        if any_read:
            self._clean(sink)

    def _table_file(self, source: Source, kind: str, as_comments: bool) -> None:
        refusals, any_read = [], False
        try:
            for table in tables.open_tables(source, kind, self._options.mapping):
                try:
                    self.table(table, kind, as_comments=as_comments, source=source)
                    any_read = True
                except NoPostsError as error:
                    refusals.append((table.name, error))
        except NoPostsError as error:
            refusals.append((source.name, error))
        if any_read:
            self.reports.extend(_skipped(name, error.reason) for name, error in refusals)
        else:
            first = refusals[0][1] if refusals else NoPostsError(source.name, "is empty.")
            self._set_aside.append((source, first))
        source.forget_head()

    def table(self, table: Table, kind: str, *, as_comments: bool, source: Source | None = None) -> None:
        if self._options.watching and any_table.is_our_output(table):
            raise NoPostsError(table.name, "was written by graphevent. `graphevent load` can read an export.")
        sink = self._sink(table.name, kind, source)
        as_comments = as_comments or any_table.holds_comments(table, self._options.mapping)
        (any_table.read_comments if as_comments else any_table.read_documents)(table, sink, self._options)
        if source:
            _account_for_end(source, sink)
        self._clean(sink)
        if source and source.found_in:
            self._found_tables[sink.origin] = table.name.removeprefix(source.found_in).lstrip("/\\")

    def keep_tables_apart(self) -> None:
        # A comment or a label could not say which of the tables it means.
        references = (self.comments, "parent"), (self.labels.spool, "id")
        if len(self._found_tables) > 1 and not any(has_row_numbers(*one) for one in references):
            self.documents = kept_apart(self.documents, self._found_tables, self._ledger)

    def label_tables(self, found: Iterable[Table]) -> None:
        for table in found:
            self.labels.read(table, self._sink(table.name, "labels"), self.documents)

    def label_file(self, source: Source) -> None:
        self.label_tables(tables.open_tables(source, tables.kind_of(source), {}, header_optional=True))

    def settle_set_aside(self, *, find_labels: bool) -> None:
        """Use the label files among them, skip the rest of a folder, and refuse a file named on its own."""
        beside_sed = any(report.format == "sed" for report in self.reports)
        for source, error in self._set_aside:
            if self.documents.rows and find_labels and self._holds_labels(source, beside_sed=beside_sed):
                self.label_file(source)
            elif source.found_in:
                self._skipped[source.found_in, error.reason].append(source.name)
            elif self._holds_labels(source, beside_sed=True):
                raise InputError(f"{error} If it holds labels, pass it with --labels, with its documents.")
            else:
                raise error
            source.count_up_to(source.size)
            source.forget_head()
        for (found_in, reason), names in self._skipped.items():
            if len(names) > 3:
                names = [f"{found_in} ({len(names):,} files, such as {names[0].rpartition('/')[2]})"]
            self.reports.extend(_skipped(name, reason) for name in names)

    def _holds_labels(self, source: Source, *, beside_sed: bool) -> bool:
        try:
            found = tables.open_tables(source, tables.kind_of(source), {})
            return any(is_label_table(table, beside_sed=beside_sed) for table in found)
        except NoPostsError:
            return False

    def _sink(self, name: str, format: str, source: Source | None = None) -> Sink:
        report = SourceReport(name, format)
        sink = Sink(report, self._ledger, self._scratch, include_private=self._options.include_private)
        if source and source.lines_before is not None:
            report.is_partial, sink.learned, sink.lines_before = True, source.learned, source.lines_before
        return sink

    def _clean(self, sink: Sink) -> None:
        sink.flush()
        habits = Habits(sink, self._options)
        if habits.ids_look_rounded:
            self.rounded_origins.add(sink.origin)
        cleaner = Cleaner(sink, habits, self._options)
        for rows in sink.documents.drain():
            self.documents.add(cleaner.documents(rows))
        for rows in sink.comments.drain():
            self.comments.add(cleaner.comments(rows))
        for rows in sink.notices.drain():
            self.notices.add(cleaner.notices(rows))
        for rows in sink.identities.drain():
            self.identities.add(rows)
        cleaner.finish()
        self._ledger.refuse_if_mostly_bad(sink.report)
        self.reports.append(sink.report)


def _account_for_end(source: Source, sink: Sink) -> None:
    source.count_up_to(source.size)
    if source.encoding and not source.encoding.lower().startswith("utf"):
        sink.note(f"The text is read as {source.encoding}; --encoding names another encoding.")
    if source.cut_short:
        sink.note(f"{source.name} ends early, as an interrupted download does. The part before is read.")


def _skipped(name: str, reason: str) -> SourceReport:
    return SourceReport(name, "skipped", notes=[f"It {reason}"])
