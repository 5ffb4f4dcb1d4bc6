"""What staging hands back: the validated pieces, and an account of every input row."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class SourceReport:
    """One file or frame. `rows` is the sum of the seven counts after it; a page of posts counts each post."""

    source: str
    # One of FORMAT_NAMES, "frame", "labels", or "skipped" for a file in a folder that holds no posts.
    format: str
    # Our field -> the column that it was read from. Empty for a platform's own format.
    understood: dict[str, str] = field(default_factory=dict)
    # Plain sentences on what was assumed or left out, to be shown to the user.
    notes: list[str] = field(default_factory=list)
    rows: int = 0
    # Replies count here: only the graph can tell whether their thread's root is known.
    documents: int = 0
    comments: int = 0
    repeated: int = 0
    not_posts: int = 0
    rejected: int = 0
    # Left out as not public, direct messages included.
    private: int = 0
    # Deletion notices, and the posts of this source that a notice in the same load removed.
    deleted: int = 0
    # A checksum of its rows' ids or texts, by which the same input is known under any name.
    checksum: int = field(default=0, compare=False, repr=False)
    # It is about some lines of a longer file or pipe.
    is_partial: bool = field(default=False, compare=False, repr=False)


@dataclass(frozen=True)
class Staged:
    # Parquet pieces in the schemas of graphevent.tables. None is empty, and ids are unique across a list.
    documents: list[Path]
    comments: list[Path]
    reports: list[SourceReport]
    # A CSV file (source, place, reason, content) inside the staging folder, if any row was rejected.
    rejects: Path | None
    # Parquet pieces in tables.NOTICES. No post that one of them names is in the pieces above.
    notices: list[Path] = field(default_factory=list)
    # Every file that was read, resolved: an archive stands for its members.
    files: list[Path] = field(default_factory=list)
