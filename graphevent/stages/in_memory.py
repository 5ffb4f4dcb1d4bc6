"""What `load`, `cluster` and `merge` would make of a collection in an empty graph, without the graph."""

from pathlib import Path

import numpy as np
import polars as pl

from graphevent.core.collection import LinkCounter, joined
from graphevent.core.merging.candidates import Mapper
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.profiles import unpack
from graphevent.core.window import WINDOW_DOCUMENTS, Window, cut_windows
from graphevent.readers import ReadOptions, Staged
from graphevent.stages.load import find_people, with_author_ids
from graphevent.stages.load_matching import as_comments, match
from graphevent.stages.load_threads import place_posts
from graphevent.stages.methods import Method
from graphevent.summaries.developments import DEVELOPMENTS, HAS_DEVELOPMENTS, develop
from graphevent.summaries.digests import digest_clusters
from graphevent.summaries.events import describe_events, in_parts
from graphevent.summaries.stories import describe_stories, story_labels
from graphevent.tables import COMMENTS, DOCUMENTS, conform, in_arrival_order, whole_groups


def staged_tables(staged: Staged, folder: Path, prefix: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The documents, and the comments that are on one, with that document as their `parent`."""
    changes = match(None, staged, folder, ReadOptions(prefix=prefix), lambda rows: None)
    placed = place_posts(None, changes)
    people, _ = find_people(None, changes, placed, sorted(changes.table_platforms(placed)))
    placed = placed.drop_nulls("document").select("id", "role", "document", "on_platform")
    replies = placed.filter(pl.col("document") != pl.col("id"), role="reply").select("id", "document")
    posts = with_author_ids(changes.scan("documents").collect(), people)
    comments = (
        as_comments(posts.join(replies, on="id")),
        with_author_ids(
            changes.scan("comments").collect().join(placed.filter(role="comment"), on="id"), people
        ),
    )
    return (
        conform(posts.join(replies, on="id", how="anti"), DOCUMENTS),
        pl.concat(conform(rows.with_columns(parent="document"), COMMENTS) for rows in comments).sort("id"),
    )


def find_events(
    method: Method, documents: pl.DataFrame, comments: pl.DataFrame, count_links: LinkCounter, mapper: Mapper
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The `id` and the `event` of each document, and the descriptions of the events, which count from 0."""
    documents = in_arrival_order(documents)

    def cluster(cut: tuple[int, int]) -> tuple[np.ndarray, list[bytes], list[bytes]]:
        window = Window(documents[slice(*cut)], 0, method.signals)
        cluster_of, _ = method.cluster(window)
        return cluster_of, window.packed_profiles(cluster_of), digest_clusters(window, cluster_of)

    windows = list(mapper(cluster, cut_windows(len(documents), None if method.windowed else len(documents))))
    clustered = joined(window[:2] for window in windows)
    links = clustered.links(documents, comments, count_links)
    merged = method.merge(clustered.ids, clustered.profiles, links, MergeSettings(), mapper=mapper)
    event_of = np.unique(merged.oldest, return_inverse=True)[1]
    found = documents.select("id", "author", event=event_of[clustered.cluster_of])
    authors = found.group_by("event").agg(pl.col("author").drop_nulls().n_unique()).sort("event")["author"]
    profiles, digests = ([each for window in windows for each in window[kind]] for kind in (1, 2))

    def describe(part: pl.DataFrame) -> pl.DataFrame:
        rows, events = part["index"].to_list(), part["event"].to_numpy()
        first, last = events.min(), events.max()
        return describe_events(
            events - first,
            [digests[row] for row in rows],
            unpack([profiles[row] for row in rows]),
            authors[first : last + 1].to_numpy().astype(np.int64),
        )

    parts = in_parts(pl.DataFrame({"event": event_of}).with_row_index())
    return found.drop("author"), pl.concat(mapper(describe, parts))


def find_stories(found: pl.DataFrame, events: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The same, with stories in the place of their events. Any other event stands for itself."""
    events = events.with_row_index("event").sort("start", "event")
    events = events.with_columns(story=story_labels(events))
    stories = describe_stories(events.drop_nulls("story")).with_columns(kind=pl.lit("story"))
    scores = events.group_by("story").agg(pl.sum("score"))
    others = events.filter(pl.col("story").is_null()).with_columns(events=pl.lit(1, pl.Int64))
    numbers = events.update(others.select("event", story=len(stories) + pl.row_index()), on="event")
    stories = stories.join(scores, on="story", maintain_order="left").drop("story")
    labelled = found.join(numbers.select("event", "story"), on="event").select("id", event="story")
    return labelled, pl.concat([stories, others.select(stories.columns)])


def find_developments(
    documents: pl.DataFrame, found: pl.DataFrame, events: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The same, with developments in the place of their events. A lone post among them is one of its own."""
    events = events.with_row_index("event")
    members = in_arrival_order(
        documents.join(found.join(events.filter(HAS_DEVELOPMENTS), on="event", how="semi"), on="id")
    )
    others = events.filter(~HAS_DEVELOPMENTS)
    labels = [
        found.join(others.select("event", label=pl.row_index()), on="event").select("id", event="label")
    ]
    rows = [conform(others, pl.Schema({**DEVELOPMENTS, "kind": pl.String()}))]
    members = members.sort("event", maintain_order=True)
    for whole in whole_groups(members, pl.col("event"), WINDOW_DOCUMENTS):
        for cut in cut_windows(len(whole), 2 * WINDOW_DOCUMENTS):
            group_of, described = develop(whole[slice(*cut)], least=1)
            labels.append(whole[slice(*cut)].select("id", event=group_of + sum(map(len, rows))))
            rows.append(described.with_columns(kind=pl.lit("development")))
    return pl.concat(labels, how="vertical_relaxed"), pl.concat(rows)
