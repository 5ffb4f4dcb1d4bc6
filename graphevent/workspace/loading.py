"""The verb `load`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from graphevent.errors import InputError
from graphevent.graph.server.folder import is_workspace
from graphevent.scratch import scratch_folder
from graphevent.stages.load_summary import LoadSummary
from graphevent.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    from graphevent.readers.options import Input


def listed(inputs: Input | Sequence[Input] | None) -> list[Input]:
    if inputs is None:
        return []
    return (
        [item for nested in inputs for item in listed(nested)]
        if isinstance(inputs, list | tuple)
        else [inputs]
    )


class LoadVerbs(WorkspaceBase):
    def load(
        self,
        *sources: Input | Sequence[Input],
        comments: Input | Sequence[Input] | None = None,
        labels: Input | None = None,
        format: str | None = None,
        mapping: Mapping[str, str] | None = None,
        prefix: str = "",
        timezone: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        include_private: bool = False,
        dry_run: bool = False,
        abandon: bool = False,
    ) -> LoadSummary:
        """Add files, folders, or pandas or polars frames to the graph. Loading them again changes nothing.

        All input is checked before anything is written. `mapping` gives the column for a field that is not
        found by its name; `prefix` goes before every id; `dry_run` only reads, and needs no database.
        `abandon` stops the reminders of interrupted loads that will not be run again.

        Example:
            summary = workspace.load("photos.csv", comments="comments.csv", mapping={"author": "who"})
            print(summary.documents, summary.rejected)
        """
        from graphevent.readers import ReadOptions, Staged, stage
        from graphevent.stages.demo import clear_demo
        from graphevent.stages.load import keep_rejects, load
        from graphevent.stages.partial_loads import abandon_loads

        options = ReadOptions(
            listed(comments),
            labels,
            format,
            mapping or {},
            prefix,
            timezone,
            date_order,
            encoding,
            include_private,
        )
        if abandon and not dry_run:
            with self.writing("load") as store, scratch_folder() as folder:
                # Even a load of nothing places what an interrupted one has left waiting.
                load(store, Staged([], [], [], None), folder, options, LoadSummary(), self.progress)
                abandon_loads(store)
        if not listed(sources) and not options.comments:
            if abandon:
                return LoadSummary()
            raise InputError(
                "There is nothing to load. Name a file or a folder, or comments with --comments."
            )
        with scratch_folder() as folder:
            staged = stage(listed(sources), folder, options, self.progress)
            summary = LoadSummary.of(staged, dry_run=dry_run)
            if not dry_run:
                with self.writing("load", create=True) as store:
                    clear_demo(store, self.progress)
                    load(store, staged, folder, options, summary, self.progress)
            if staged.rejects and (not dry_run or is_workspace(self.folder)):
                summary.rejects = os.fspath(keep_rejects(staged.rejects, self.folder))
        return summary
