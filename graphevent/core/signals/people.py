"""Who posted, and how much.

In version 2, an account that wrote nearly all of a window's posts is no evidence, and each is its own visit.
"""

import zlib
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core import tuning
from graphevent.core.context import Context, log_hours
from graphevent.core.signals.base import (
    Clusters,
    Columns,
    Documents,
    Groups,
    Members,
    Search,
    Signal,
    Summary,
    as_listed,
    as_rows,
    keyed_entry,
    log_count,
    of_both,
    sided,
)
from graphevent.core.signals.overlap import overlap
from graphevent.core.signals.recent import Growing, Recent, recent_by, touch
from graphevent.hashing import EMPTY, empty_table, pair_key, slot_of
from graphevent.kernels import kernel
from graphevent.sparse import Rows, add_up, gather, row_of_entries, strongest, with_dense_keys


class State(NamedTuple):
    recent: Recent  # by author; the documents without one share a key
    table: np.ndarray  # keyed by a cluster and an author
    latest: np.ndarray  # for each slot of the table, that author's latest document in that cluster
    authors: np.ndarray  # for each cluster


class _Grouped(NamedTuple):
    authors: Rows  # each author's share of the documents
    traits: Columns


class People(Signal):
    name = "people"
    latest = 2
    facts = np.dtype([("authors", "<f4")])
    entry = keyed_entry(1)  # the documents by each of the most active
    pass_features = (
        *("has_author", "same_author", "follows_author", "author_gap", "author_upload_gap"),
        *("size", "authors"),
    )
    pair_features = ("shared_authors", *sided("by_shared_authors", "documents", "authors"))

    def start_pass(self, window: Documents) -> State:
        author = window.context.source
        table = empty_table(len(author))
        latest, authors = np.zeros(len(table), np.int64), np.zeros(len(author), np.int64)
        return State(recent_by(author, tuning.MET_BY_AUTHOR), table, latest, authors)

    def summarise(self, window: Documents, members: Members) -> Summary:
        def documents_by(author: np.ndarray) -> Rows:
            named = author >= 0
            return gather(members.cluster[named], author[named], np.ones((named.sum(), 1)), members.count)

        everyone = documents_by(window.context.author[members.rows])
        people = documents_by(window.context.source[members.rows])
        kept = strongest(people, people.values[:, 0], tuning.PROFILE_AUTHORS)
        names = window.documents["author"].drop_nulls().unique().sort().cast(pl.Binary).to_list()
        hashes = np.fromiter(map(zlib.crc32, names), np.int64, len(names))
        return Summary(
            {"authors": np.diff(everyone.offsets)}, as_listed(kept._replace(keys=hashes[kept.keys]))
        )

    def prepare(self, clusters: Clusters) -> Rows:
        return with_dense_keys(as_rows(clusters.lists[self.name]))

    def group(self, prepared: Rows, clusters: Clusters, groups: Groups) -> _Grouped:
        authors = add_up(prepared, groups.group_of, len(groups))
        authors.values[:, 0] /= groups.documents[row_of_entries(authors.offsets)]
        listed = np.diff(prepared.offsets)
        # An archive's clusters count their author, and list none.
        unlisted = groups.total((clusters.facts["authors"] - listed) * (listed > 0))
        traits = {
            "documents": np.log(np.minimum(groups.documents, 3000)),
            "authors": log_count(np.diff(authors.offsets) + unlisted, 2000),
        }
        return _Grouped(authors, traits)

    def propose(self, groups: Groups) -> list[Search]:
        authors, moment = groups.parts[self.name].authors, groups.parts["time"].moment
        return [Search(authors, moment, np.ones(len(groups), bool), wanted=2, scanned=2)]

    def measure(self, groups: Groups, pairs: np.ndarray) -> Columns:
        names = ("shared_authors", *sided("by_shared_authors"))
        return dict(zip(names, overlap(pairs, groups.parts[self.name].authors), strict=True))

    def features(self, groups: Groups, pairs: np.ndarray, measures: Columns) -> Columns:
        return {
            "shared_authors": log_count(measures["shared_authors"]),
            **{name: np.sqrt(measures[name]) for name in sided("by_shared_authors")},
            **of_both(groups.parts[self.name].traits, pairs),
        }


@kernel
def compare(
    state: State, context: Context, document: int, clusters: Growing, met: np.ndarray, out: np.ndarray
) -> None:
    author = context.source[document]
    for place in range(len(met)):
        cluster, row = met[place], out[place]
        slot = slot_of(state.table, pair_key(cluster, author))
        row.has_author, row.same_author = author >= 0, state.table[slot] != EMPTY
        row.follows_author = state.recent.clusters[state.recent.key[document], 0] == cluster
        row.author_gap = row.author_upload_gap = np.nan
        if row.same_author:
            row.author_gap = log_hours(context.moment[document] - context.moment[state.latest[slot]])
            row.author_upload_gap = log_hours(
                context.uploaded[document] - context.uploaded[state.latest[slot]]
            )
        row["size"] = np.log(np.float32(min(clusters.size[cluster], 500)))
        row.authors = np.log(np.float32(1 + min(state.authors[cluster], 200)))


@kernel
def add(state: State, context: Context, document: int, cluster: int) -> None:
    if context.source[document] >= 0:
        key = pair_key(cluster, context.source[document])
        slot = slot_of(state.table, key)
        state.authors[cluster] += state.table[slot] == EMPTY
        state.table[slot], state.latest[slot] = key, document
    touch(state.recent.clusters, state.recent.key[document], cluster)
