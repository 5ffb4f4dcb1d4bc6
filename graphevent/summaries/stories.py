"""Stories described from the descriptions of their events, so that they hold nothing that those do not."""

import numpy as np
import polars as pl

from graphevent.core.context import hours
from graphevent.core.levels.stories import event_terms, find_stories
from graphevent.core.profiles import Profiles
from graphevent.summaries.kinds import EVENT, SHARED_KINDS

# A story of fewer events goes by the name of its largest.
_MANY_EVENTS = 5
_SHARED, _WORDS_IN_A_NAME = 0.3, 3


def with_terms(events: pl.DataFrame, event_of: np.ndarray, profiles: Profiles) -> pl.DataFrame:
    """Add the `terms` by which `story_labels` compares events, where their kind can be in a story."""
    wanted = events["kind"].is_in(SHARED_KINDS).to_numpy()
    return events.with_columns(terms=pl.Series(event_terms(event_of, profiles, wanted), dtype=pl.Binary))


def story_labels(events: pl.DataFrame) -> pl.Series:
    """For each event, the number of its story from 0, or null. Chatter alone makes no story."""
    known = events.with_row_index().drop_nulls("terms")
    found = find_stories(
        known["terms"].to_list(), known.select(hours(pl.col("start"))).to_series().to_numpy()
    )
    story = pl.col("story")
    kept = known.with_columns(story=found).filter(story >= 0, (pl.col("kind") == EVENT).any().over(story))
    labels = kept.select("index", story.rank("dense").cast(pl.Int64) - 1)
    return events.select(index=pl.row_index()).join(labels, "index", "left", maintain_order="left")["story"]


def describe_stories(events: pl.DataFrame) -> pl.DataFrame:
    """One row for each `story` of these event rows, in order of that label."""
    events = events.sort(pl.col("kind") != EVENT, -pl.col("documents"), "start", "name")
    common = (
        events.select("story", "keywords", events=pl.len().over("story"))
        .explode("keywords")
        .group_by("story", "keywords", "events", maintain_order=True)
        .len()
        .filter(pl.col("events") >= _MANY_EVENTS, pl.col("len") >= _SHARED * pl.col("events"))
        .drop_nulls()
        .sort("len", descending=True, maintain_order=True)
        .group_by("story")
        .agg(words=pl.col("keywords").head(_WORDS_IN_A_NAME).str.to_titlecase().str.join(" · "))
    )
    stories = events.group_by("story").agg(
        pl.first("name"),
        pl.col("headline", "headline_document").filter(pl.col("headline").is_not_null()).first(),
        pl.min("start"),
        pl.max("end"),
        pl.len().cast(pl.Int64).alias("events"),
        pl.sum("documents"),
    )
    named = stories.join(common, "story", "left").with_columns(name=pl.coalesce("words", "name"))
    return named.drop("words").sort("story")
