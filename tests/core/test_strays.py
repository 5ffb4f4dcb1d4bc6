"""Placing strays after the rounds, and the evidence that is left."""

from dataclasses import replace

import networkx as nx
import numpy as np
import polars as pl
import pytest

from graphevent.core import tuning
from graphevent.core.collection import cluster_collection, merge_collection
from graphevent.core.comment_links import NO_LINKS, PAIRS, index_links
from graphevent.core.embedding import DETAIL, open_embedding, unit
from graphevent.core.merging.evidence import NUMBERED, after_moves
from graphevent.core.merging.rounds import merge_clusters
from graphevent.core.merging.scoring import Rounds
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.merging.strays import place_strays
from graphevent.core.model import Model, load_model
from graphevent.core.signals.base import Groups
from graphevent.core.weights import BURSTY, HOLDERS, WEIGHT
from graphevent.core.window import Window
from graphevent.measures import score
from graphevent.training.worlds import photo_world, post_world
from graphevent.training.worlds.mix import awkward_world
from graphevent.training.worlds.snapshots import snapshot_world
from tests.core.bilingual import bilingual_posts
from tests.core.builders import at, collection, dense

MODEL = load_model()
ROUNDS_ALONE = replace(MODEL, places_strays=False)
FIRE = "warehouse fire smoke docks blaze crews"
RACE = "marathon runners finish medal record race"
# The posts after each event's twelve: their text and hour, and the group that the rounds left them in.
STRAYS = [
    ("marathon runners medal", 2, 0),
    ("warehouse blaze crews", 2, 2),
    ("lovely soup recipe", 2, 1),
    ("knitting pattern wanted", 2, 3),
    ("warehouse fire smoke", 24 * 20, 4),
]


def placed(loose=range(29), closed=(), caution=1.0, links=NO_LINKS, **fields):
    """The group of each of STRAYS: 0 is the fire, 1 the race, and None means alone."""
    random = np.random.default_rng(0)
    posts = [
        (" ".join(random.choice(words.split(), 4, replace=False)), random.uniform(0, 4), group)
        for group, words in enumerate((FIRE, RACE))
        for _ in range(12)
    ] + STRAYS
    rows = [
        {"author": f"a{n}", "description": text, "uploaded_at": at(hour), **fields}
        for n, (text, hour, _) in enumerate(posts)
    ]
    documents = collection(rows)
    profiles = Window(documents, 0, MODEL.signals).profiles(documents["id"].str.slice(1).cast(int).to_numpy())
    rounds = Rounds(MODEL, profiles, index_links(links, documents["id"].sort()))
    group_of, each = np.array([group for *_, group in posts]), np.arange(len(posts))
    after = place_strays(rounds, group_of, np.isin(each, loose), np.isin(each, closed), caution).group_of
    assert caution > 1 or (after[:24] == group_of[:24]).all()
    return [group if (after == group).sum() > 1 else None for group in after[24:].tolist()]


def test_a_post_moves_to_its_event_or_leaves_one_that_it_does_not_fit():
    assert placed() == [1, 0, None, None, None]


def test_comments_hold_a_post_that_shares_no_word_with_its_event():
    pairs = pl.DataFrame([("d000026", "d000012", 1, 1, 1, 0, 0)], PAIRS, orient="row")
    assert placed(links=NO_LINKS._replace(pairs=pairs)) == [1, 0, 1, None, None]


def test_only_loose_posts_move_and_a_closed_event_takes_none():
    assert placed(loose=[25]) == [0, 0, 1, None, None]
    assert placed(loose=[24, 25], closed=[0]) == [1, None, 1, None, None]


def test_caution_keeps_posts_out_but_a_lack_of_it_admits_none_without_a_reason():
    assert placed(loose=range(24, 29), caution=1e9) == [None] * 5
    assert placed(caution=1e-3)[3] is None


def test_photos_stay_where_the_rounds_put_them():
    assert placed(taken_at=at(0)) == [0, None, 1, None, None]
    clustered = cluster_collection(photo_world(3, 1500).documents.drop_nulls("taken_at")[:800], MODEL)
    has_clock = (clustered.profiles.facts["with_taken"] > 0)[clustered.cluster_of]
    found = (merge_collection(clustered, model)[has_clock] for model in (MODEL, ROUNDS_ALONE))
    assert score(*found).bcubed == 1


def test_each_signals_judgement_agrees_with_plain_sums():
    model = MODEL.with_embedding(open_embedding())
    clustered = cluster_collection(bilingual_posts(), model)
    rounds = Rounds(model, clustered.profiles, index_links(NO_LINKS, clustered.ids))
    clusters, count = rounds.clusters, len(clustered.ids)
    group_of = np.arange(count) % 5
    groups = Groups(group_of, np.bincount(group_of, clusters.documents))
    homes = np.array([(event, cluster) for event in range(5) for cluster in range(0, count, 7)])
    own = {signal.name: prepared for signal, prepared in rounds.prepared.items()}
    signals = {signal.name: signal for signal in rounds.prepared}

    weight, bursty, holders = (
        dense(own["terms"].terms, len(own["terms"].holders), column) for column in (WEIGHT, BURSTY, HOLDERS)
    )
    strength, influence = weight + tuning.HOME_BURST * bursty, clusters.influence
    by_group = np.array([holders[group_of == group].sum(axis=0) for group in range(5)])
    telling = np.sqrt(((by_group**2).sum(axis=0) + 1) / (holders.sum(axis=0) ** 2 + 2))
    details = own["meaning"][:, DETAIL] * (clusters.facts["meaning_scale"] * influence)[:, None]
    times, shares = clusters.facts["moment"], clusters.originals[:, None] * [0.25, 0.5, 0.25]
    expected = {"terms": [], "meaning": [], "time": []}
    for event, cluster in homes:
        rest = np.arange(count) != cluster
        others = rest & (group_of == event)
        size, held = influence[others].sum(), holders[others].sum(axis=0)
        mine = telling * strength[cluster] / influence[cluster]
        elsewhere = (holders[rest & ~others].sum(axis=0) + 2) / influence.sum()
        expected["terms"].append(
            tuning.HOME_BY_LIKENESS * np.sqrt(mine @ strength[others].sum(axis=0) / size)
            + tuning.HOME_BY_SURPRISE * mine @ np.log1p(tuning.OWN_TERM_SHARE * held / (size + 2) / elsewhere)
        )
        one, other = unit(np.array([details[cluster], details[others].sum(axis=0)]))
        expected["meaning"].append(tuning.HOME_BY_MEANING * clusters.facts["trust"][cluster] * one @ other)
        gaps = np.abs(times - times[cluster, 1])
        pace = sum(
            hours**-tuning.PACE_POWER * (shares * (gaps < hours)).sum(1) for hours in tuning.PACE_HOURS
        )
        expected["time"].append(np.log(pace[others].sum() / (pace[rest].sum() + tuning.STRAY_PACE)))

    for name, step, error in (
        ("terms", "belonging", 1e-3),
        ("meaning", "belonging", 0.1),
        ("time", "home_prior", 1e-3),
    ):
        found = getattr(signals[name], step)(own[name], clusters, groups, homes)
        assert np.ptp(found) > 1
        assert found == pytest.approx(expected[name], abs=error)


def test_posts_gain_and_an_event_that_fills_its_time_takes_no_chatter():
    def gain(documents):
        clustered = cluster_collection(documents, MODEL)
        now, before = (
            score(documents["label"], merge_collection(clustered, m)) for m in (MODEL, ROUNDS_ALONE)
        )
        return now.bcubed - before.bcubed, now.precision - before.precision

    assert np.mean([gain(snapshot_world(9100 + seed).documents)[0] for seed in range(10)]) > 0.005
    # These are slices of a few hours.
    assert min(gain(awkward_world(seed).documents)[1] for seed in (6003, 6004, 6009)) > -0.05


@pytest.fixture(scope="module")
def clustered():
    return cluster_collection(post_world(5, 3000).documents, MODEL)


def merged(clustered, model=MODEL, settings=None, **options):
    settings = settings or MergeSettings()
    return merge_clusters(clustered.ids, clustered.profiles, NO_LINKS, model, settings, **options)


def test_settled_events_lose_nothing(clustered):
    position = np.arange(len(clustered.ids))
    # Pairs that have nothing in common, which would come apart if they could.
    oldest = np.where(position < 200, position - position % 2, position)
    after = merged(clustered, oldest=oldest, fresh=position >= 100).oldest
    assert (after[:200:2] == after[1:200:2]).all()


@pytest.mark.parametrize(
    "settings", [MergeSettings("fcfs"), MergeSettings("all"), MergeSettings(rounds=1), MergeSettings(theta=1)]
)
def test_the_papers_ways_place_no_strays(clustered, settings):
    now, before = (merged(clustered, model, settings).oldest for model in (MODEL, ROUNDS_ALONE))
    assert (now == before).all()


def test_a_higher_theta_still_gives_more_events(clustered):
    counts = [len(set(merged(clustered, settings=MergeSettings(theta=t)).oldest)) for t in (0.5, 0.9, 0.999)]
    assert counts == sorted(set(counts))


def test_a_model_that_does_not_say_so_places_none():
    content = MODEL.to_json()
    assert Model.from_json(content).places_strays
    del content["places_strays"]
    assert not Model.from_json(content).places_strays


def moved(joins, before, after):
    """Each join is a cluster and its partner, and is known afterwards by its round, counted from 1."""
    rows = [(cluster, partner, 0.9, n, 0, 0, 0.5) for n, (cluster, partner) in enumerate(joins, 1)]
    evidence = pl.DataFrame(rows, NUMBERED, orient="row")
    return after_moves(evidence, np.array(before), np.array(after), np.full(len(after), 0.7), 99)


def test_a_merge_keeps_its_evidence_when_its_oldest_cluster_leaves():
    """0 leaves the group that 2 and then 1 had joined, and becomes the oldest of another."""
    evidence = moved([(2, 0), (1, 0), (4, 3)], [0, 0, 0, 1, 1], [1, 0, 0, 1, 1])
    assert evidence["cluster", "partner", "round", "probability"].rows() == [
        (2, 1, 2, 0.9),
        (4, 3, 3, 0.9),
        (3, 0, 99, 0.7),
    ]


@pytest.mark.parametrize("seed", range(40))
def test_evidence_stays_a_tree_from_each_events_oldest(seed):
    random, count = np.random.default_rng(seed), 16
    before, joins = np.arange(count), []
    for _ in range(11):
        partner, cluster = np.sort(random.choice(np.unique(before), 2, replace=False)).tolist()
        joins.append((cluster, partner))
        before[before == cluster] = partner
    after = np.where(random.random(count) < 0.4, random.choice([*set(before), 20, 21], count), before)
    graph = nx.DiGraph(moved(joins, before, after)["partner", "cluster"].rows())
    graph.add_nodes_from(range(count))
    assert nx.is_branching(graph)
    for group in set(after):
        oldest, *others = np.flatnonzero(after == group).tolist()
        assert nx.descendants(graph, oldest) == set(others)
