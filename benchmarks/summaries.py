"""What describing events costs, against scikit-learn's counting of the same documents' words and word pairs.

python -m benchmarks.summaries [DOCUMENTS]
"""

import sys
from time import process_time

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import CountVectorizer

from graphevent.core.profiles import unpack
from graphevent.core.window import Window, cut_windows
from graphevent.summaries.digests import digest_clusters
from graphevent.summaries.events import describe_events
from graphevent.training.worlds import photo_world, post_world


def seconds_to_describe(documents: pl.DataFrame) -> float:
    """CPU time for digests and descriptions. A cluster is a true event's part of one window."""
    event = documents["label"].rank("dense").to_numpy().astype(np.int64) - 1
    digests, profiles, events, seconds = [], [], [], 0.0
    for start, end in cut_windows(len(documents)):
        window = Window(documents[start:end])
        present, cluster_of = np.unique(event[start:end], return_inverse=True)
        events.append(present)
        profiles += window.packed_profiles(cluster_of)
        seconds -= process_time()
        digests += digest_clusters(window, cluster_of)
        seconds += process_time()
    authors = (
        documents.group_by("label").agg(pl.col("author").drop_nulls().n_unique()).sort("label")["author"]
    )
    unpacked = unpack(profiles)
    seconds -= process_time()
    describe_events(np.concatenate(events), digests, unpacked, authors.to_numpy())
    return seconds + process_time()


def seconds_to_count(documents: pl.DataFrame) -> float:
    """The first step of naming by class-based tf-idf: n-gram counts of each event's joined text."""
    text = pl.concat_str(
        "title", pl.col("tags").list.join(" "), "description", separator=" ", ignore_nulls=True
    )
    texts = documents.group_by("label").agg(text=text.str.join(" "))["text"].to_list()
    started = process_time()
    CountVectorizer(ngram_range=(1, 2)).fit_transform(texts)
    return process_time() - started


def main(size: int = 50_000) -> None:
    for name, world in (("photos", photo_world), ("posts", post_world)):
        documents = world(0, size).documents
        seconds_to_describe(documents)  # compiles
        ours, peer = seconds_to_describe(documents), seconds_to_count(documents)
        print(f"{len(documents):,} {name}: {ours:.2f} s, CountVectorizer {peer:.2f} s, {peer / ours:.1f}x")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
