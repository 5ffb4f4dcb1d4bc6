"""Small collections, written out in the tests."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl

from graphevent.tables import DOCUMENTS, conform, in_arrival_order

START = datetime(2024, 3, 1, tzinfo=UTC)


def at(hours):
    return START + timedelta(hours=hours)


def collection(rows):
    """Rows of document fields. Ids follow their order, and a missing upload time is the start."""
    filled = [{"id": f"d{number:06}", "uploaded_at": START, **row} for number, row in enumerate(rows)]
    return in_arrival_order(conform(pl.DataFrame(filled, infer_schema_length=None), DOCUMENTS))


def dense(rows, width, column=0):
    """Ragged rows as a plain matrix."""
    matrix = np.zeros((len(rows.offsets) - 1, width))
    for row in range(len(matrix)):
        entries = slice(rows.offsets[row], rows.offsets[row + 1])
        matrix[row, rows.keys[entries]] = rows.values[entries, column]
    return matrix
