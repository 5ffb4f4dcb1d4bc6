"""The account that a load gives of every row."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from graphevent.readers.report import SourceReport, Staged


@dataclass(frozen=True)
class Dissolved:
    """An event of replies that are now comments on `document`. Its id stands for that one's event."""

    event: str
    document: str
    # The name that it was given, and whether that document's event takes it.
    name: str | None
    passes_name: bool


@dataclass
class LoadSummary:
    """`rows` is the sum of the nine counts after it.

    A dry run does not look at the graph, so it counts every post as new, and replies as documents.
    """

    rows: int = 0
    # New to the graph.
    documents: int = 0
    comments: int = 0
    # In the graph already, with other content or with the same.
    updated: int = 0
    unchanged: int = 0
    # Given more than once in this input.
    repeated: int = 0
    not_posts: int = 0
    rejected: int = 0
    # Left out as not public.
    private: int = 0
    # Deletion notices, and the posts that they have withdrawn.
    deleted: int = 0

    # New documents that are replies to nothing loaded, and new comments whose document is not loaded.
    orphans: int = 0
    waiting: int = 0
    # Earlier orphans and waiting comments that this load attached to their document.
    attached: int = 0
    dissolved: list[Dissolved] = field(default_factory=list)
    # Earlier posts that this load's notices deleted, and those that they marked as private.
    removed: int = 0
    marked_private: int = 0
    # The inputs of interrupted loads, which are still only partly in the graph.
    partial_loads: list[str] = field(default_factory=list)

    # The file that lists each rejected row, with its place and the reason.
    rejects: str | None = None
    dry_run: bool = False
    sources: list[SourceReport] = field(default_factory=list)

    @classmethod
    def of(cls, staged: Staged, *, dry_run: bool) -> LoadSummary:
        posts = [report for report in staged.reports if report.format != "labels"]
        counts = ("rows", "documents", "comments", "repeated", "not_posts", "rejected", "private", "deleted")
        summary = cls(dry_run=dry_run, sources=staged.reports)
        for name in counts:
            setattr(summary, name, sum(getattr(report, name) for report in posts))
        return summary
