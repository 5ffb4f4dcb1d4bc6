"""The command `experiment`, from a user's files to the folder of results."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from graphevent.errors import InputError
from graphevent.papers.experiment import SETS, run_experiment
from graphevent.papers.output import check_folder, write_output
from graphevent.papers.parts import Part, split
from graphevent.progress import Progress
from graphevent.readers import Input, ReadOptions, stage
from graphevent.scratch import scratch_folder
from graphevent.stages.executors import threads
from graphevent.stages.in_memory import staged_tables
from graphevent.stages.scratch import scratch_link_counter


def rerun(
    sources: list[Input],
    options: ReadOptions,
    test: list[Input],
    test_options: ReadOptions,
    out: str | os.PathLike[str] | None,
    progress: Progress,
) -> dict[str, Any]:
    if not sources:
        raise InputError("There is nothing to experiment on. Name a file or a folder of labelled documents.")
    if not test and (test_options.comments or test_options.labels is not None):
        raise InputError(
            "--test-comments and --test-labels describe a second collection. Name it with --test."
        )
    folder = None if out is None else Path(out).expanduser()
    if folder:
        check_folder(folder)
    rejects: dict[str, bytes] = {}
    sets = _read_sets(sources, options, SETS, "rejects.csv", rejects, progress)
    if test:
        sets |= _read_sets(test, test_options, ["independent_test"], "rejects-test.csv", rejects, progress)
    with scratch_link_counter(progress) as count_links, threads() as pool:
        results = run_experiment(sets, count_links, progress, pool.map)
    if folder:
        with progress.step("Writing the tables and figures"):
            write_output(results, folder, rejects)
    return results


def _read_sets(
    sources: list[Input],
    options: ReadOptions,
    names: Sequence[str],
    log: str,
    logs: dict[str, bytes],
    progress: Progress,
) -> dict[str, Part]:
    """One collection in equal sets. Its rejected rows, if any, go into `logs` under the name `log`."""
    whose = "The input" if len(names) > 1 else "The --test collection"
    with scratch_folder() as folder:
        staged = stage(sources, folder, options, progress)
        documents, comments = staged_tables(staged, folder, options.prefix)
        if staged.rejects:
            logs[log] = staged.rejects.read_bytes()
    sets = split(documents, comments, len(names), whose)
    left_out = {
        "documents with no label": documents["label"].null_count(),
        f"rejected rows, listed in {log}": sum(report.rejected for report in staged.reports),
    }
    rest = "".join(f" Left out: {count:,} {what}." for what, count in left_out.items() if count)
    progress.note(
        f"{whose} has {sum(map(len, sets)):,} labelled documents, with "
        f"{sum(len(part.comments) for part in sets):,} comments on them.{rest}"
    )
    for note in dict.fromkeys(note for report in staged.reports for note in report.notes):
        progress.note(note)
    return dict(zip(names, sets, strict=True))
