import json

import numpy as np
import pytest
from sklearn.metrics import normalized_mutual_info_score

from graphevent.core.model import load_model, read_model_file, write_model_file
from graphevent.core.network import network_of, probabilities
from graphevent.errors import ModelError
from graphevent.measures import score
from graphevent.training.perceptron import fit_network


@pytest.mark.parametrize("seed", range(10))
def test_scores_agree_with_their_definitions(seed):
    truth, found = np.random.default_rng(seed).integers(0, [[1 + seed], [1 + seed // 2]], (2, 60))
    same_event, same_group = truth[:, None] == truth, found[:, None] == found
    both = (same_event & same_group).sum(axis=1)
    precision, recall = (both / same_group.sum(axis=1)).mean(), (both / same_event.sum(axis=1)).mean()
    nmi, bcubed = normalized_mutual_info_score(truth, found), 2 * precision * recall / (precision + recall)
    assert score(truth, found) == pytest.approx((nmi, bcubed, precision, recall, len(set(found))))


def test_the_compiled_network_agrees_with_matrix_products():
    random = np.random.default_rng(0)
    layers, fill = [random.normal(size=shape) for shape in ((9, 6), (4, 10), (1, 5))], random.normal(size=5)
    features = np.where(random.random((50, 5)) < 0.2, np.nan, random.normal(size=(50, 5))).astype(np.float32)
    units = np.where(np.isnan(features), fill, features)
    for layer in layers:
        odds = units @ layer[:, :-1].T + layer[:, -1]
        units = np.maximum(odds, 0)
    assert np.allclose(
        probabilities(network_of(layers, fill), features), 1 / (1 + np.exp(-odds[:, 0])), atol=1e-5
    )


@pytest.mark.parametrize(("cost", "expected"), [(1, 0.5), (3, 0.25)])
def test_a_dearer_false_merge_lowers_an_even_chance_by_that_cost(cost, expected):
    features, same = (
        np.random.default_rng(0).normal(50, 9, (4000, 2)).astype(np.float32),
        np.arange(4000) % 2 == 0,
    )
    network = fit_network(features, same, hidden=(4,), cost=cost, steps=600, rate=0.02)
    assert probabilities(network, features).mean() == pytest.approx(expected, abs=0.03)


def test_training_goes_on_from_the_given_network():
    features = np.random.default_rng(0).normal(5, 3, (1000, 2)).astype(np.float32)
    first = fit_network(features, features[:, 0] > 5, steps=200)
    second = fit_network(features * 2, features[:, 1] > 5, steps=1, rate=1e-9, start=first)
    assert np.allclose(probabilities(second, features), probabilities(first, features), atol=1e-3)


def test_a_model_file_reads_back_exactly(tmp_path):
    model = load_model()
    write_model_file(model.to_json(), tmp_path / "model.json")
    again = load_model(tmp_path / "model.json")
    assert np.array_equal(again.merger.network.parameters, model.merger.network.parameters)
    assert again.to_json() == model.to_json()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: model.update(format_version=3), "format version 3"),
        (lambda model: model.pop("format"), "not a graphevent model"),
        (lambda model: model.pop("merger"), "damaged"),
        (lambda model: model["merger"]["layers"].pop(), "damaged"),
        (lambda model: model["merger"].update(layers=[]), "damaged"),
        (lambda model: model["merger"]["features"].insert(0, "mood"), "other features, such as 'mood'"),
        (lambda model: model["merger"]["features"].pop(), "do not fit"),
        (lambda model: model.update(signals={"terms": 99}), "no version 99 of a signal 'terms'"),
        (lambda model: model.update(signals={"smell": 1}), "signal 'smell'"),
        (lambda model: model["similarity"].update(threshold=7), "out of range"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause(tmp_path, damage, message):
    content = read_model_file()
    damage(content)
    (tmp_path / "model.json").write_text(json.dumps(content))
    with pytest.raises(ModelError, match=message):
        load_model(tmp_path / "model.json")


@pytest.mark.parametrize("content", [b"", b"\x80\x04pickle", b"[" * 100_000])
def test_other_files_are_not_models(tmp_path, content):
    (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(ModelError, match="not a graphevent model"):
        load_model(tmp_path / "model.json")


def test_a_feature_that_never_varied_has_no_say_when_it_does():
    features = np.random.default_rng(0).normal(5, 3, (1000, 2)).astype(np.float32)
    network = fit_network(features * [1, 0], features[:, 0] > 5, steps=50, noise=0.1)
    assert np.array_equal(
        probabilities(network, features), probabilities(network, features * np.float32([1, 0]))
    )


@pytest.mark.parametrize("leading", [False, True])
def test_examples_that_begin_with_a_whole_batch_of_one_answer(leading):
    features = np.repeat([[0.0], [1.0]], 600, axis=0)
    same = np.repeat([leading, not leading], 600)
    network = fit_network(features, same, steps=300, rate=0.02)
    assert np.array_equal(probabilities(network, features.astype(np.float32)) > 0.5, same)
