from functools import partial

import numpy as np
import pytest

from graphevent.core import window
from graphevent.core.model import load_model
from graphevent.core.network import probabilities
from graphevent.core.profiles import unpack
from graphevent.core.weights import BURSTY, WEIGHT
from graphevent.core.window import WINDOW_DOCUMENTS, cut_windows
from graphevent.training.examples import majority, truth_of
from graphevent.training.worlds import photo_world, post_world
from tests.core.builders import collection, dense

MODEL = load_model()
SCORER = MODEL.similarity
Window = partial(window.Window, signals=MODEL.signals)


def run(window):
    return window.run_pass(MODEL, record=True)


@pytest.mark.parametrize("world", [photo_world, post_world])
def test_features_and_choices_agree_with_a_recount_from_the_members(world):
    window = Window(world(1, 300).documents)
    result, context = run(window), window.context
    weight, bursty = (dense(window.weights.vectors, len(window.stems), column) for column in (WEIGHT, BURSTY))

    def cosine(one, other):
        return one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-6)

    for document, candidates in enumerate(result.candidates):
        candidates = candidates[candidates >= 0]
        for cluster, features in zip(candidates, result.features[document], strict=False):
            members = np.flatnonzero(result.founder[:document] == cluster)
            expected = {
                "cosine": cosine(weight[document], weight[members].sum(axis=0)),
                "bursty_cosine": cosine(bursty[document], bursty[members].sum(axis=0)),
                "contained": weight[document] ** 2 @ weight[members].any(axis=0),
                "gap_to_mean": np.log(abs(context.moment[document] - context.moment[members].mean()) + 0.05),
                "same_author": float(context.author[document] in context.author[members]),
                "size": np.log(len(members)),
                "authors": np.log1p(len(set(context.author[members]))),
            }
            assert {name: features[name] for name in expected} == pytest.approx(expected, abs=2e-3)
        met = result.features[document, : len(candidates)]
        liking = probabilities(SCORER.network, np.column_stack([met[name] for name in SCORER.features]))
        joins = liking.max(initial=0) > SCORER.threshold
        assert result.founder[document] == (candidates[liking.argmax()] if joins else document)


@pytest.mark.parametrize("world", [photo_world, post_world])
def test_the_few_candidates_nearly_always_hold_a_true_cluster_if_there_is_one(world):
    documents = world(2, 5000).documents
    result, truth = run(Window(documents)), truth_of(documents)
    label = majority(result.founder, truth)[0]
    met = ((label[result.candidates] == truth[:, None]) & (result.candidates >= 0)).any(axis=1)
    could_meet = np.ones(len(truth), bool)
    could_meet[np.unique(truth, return_index=True)[1]] = False
    assert met[could_meet].mean() > 0.95


def test_borrowed_documents_join_nothing_and_draw_nothing():
    window = Window(photo_world(3, 400).documents, borrowed=150)
    result = run(window)
    assert len(result.founder) == 250
    assert result.founder.min() == 150
    assert window.profiles(window.number_clusters(result)).facts["documents"].sum() == 250


@pytest.mark.parametrize(
    "rows", [[{}], [{}] * 5, [{"title": "same", "author": "a"}] * 5, [{"title": "!!"}, {"tags": []}]]
)
def test_bare_and_identical_documents_get_profiles(rows):
    window = Window(collection(rows))
    assert unpack(window.packed_profiles(window.number_clusters(run(window)))).facts[
        "documents"
    ].sum() == len(rows)


@pytest.mark.parametrize("documents", [0, 1, WINDOW_DOCUMENTS, WINDOW_DOCUMENTS + 1, 268_754])
def test_windows_cover_all_documents_evenly(documents):
    windows = cut_windows(documents)
    assert [row for start, end in windows for row in range(start, end)] == list(range(documents))
    assert all(
        min(documents, WINDOW_DOCUMENTS // 2) <= end - start <= WINDOW_DOCUMENTS for start, end in windows
    )
