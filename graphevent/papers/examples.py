"""A few of the events that a method found, as in the first paper's Table 3."""

from typing import Any

import numpy as np
import polars as pl

from graphevent.core.window import Window
from graphevent.summaries.events import describe_documents

EXAMPLES = 5


def example_events(window: Window, found: np.ndarray) -> list[dict[str, Any]]:
    """The groups that `events` would list first, with the share of each that its commonest label has."""
    group_of = np.unique(found, return_inverse=True)[1]
    groups = window.documents.group_by(group=pl.Series(group_of))
    purity = groups.agg(purity=pl.col("label").unique_counts().max() / pl.len()).sort("group")["purity"]
    described = describe_documents(window, group_of).with_columns(purity)
    best = described.sort("score", descending=True, maintain_order=True)
    return (
        best.head(EXAMPLES)
        .select(
            title="name",
            date=pl.col("start").dt.strftime("%Y-%m-%d"),
            location="place",
            documents="documents",
            purity="purity",
        )
        .to_dicts()
    )
