"""The verb `experiment`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphevent.errors import InputError
from graphevent.workspace.base import WorkspaceBase
from graphevent.workspace.loading import listed

if TYPE_CHECKING:
    from graphevent.papers.parts import Part
    from graphevent.readers.options import Input, ReadOptions


class ExperimentVerbs(WorkspaceBase):
    def experiment(
        self,
        *sources: Input | Sequence[Input],
        comments: Input | Sequence[Input] | None = None,
        test: Input | Sequence[Input] | None = None,
        test_comments: Input | Sequence[Input] | None = None,
        test_labels: Input | None = None,
        out: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> dict[str, Any]:
        """Rerun both papers on a labelled collection, beside our default. The workspace is not touched.

        Returns the content of results.json; with `out`, also writes it there with the tables, the figures and
        the page. `test` is a second collection, used only for testing. `options` are those of `load`.

        Example:
            results = workspace.experiment("photos.csv", comments="comments.csv", out="results")
            print(results["test"]["CLASS-LR"]["bcubed"], results["test"]["graphevent"]["bcubed"])
        """
        from graphevent.papers.output import check_folder, write_output
        from graphevent.readers import ReadOptions

        if not listed(sources):
            raise InputError(
                "There is nothing to experiment on. Name a file or a folder of labelled documents."
            )
        if not listed(test) and (listed(test_comments) or test_labels is not None):
            raise InputError(
                "--test-comments and --test-labels describe a second collection. Name it with --test."
            )
        folder = None if out is None else Path(out).expanduser()
        if folder:
            check_folder(folder)

        from graphevent.papers.experiment import SETS, run_experiment
        from graphevent.stages.executors import threads
        from graphevent.stages.scratch import scratch_link_counter

        reading = ReadOptions(listed(comments), **options)
        rejects: dict[str, bytes] = {}
        sets = self._read_sets(listed(sources), reading, SETS, "rejects.csv", rejects)
        if listed(test):
            reading = replace(reading, comments=listed(test_comments), labels=test_labels)
            sets |= self._read_sets(listed(test), reading, ["independent_test"], "rejects-test.csv", rejects)
        with scratch_link_counter(self.progress) as count_links, threads() as pool:
            results = run_experiment(sets, count_links, self.progress, pool.map)
        if folder:
            with self.progress.step("Writing the tables and figures"):
                write_output(results, folder, rejects)
        return results

    def _read_sets(
        self,
        sources: list[Input],
        options: ReadOptions,
        names: Sequence[str],
        log: str,
        logs: dict[str, bytes],
    ) -> dict[str, Part]:
        """One collection in equal sets. Its rejected rows, if any, go into `logs` under the name `log`."""
        from graphevent.papers.parts import split
        from graphevent.readers import stage
        from graphevent.scratch import scratch_folder
        from graphevent.stages.in_memory import staged_tables

        whose = "The input" if len(names) > 1 else "The --test collection"
        with scratch_folder() as folder:
            staged = stage(sources, folder, options, self.progress)
            documents, comments = staged_tables(staged, folder, options.prefix)
            if staged.rejects:
                logs[log] = staged.rejects.read_bytes()
        sets = split(documents, comments, len(names), whose)
        left_out = {
            "documents with no label": documents["label"].null_count(),
            f"rejected rows, listed in {log}": sum(report.rejected for report in staged.reports),
        }
        rest = "".join(f" Left out: {count:,} {what}." for what, count in left_out.items() if count)
        self.progress.note(
            f"{whose} has {sum(map(len, sets)):,} labelled documents, with "
            f"{sum(len(part.comments) for part in sets):,} comments on them.{rest}"
        )
        for note in dict.fromkeys(note for report in staged.reports for note in report.notes):
            self.progress.note(note)
        return dict(zip(names, sets, strict=True))
