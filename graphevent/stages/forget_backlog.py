"""Removing forgotten people and posts from what `watch -` has read and not yet stored.

A pipe cannot be read again, so other people's lines must stay. A line is therefore judged by the posts that
it is read as, and only one that gives no post is searched as a rejected row is.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from filelock import Timeout

from graphevent.errors import InputError
from graphevent.graph.needles import Needles
from graphevent.graph.rejects import hold_needles
from graphevent.readers import ReadOptions, stage
from graphevent.readers.following.backlog import BACKLOGS, Backlog
from graphevent.readers.following.lines import says_nothing
from graphevent.readers.following.parts import Lines
from graphevent.scratch import scratch_folder
from graphevent.sparse import offsets_of


@dataclass(frozen=True)
class Sought:
    people: Sequence[str]  # ids and handles, perhaps after a platform or an @
    posts: Sequence[str]
    needles: Needles
    private: bool = False


def is_in_backlog(workspace: Path, name: str) -> bool:
    sought = Sought([name], [name], Needles([name]))
    return any(
        _found(lines, backlog.options(), sought).any()
        for backlog in _backlogs(workspace)
        for lines in backlog.waiting()
    )


def forget_in_backlog(workspace: Path, sought: Sought) -> int:
    """Call it under the writer lock. Returns the number of records that went."""
    count = 0
    for backlog in _backlogs(workspace):
        # A watch that has just stored its last line removes the folder.
        with suppress(FileNotFoundError):
            end, layout = backlog.position.offset, backlog.position.layout
            backlog.blank(0, end, layout)  # A chunk stays until its last line is stored.
            for lines in backlog.waiting():
                end, layout = lines.after.offset, lines.after.layout
                cuts = offsets_of(np.array([len(lines.encoded(record)) for record in lines.records]))
                cuts += end - cuts[-1]
                for record in np.flatnonzero(_found(lines, backlog.options(), sought)):
                    backlog.blank(int(cuts[record]), int(cuts[record + 1]), layout)
                    count += 1
            if backlog.lock.is_locked:
                # Its watch is gone, so nothing will complete the rest.
                backlog.blank(end, backlog.size, layout)
                backlog.close(keep=end > backlog.position.offset)
    return count


def _backlogs(workspace: Path) -> Iterator[Backlog]:
    """Each is locked, unless a watch has it."""
    for folder in sorted(workspace.glob(f"{BACKLOGS}/*/")):
        try:
            backlog = Backlog(folder)
        except Timeout:
            backlog = Backlog(folder, claim=False)
        try:
            yield backlog
        finally:
            backlog.lock.release()


def _found(lines: Lines, options: ReadOptions, sought: Sought) -> np.ndarray:
    """Which of the records go."""
    names = {*sought.people, *(name.partition(":")[2] for name in sought.people)}
    people = [name.strip().lstrip("@").lower() for name in names if name]
    is_theirs = pl.col("author", "handle").str.to_lowercase().is_in(people)
    is_that_post = [(options.prefix + pl.col(id)).is_in(sought.posts) for id in ("own_id", "parent")]
    goes = pl.any_horizontal(is_theirs, *is_that_post, pl.col("private") & sought.private).fill_null(False)

    found, is_read = np.zeros((2, len(lines.records)), np.bool_)
    heights = [record.count(lines.after.layout.newline) for record in lines.records]
    first_lines = lines.first + offsets_of(np.array(heights))
    for posts in _posts(lines, options):
        record = np.searchsorted(first_lines, posts["row"], "right") - 1
        is_read[record] = True
        found[record[posts.select(goes).to_series().to_numpy()]] = True
    unread = np.flatnonzero(~is_read)
    # Both spellings, since a record holds the bytes of UTF-8 as if they were Latin-1.
    raw = [lines.records[record] for record in unread]
    found[unread] = hold_needles(
        (f"{text} {lines.encoded(text).decode(errors='ignore')}" for text in raw), sought.needles
    )
    return found


def _posts(lines: Lines, options: ReadOptions) -> list[pl.DataFrame]:
    """As `stage` gives them to `on_rows`. Bad lines are left out by halving."""
    posts: list[pl.DataFrame] = []
    if says_nothing(lines):
        return posts
    try:
        with scratch_folder() as folder:
            stage([lines.source()], folder, replace(options, include_private=True), on_rows=posts.append)
    except InputError:
        # A source of which nothing was ever read has a fault of its own, which no halving finds.
        if len(lines.records) > 1 and lines.after.learned.format:
            return [piece for half in lines.halves() for piece in _posts(half, options)]
    return posts
