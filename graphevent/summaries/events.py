"""Events described from their clusters' digests and profiles, with no document reread."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from graphevent.core.context import as_times
from graphevent.core.profiles import Profiles
from graphevent.summaries import names
from graphevent.summaries.digests import unpack_digests
from graphevent.summaries.extents import event_points, event_times
from graphevent.summaries.phrases import find_phrases
from graphevent.summaries.places import nearest_towns
from graphevent.summaries.ranking import rank_events
from graphevent.summaries.samples import sample_events
from graphevent.summaries.wording import read_words, tidy
from graphevent.tables import TIME

_FEW_POSTS = 5
DESCRIPTIONS = pl.Schema(
    {
        "name": pl.String(),
        "keywords": pl.List(pl.String),
        "start": TIME,
        "end": TIME,
        "latitude": pl.Float64(),
        "longitude": pl.Float64(),
        "place": pl.String(),
        "documents": pl.Int64(),
        "authors": pl.Int64(),
        "representatives": pl.List(pl.String),
        "kind": pl.String(),
        "score": pl.Float64(),
    }
)


def describe_events(
    event_of: np.ndarray, digests: Sequence[bytes], profiles: Profiles, author_counts: np.ndarray
) -> pl.DataFrame:
    """One row of DESCRIPTIONS for each event, in the order of their numbers.

    `event_of`, `digests` and the unpacked `profiles` have one entry for each cluster.
    """
    if not len(digests):
        return DESCRIPTIONS.to_frame()
    event_of = np.asarray(event_of, np.int64)
    unpacked = unpack_digests(digests)
    sample = sample_events(event_of, unpacked)
    documents = np.bincount(event_of, profiles.facts["documents"])
    people = author_counts + np.bincount(event_of, unpacked.headers["nameless"])
    population = np.zeros(len(people))
    np.maximum.at(population, event_of, unpacked.headers["window_voices"])
    times = event_times(sample, event_of, unpacked.headers["ends"])
    latitude, longitude = event_points(sample)

    wording, text = read_words(tidy(sample.texts))
    words, phrases = find_phrases(sample, wording, times.in_peak, event_of, profiles)
    representatives, foremost = names.representatives(sample, words, wording)
    events = pl.DataFrame(
        {
            "shared_name": names.shared_names(sample, words, phrases, wording, text),
            "own_name": names.own_names(sample.texts[foremost]),
            "excerpts": np.diff(sample.offsets),
            "is_post": (sample.texts["title"] == "").gather(foremost),
            "keywords": names.keywords(phrases, wording, text),
            "start": as_times(times.start),
            "end": as_times(times.end),
            "latitude": latitude,
            "longitude": longitude,
            "documents": documents,
            "authors": author_counts,
            "representatives": representatives,
        },
        nan_to_null=True,
    ).hstack(nearest_towns(latitude, longitude))
    events = events.hstack(rank_events(sample, phrases, times, people, documents, population))
    return events.with_columns(name=_name()).select(DESCRIPTIONS.names()).cast(DESCRIPTIONS)


def _name() -> pl.Expr:
    day = pl.col("start").dt.strftime("%-d %B %Y")
    wordless = pl.concat_str(pl.col("town").fill_null("Untitled"), day, separator=", ")
    # The word or two that a few posts have in common say less than any one of them does.
    is_thin = (
        pl.col("is_post")
        & (pl.col("excerpts") < _FEW_POSTS)
        & ~pl.col("shared_name").str.contains(r"[^·] [^·]")
    )
    quoted = pl.when(is_thin | (pl.col("excerpts") == 1)).then("own_name")
    return pl.coalesce(quoted, "shared_name", "own_name", wordless)
