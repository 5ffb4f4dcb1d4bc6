"""How well a partition matches the truth: NMI and B-Cubed, as the first paper defines them."""

from typing import NamedTuple

import numpy as np
import polars as pl


class Scores(NamedTuple):
    nmi: float
    bcubed: float
    precision: float
    recall: float
    groups: int


def score(truth: np.ndarray | pl.Series, found: np.ndarray | pl.Series) -> Scores:
    """Score one or more documents' groups against their true labels. Neither side may hold nulls."""
    cells = pl.DataFrame({"truth": truth, "found": found}).group_by("truth", "found").len("shared")
    cells = cells.sort("truth", "found").cast({"shared": pl.Float64})
    sizes = cells.select("shared", event=pl.sum("shared").over("truth"), group=pl.sum("shared").over("found"))
    shared, event, group = sizes.to_numpy().T
    total = shared.sum()
    precision = float((shared**2 / group).sum() / total)
    recall = float((shared**2 / event).sum() / total)
    information = (shared * np.log(total * shared / (event * group))).sum()
    entropy = (shared * (np.log(total / event) + np.log(total / group))).sum() / 2
    return Scores(
        nmi=float(np.clip(information / entropy, 0, 1)) if entropy > 0 else 1.0,
        bcubed=2 * precision * recall / (precision + recall),
        precision=precision,
        recall=recall,
        groups=cells["found"].n_unique(),
    )
