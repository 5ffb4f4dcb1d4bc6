"""Events described from their clusters' digests and profiles, with no document reread."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from graphevent.core.context import as_times
from graphevent.core.profiles import Profiles
from graphevent.core.window import Window
from graphevent.summaries import names
from graphevent.summaries.agreement import find_agreement
from graphevent.summaries.counts import count_events
from graphevent.summaries.digest_format import unpack_digests
from graphevent.summaries.digests import digest_clusters
from graphevent.summaries.extents import event_points, event_times
from graphevent.summaries.headlines import find_headlines
from graphevent.summaries.kinds import EVENT
from graphevent.summaries.phrases import find_phrases
from graphevent.summaries.places import nearest_towns
from graphevent.summaries.ranking import rank_events
from graphevent.summaries.samples import sample_events
from graphevent.summaries.stories import story_terms
from graphevent.summaries.wording import read_words, tidy
from graphevent.tables import TIME, whole_groups

_CLUSTERS_IN_A_PART = 8_000

DESCRIPTIONS = pl.Schema(
    {
        "name": pl.String(),
        "headline": pl.String(),
        "headline_document": pl.String(),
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
        "terms": pl.Binary(),  # by which stories are found
    }
)


def in_parts(members: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Whole events in order, some thousands of clusters at a time: describing them takes much memory."""
    return whole_groups(members, pl.col("event"), _CLUSTERS_IN_A_PART)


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
    counts = count_events(event_of, unpacked.headers, profiles.facts["documents"], author_counts)
    # A lone post is only quoted. Most of a raw stream are such, and their words would be most of the work.
    is_lone_post = pl.Series((sample.of_posts & (counts.documents == 1))[sample.event])
    wording, text = read_words(tidy(sample.texts.select(pl.when(~is_lone_post).then(pl.all()).name.keep())))
    words, phrases = find_phrases(sample, wording, event_of, profiles)
    ranks = rank_events(sample, wording, words, phrases, counts)
    is_event = (ranks["kind"] == EVENT).to_numpy()
    # A crowd's event is dated from its burst, but one account's dates cover all its posts.
    is_own_burst = is_event & counts.is_personal & sample.of_posts
    start, end = event_times(sample, event_of, unpacked, is_event & ~is_own_burst)
    latitude, longitude = event_points(sample)
    agreed = find_agreement(sample, wording, words, np.where(is_own_burst, sample.onset, start))
    named = names.shared_phrases(sample, words, phrases, wording, text).with_columns(is_event=is_event)
    facts = {
        "keywords": names.keywords(phrases, wording, text),
        "start": as_times(start),
        "end": as_times(end),
        "latitude": latitude,
        "longitude": longitude,
        "documents": counts.documents,
        "authors": author_counts,
        "representatives": names.representatives(sample, words, wording),
        "of_posts": sample.of_posts | (np.bincount(sample.event, sample.texts["title"] != "") == 0),
        "is_lone": np.diff(sample.offsets) == 1,
        "terms": story_terms(event_of, profiles, ranks["kind"], sample, wording, words),
        "tags": sample.texts["tags"].gather(sample.offsets[:-1]),
    }
    events = pl.DataFrame(facts, nan_to_null=True).with_columns(
        *ranks,
        *named,
        *nearest_towns(latitude, longitude),
        *find_headlines(sample, wording, words, agreed, named),
    )
    return (
        events.with_columns(name=names.choose_names(events)).select(DESCRIPTIONS.names()).cast(DESCRIPTIONS)
    )


def describe_documents(window: Window, group_of: np.ndarray) -> pl.DataFrame:
    """The same for any groups of a window's documents, numbered from 0, such as stories or developments.

    A group stands out against the whole window. Documents of group -1 are only that background.
    """
    named = pl.DataFrame({"group": group_of, "author": window.documents["author"]}).drop_nulls().unique()
    count = int(group_of.max()) + 1
    authors = np.bincount(named["group"].to_numpy() + 1, minlength=count + 1)[1:]
    return describe_events(
        np.arange(count), digest_clusters(window, group_of), window.profiles(group_of), authors
    )
