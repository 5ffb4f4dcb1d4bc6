"""`EventFinder`: the events of a data frame, as a scikit-learn estimator. It needs no workspace."""

import os
import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import polars as pl
from sklearn.base import BaseEstimator, ClusterMixin

import graphevent.workspace.methods  # noqa: F401 (makes the papers' methods known)
from graphevent.core.embedding_files import MeaningChoice
from graphevent.errors import InputError
from graphevent.progress import SILENT
from graphevent.readers import ReadOptions, stage
from graphevent.scratch import scratch_folder
from graphevent.sparse import bucket
from graphevent.stages.executors import cores, threads
from graphevent.stages.in_memory import find_developments, find_events, find_stories, staged_tables
from graphevent.stages.methods import model_in_file, with_meaning
from graphevent.stages.scratch import scratch_link_counter

LEVELS = ("story", "event", "development")
UNUSABLE = -1


class EventFinder(ClusterMixin, BaseEstimator):
    """Label each row of a pandas or polars frame with its event, as `Workspace.run` would find them.

    `model` and `meaning` are as for `Workspace.run`; the rest as for `Workspace.load`.

    After `fit`, `labels_` has a number for each row, in the frame's order: 0 for the best event, and -1 for a
    row that cannot be used. Row `n` of `events_`, a polars frame, describes the event with the label `n`.

    With the `level` "story" or "development", labels and rows are of those. An event that is in no story, or
    has no developments, stands for itself; `kind` tells them apart.

    Example:
        finder = EventFinder()
        frame["event"] = finder.fit_predict(frame)
        print(finder.events_.select("label", "name", "kind", "score"))
    """

    def __init__(
        self,
        level: str = "event",
        *,
        model: str | os.PathLike[str] | None = None,
        meaning: MeaningChoice = None,
        mapping: Mapping[str, str] | None = None,
        timezone: str | None = None,
        date_order: str | None = None,
    ) -> None:
        self.level = level
        self.model = model
        self.meaning = meaning
        self.mapping = mapping
        self.timezone = timezone
        self.date_order = date_order

    def fit(self, X: Any, y: object = None, *, comments: Any = None) -> Self:
        """`comments` is a frame or a file of comments on the rows. `y` is ignored."""
        if self.level not in LEVELS:
            raise InputError(f"There is no level {self.level!r}. Use {', '.join(map(repr, LEVELS))}.")
        frame = X.collect() if isinstance(X, pl.LazyFrame) else X
        if not hasattr(frame, "columns"):
            raise InputError(f"EventFinder takes a pandas or polars frame, not a {type(frame).__name__}.")
        model = with_meaning(model_in_file(self.model), self.meaning, SILENT)
        # With threads to spare, some windows go on while others wait for the embedding.
        with scratch_link_counter() as count_links, threads(2 * cores()) as pool:
            # numba sets itself up at the first call of any kernel, and no thread can compute meanwhile.
            pool.submit(bucket, np.zeros(1, np.int64), 1)
            documents, comments, places = self._read(frame, comments)
            model.prepare_for(documents, SILENT)
            found, events = find_events(model.method, documents, comments, count_links, pool.map)
        if self.level == "story":
            found, events = find_stories(found, events)
        elif self.level == "development":
            found, events = find_developments(documents, found, events)

        ranked = events.with_row_index("event").sort(
            "score", "documents", descending=True, maintain_order=True
        )
        ranked = ranked.with_row_index("label").cast({"label": pl.Int64, "event": pl.Int64})
        labelled = found.join(ranked.select("event", "label"), on="event")
        rows = pl.DataFrame({"row": range(1, len(frame) + 1)})
        labels = rows.join(places.join(labelled, on="id"), on="row", how="left", maintain_order="left")[
            "label"
        ]
        self.labels_, self.events_ = (
            labels.fill_null(UNUSABLE).to_numpy(writable=True),
            ranked.drop("event", "terms", strict=False),
        )
        if labels.has_nulls():
            warnings.warn(
                f"{labels.null_count():,} of {len(frame):,} rows have the label {UNUSABLE}, the first at "
                f"position {labels.is_null().arg_max()}. Each has no usable time or id, is not public, or is "
                "on a post that is not here. `Workspace.load(frame, dry_run=True)` says more.",
                stacklevel=2,
            )
        return self

    def _read(self, frame: Any, comments: Any) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
        """The two tables, and for each `row` of the frame the `id` of the document that it is, or is on."""
        options = ReadOptions(
            comments=[] if comments is None else comments,
            mapping=self.mapping or {},
            timezone=self.timezone,
            date_order=self.date_order,
        )
        places: list[pl.DataFrame] = []
        with scratch_folder() as folder:
            staged = stage([frame], folder, options, on_rows=places.append)
            documents, comments = staged_tables(staged, folder, "")
        if documents.is_empty():
            raise InputError("The frame has no documents, only comments. Pass those as `comments`.")
        homes = pl.concat([documents.select("id", home="id"), comments.select("id", home="parent")])
        own = pl.concat(places).filter(source="frame 1").join(homes.unique("id", keep="first"), on="id")
        return documents, comments, own.select("row", id="home")
