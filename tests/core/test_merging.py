from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from graphevent.core.collection import cluster_collection
from graphevent.core.comment_links import COMMENTERS, NO_LINKS, PAIRS, CommentLinks
from graphevent.core.merging.rounds import merge_clusters
from graphevent.core.merging.settings import PAPER_THETA, MergeSettings
from graphevent.core.merging.strategies import merge_all, merge_fcfs
from graphevent.core.model import load_model
from graphevent.core.window import Window
from graphevent.errors import InputError
from graphevent.sparse import with_dense_keys
from graphevent.training.worlds import post_world
from tests.core.builders import at, collection, dense

MODEL = load_model()


def test_the_second_papers_three_clusters():
    """(C1, C2) and (C1, C3) should merge, and (C2, C3) should not."""
    pairs = np.array([[0, 1], [0, 2], [1, 2]])
    sure, unsure = np.array([0.999, 0.999, 0.1]), np.array([0.9, 0.999, 0.1])
    assert merge_all(3, pairs, sure)[0].tolist() == [0, 0, 0]
    assert merge_fcfs(3, pairs, sure)[0].tolist() == [0, 0, 2]
    assert merge_fcfs(3, pairs, sure, PAPER_THETA)[0].tolist() == [0, 0, 2]
    assert merge_fcfs(3, pairs, unsure)[0].tolist() == [0, 0, 2]
    assert merge_fcfs(3, pairs, unsure, PAPER_THETA)[0].tolist() == [0, 1, 0]


@pytest.mark.parametrize("seed", range(25))
def test_strategies_agree_with_plain_versions(seed):
    random = np.random.default_rng(seed)
    count, theta = 14, random.choice([0.5, 0.8])
    pairs = np.argwhere(np.triu(random.random((count, count)) < 0.3, 1))
    probability = random.random(len(pairs)) ** 0.6
    scored = dict(zip(map(tuple, pairs.tolist()), probability, strict=True))
    groups = []
    for cluster in range(count):
        willing = [
            group
            for group in groups
            if scored.get((group[0], cluster), 0) >= theta
            and all(scored.get((m, cluster), 1) >= 0.5 for m in group)
        ]
        if willing:
            max(willing, key=lambda group: scored[group[0], cluster]).append(cluster)
        else:
            groups.append([cluster])
    founder = merge_fcfs(count, random.permuted(pairs, axis=1), probability, theta)[0]
    assert [np.flatnonzero(founder == group[0]).tolist() for group in groups] == groups

    agreeing = pairs[probability >= 0.5]
    component = connected_components(coo_array((np.ones(len(agreeing)), agreeing.T), (count, count)))[1]
    assert merge_all(count, pairs, probability)[0].tolist() == [np.argmax(component == c) for c in component]


def test_theta_falls_from_the_papers_to_the_last():
    thetas = MergeSettings(theta=0.6).thetas(0.4)
    assert thetas == sorted(thetas, reverse=True)
    assert (thetas[0], thetas[-1]) == (pytest.approx(PAPER_THETA), 0.6)
    assert MergeSettings(rounds=1).thetas(0.4) == [0.4]
    assert MergeSettings(theta=1, rounds=2).thetas(0.4) == [1, 1]


@pytest.mark.parametrize(
    "wrong",
    [
        {"strategy": "best"},
        {"theta": 2},
        {"theta": float("nan")},
        {"rounds": 0},
        {"strategy": "all", "theta": 0.9},
    ],
)
def test_bad_settings_are_refused(wrong):
    with pytest.raises(InputError):
        MergeSettings(**wrong)


@pytest.fixture(scope="module")
def clustered():
    return cluster_collection(post_world(5, 3000).documents, MODEL)


def merged(clustered, settings=None, **options):
    return merge_clusters(
        clustered.ids, clustered.profiles, NO_LINKS, MODEL, settings or MergeSettings(), **options
    )


def test_cosines_in_every_round_agree_with_dense_sums(clustered):
    rounds = []
    merged(clustered, watch=lambda seen, _: rounds.append(seen))
    facts, terms = clustered.profiles.facts, with_dense_keys(clustered.profiles.terms)
    influence = np.sqrt(facts["originals"] * np.minimum(facts["authors"], facts["originals"]))
    vectors = dense(terms, terms.keys.max() + 1) * (influence / facts["documents"])[:, None]
    assert len(rounds) > 3
    for seen in (rounds[0], rounds[-1]):
        sums = coo_array((np.ones(len(facts)), (seen.groups.group_of, np.arange(len(facts))))) @ vectors
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        assert np.allclose(seen.measures["cosine"], (sums @ sums.T)[*seen.pairs.T], atol=1e-4)
        assert len(seen.pairs) <= 16 * len(sums)


@pytest.mark.parametrize("strategy", ["fcfs-theta", "fcfs", "all"])
def test_each_cluster_but_an_events_oldest_has_one_reason(clustered, strategy):
    result = merged(clustered, MergeSettings(strategy))
    cluster, partner = (result.evidence[name].cast(int).to_numpy() for name in ("cluster", "partner"))
    assert sorted(cluster) == np.flatnonzero(result.oldest != np.arange(len(result.oldest))).tolist() != []
    assert (result.oldest[cluster] == result.oldest[partner]).all()
    assert (result.oldest <= np.arange(len(result.oldest))).all()


def test_threads_change_nothing(clustered):
    with ThreadPoolExecutor(3) as threads:
        assert merged(clustered, mapper=threads.map).evidence.equals(merged(clustered).evidence)


def test_frozen_clusters_stay_alone_and_old_ones_wait_for_a_fresh_one(clustered):
    position = np.arange(len(clustered.ids))
    frozen, fresh = position % 5 == 0, position % 2 == 0
    oldest = merged(clustered, frozen=frozen, fresh=fresh).oldest
    size = np.bincount(oldest)[oldest]
    assert (size[frozen] == 1).all()
    assert (np.bincount(oldest, fresh)[oldest][size > 1] > 0).all()
    assert size.max() > 1


def three_groups(hours):
    rows = [
        {"author": f"a{group}", "title": "harbour fire", "uploaded_at": at(hours[group] + n / 60)}
        for group, size in enumerate((1, 9, 8))
        for n in range(size)
    ]
    return pl.Series(["x", "y", "z"]), Window(collection(rows), 0, MODEL.signals).profiles(
        np.repeat([0, 1, 2], (1, 9, 8))
    )


def test_a_stray_document_cannot_join_two_groups_that_do_not_agree():
    def agree(seen, probability):
        probability[:] = 0.9 + seen.pairs[:, 0] / 100
        probability[seen.pairs.min(axis=1) > 0] = 0.6  # neither admits nor objects

    settings = MergeSettings(theta=0.8, rounds=1)
    result = merge_clusters(*three_groups((0, 1, 2)), NO_LINKS, MODEL, settings, watch=agree)
    assert result.oldest.tolist() == [0, 1, 0]


def test_groups_weeks_apart_are_never_paired():
    result = merge_clusters(*three_groups((0, 1, 24 * 30)), NO_LINKS, MODEL, MergeSettings(theta=0))
    assert result.oldest.tolist() == [0, 0, 2]


def test_later_rounds_add_up_comment_features():
    pairs = pl.DataFrame(
        [("x", "z", 2, 1, 1, 1, 0), ("z", "y", 3, 0, 0, 1, 1), ("x", "y", 9, 9, 1, 4, 4)], PAIRS, orient="row"
    )
    commenters = pl.DataFrame([("x", "p", 10), ("y", "q", 10), ("z", "p", 8)], COMMENTERS, orient="row")
    rounds = []
    links, settings = CommentLinks(pairs, commenters), MergeSettings(rounds=1)
    merge_clusters(
        *three_groups((0, 1, 2)),
        links,
        MODEL,
        settings,
        oldest=np.array([0, 0, 2]),
        watch=lambda seen, _: rounds.append(seen),
    )
    expected = {
        "total_comments": 6,
        "mutual_comments": 1,
        "total_reposts": 2,
        "total_favourites": 1,
        "larger_share": 4 / 20,
        "smaller_share": 2 / 8,
        "shared_commenters": 1,
    }
    assert {name: rounds[0].measures[name].item() for name in expected} == pytest.approx(expected)
