"""Files and frames -> the two tables of graphevent.tables, validated in full and staged as Parquet."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphevent.readers.options import DATE_ORDERS, FORMAT_NAMES, Input, ReadOptions
from graphevent.readers.report import SourceReport, Staged

if TYPE_CHECKING:
    from graphevent.readers.staging import stage

__all__ = ["DATE_ORDERS", "FORMAT_NAMES", "Input", "ReadOptions", "SourceReport", "Staged", "stage"]


def __getattr__(name: str) -> Any:
    """`stage` is imported on first use, so that the options can be imported without polars."""
    if name != "stage":
        raise AttributeError(name)
    return import_module("graphevent.readers.staging").stage
