"""Stories described from the descriptions of their events, so that they hold nothing that those do not."""

import re
from collections import Counter

import numpy as np
import polars as pl

from graphevent.core.context import hours
from graphevent.core.levels.stories import event_terms, find_stories
from graphevent.core.profiles import Profiles
from graphevent.core.terms import stored_keys
from graphevent.summaries.kinds import EVENT, SHARED_KINDS
from graphevent.summaries.phrases import Words
from graphevent.summaries.samples import Sample
from graphevent.summaries.wording import Wording

# A story of fewer events goes by the name of its largest.
_MANY_EVENTS = 5
_SHARED, _WORDS_IN_A_NAME = 0.3, 3


def story_terms(
    event_of: np.ndarray, profiles: Profiles, kinds: pl.Series, sample: Sample, wording: Wording, words: Words
) -> pl.Series:
    """The terms by which `story_labels` compares events, where their kind can be in a story."""
    risen = np.flatnonzero(words.is_vote & (words.rise > 0))
    rises = pl.DataFrame(
        {
            "event": sample.event[wording.tokens.row[risen] // 3],
            "term": stored_keys(wording.tokens.stem[risen]),
            "rise": words.rise[risen],
        }
    )
    wanted = kinds.is_in(SHARED_KINDS).to_numpy()
    return pl.Series(event_terms(event_of, profiles, wanted, sample.of_posts, rises), dtype=pl.Binary)


def story_labels(events: pl.DataFrame) -> pl.Series:
    """For each event, the number of its story from 0, or null. It takes two of the kind EVENT."""
    known = events.with_row_index().drop_nulls("terms")
    found = find_stories(
        known["terms"].to_list(), known.select(hours(pl.col("start"))).to_series().to_numpy()
    )
    story = pl.col("story")
    kept = known.with_columns(story=found).filter(story >= 0, (pl.col("kind") == EVENT).sum().over(story) > 1)
    labels = kept.select("index", story.rank("dense").cast(pl.Int64) - 1)
    return events.select(index=pl.row_index()).join(labels, "index", "left", maintain_order="left")["story"]


def describe_stories(events: pl.DataFrame) -> pl.DataFrame:
    """One row for each `story` of these event rows, in order of that label."""
    events = events.sort(pl.col("kind") != EVENT, -pl.col("documents"), "start", "name")
    stories = events.group_by("story").agg(
        pl.first("name"),
        pl.col("headline", "headline_document").filter(pl.col("headline").is_not_null()).first(),
        pl.min("start"),
        pl.max("end"),
        pl.len().cast(pl.Int64).alias("events"),
        pl.sum("documents"),
    )
    many = events.filter(pl.len().over("story") >= _MANY_EVENTS).partition_by("story", as_dict=True)
    names = {story: _shared_words(members) for (story,), members in many.items()}
    shared = pl.Series([names.get(story) or None for story in stories["story"]], dtype=pl.String)
    return stories.with_columns(name=pl.coalesce(shared, "name")).sort("story")


def _shared_words(events: pl.DataFrame) -> str:
    """The keywords that many of these events have, spelled as their names and headlines spell them."""
    counts = Counter(word for keywords in events["keywords"].drop_nulls() for word in keywords)
    chosen: list[str] = []
    for word, count in counts.most_common():
        if count >= _SHARED * len(events) and not any(word in other or other in word for other in chosen):
            chosen.append(word)
    spellings = Counter(re.findall(r"\w+", " ".join([*events["name"], *events["headline"].drop_nulls()])))
    usual = {spelling.lower(): spelling for spelling, _ in reversed(spellings.most_common())}
    spelled = (usual.get(word, word) for word in chosen[:_WORDS_IN_A_NAME])
    return " · ".join(word.title() if word.islower() else word for word in spelled)
