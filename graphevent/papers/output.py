"""The folder that an experiment writes."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphevent.errors import InputError
from graphevent.papers.names import RESULTS_FORMAT
from graphevent.scratch import scratch_folder

PAGE = "index.html"
RESULTS = "results.json"
_TABLE_FILES = {
    "validation": "paper1-table1.csv",
    "test": "paper1-table2.csv",
    "events": "paper1-table3.csv",
    "independent-test": "independent-test.csv",
    "significance": "paper1-ranks.csv",
    "weights": "paper1-weights.csv",
    "comments": "paper2-statistics.csv",
    "merge-classifier": "paper2-classifier.csv",
    "merging": "paper2-table1.csv",
    "ablation": "ablation.csv",
    "findings": "findings.csv",
}
_FIGURE_FILES = {"scores": "paper1-figure3.html", "critical-difference": "paper1-figure4.html"}
# The results come first: they mark the rest as ours.
_FILES = (RESULTS, PAGE, *_TABLE_FILES.values(), *_FIGURE_FILES.values(), "rejects.csv", "rejects-test.csv")
_MOST_RESULTS_BYTES = 10_000_000


def check_folder(folder: Path) -> None:
    """Refuse, before any work, a folder that cannot be written or where we would replace another's file."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"Cannot write to {folder}. Give --out a folder that you can write to.")
    ours = _files_of_last_run(folder)
    for name in _FILES:
        if os.path.lexists(folder / name) and name not in ours:
            raise InputError(
                f"{folder / name} is not an earlier experiment's, and would be lost. Choose another --out."
            )


def _files_of_last_run(folder: Path) -> list[str]:
    with (
        suppress(OSError, ValueError, RecursionError, KeyError, TypeError),
        (folder / RESULTS).open("rb") as file,
    ):
        results = json.loads(file.read(_MOST_RESULTS_BYTES))
        if results["format"] == RESULTS_FORMAT:
            return [name for name in _FILES if name in results["files"]]
    return []


def write_output(results: dict[str, Any], folder: Path, rejects: Mapping[str, bytes]) -> None:
    """Replace an earlier experiment's files, once all the new ones are whole. `results` gains their names."""
    import polars as pl

    from graphevent.explore.table_files import write_csv
    from graphevent.papers.figures import figures_of
    from graphevent.papers.page import experiment_page, figure_page
    from graphevent.papers.tables import tables_of

    tables, figures = tables_of(results), figures_of(results)
    pages = {PAGE: experiment_page(results, tables, figures)}
    pages |= {_FIGURE_FILES[name]: figure_page(figure) for name, figure in figures.items()}
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder) as draft:
        for name, content in {**rejects, **{name: page.encode() for name, page in pages.items()}}.items():
            Path(draft, name).write_bytes(content)
        for name, table in tables.items():
            if table.rows:
                write_csv(pl.LazyFrame(table.rows), Path(draft, _TABLE_FILES[name]))
        results["files"] = [name for name in _FILES if name == RESULTS or Path(draft, name).exists()]
        text = json.dumps(results, indent=2, allow_nan=False)
        Path(draft, RESULTS).write_text(text + "\n", encoding="utf-8")
        for name in set(_files_of_last_run(folder)) - set(results["files"]):
            (folder / name).unlink(missing_ok=True)
        for name in results["files"]:
            Path(draft, name).replace(folder / name)
