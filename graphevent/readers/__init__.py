"""Files and frames -> the two tables of graphevent.tables, validated in full and staged as Parquet."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from graphevent.progress import SILENT, Progress
from graphevent.readers.options import DATE_ORDERS, FORMAT_NAMES, Input, ReadOptions
from graphevent.readers.report import SourceReport, Staged

__all__ = ["DATE_ORDERS", "FORMAT_NAMES", "Input", "ReadOptions", "SourceReport", "Staged", "stage"]


def stage(
    sources: Sequence[Input],
    folder: Path,
    options: ReadOptions | None = None,
    progress: Progress = SILENT,
    on_rows: Callable[[Any], None] | None = None,
) -> Staged:
    """Validate all input into Parquet pieces under `folder`, or raise InputError.

    `on_rows` is given frames of `source`, `row` and `id`: the post that each usable row is, or else is on.
    """
    # Imported here so that the options can be imported without polars.
    from graphevent.readers.staging import stage_all

    return stage_all(sources, Path(folder), options or ReadOptions(), progress, on_rows)
