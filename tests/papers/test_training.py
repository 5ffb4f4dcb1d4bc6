import json

import numpy as np
import pytest

from graphevent.core.model import write_model_file
from graphevent.errors import InputError, ModelError
from graphevent.measures import score
from graphevent.papers import tuning
from graphevent.papers.classifiers import learn_weights, sample_pairs, similarities
from graphevent.papers.methods import Clusterer, Method
from graphevent.papers.models import PaperModel
from graphevent.papers.names import CLASSIFIERS, FEATURES, SAMPLINGS, parse_method
from graphevent.papers.obstacles import NotPossibleError
from graphevent.papers.parts import Part, split
from graphevent.papers.representations import TEXT_SETTINGS, TextSetting
from graphevent.papers.significance import compare, critical_difference
from graphevent.papers.tuning import Tuner
from graphevent.stages.methods import model_in_file
from graphevent.training.worlds import photo_world
from tests.papers.plain import Plain, awkward_documents

CLUSTERERS = tuple(Clusterer(feature, TextSetting(), 0.5) for feature in FEATURES)


@pytest.fixture(scope="module")
def tuner():
    return Tuner(*split(*photo_world(3, 2400), 2))


@pytest.mark.parametrize(
    ("sampling", "pairs"),
    list(zip(SAMPLINGS, [500 * 40 // 10, 124_750 // 10 - 1, 10_000, 10_000], strict=True)),
)
def test_samples_have_the_papers_sizes_and_are_half_positive(sampling, pairs):
    random = np.random.default_rng(0)
    events = np.concatenate([np.arange(500) % 40, random.integers(0, 90, 700), [90]])
    documents, others = sample_pairs(sampling, events)
    same = events[documents] == (others if sampling.endswith("DC") else events[others])
    assert same.tolist() == [True] * (pairs // 2) + [False] * (pairs // 2)
    assert (documents.max() < 500) == sampling.startswith("TIME")
    if sampling.endswith("DD"):
        assert (documents != others).all()


def test_samples_that_cannot_be_drawn_say_why():
    with pytest.raises(NotPossibleError, match="single event"):
        sample_pairs("RANDOM-DC", np.zeros(50, int))
    with pytest.raises(NotPossibleError, match="no positive pair"):
        sample_pairs("RANDOM-DD", np.arange(50))
    one_event_first = np.arange(900) // 600
    with pytest.raises(NotPossibleError, match="first 500 documents are all of one event"):
        sample_pairs("TIME-DD", one_event_first)
    assert set(sample_pairs("TIME-DC", one_event_first)[1]) == {0, 1}


@pytest.mark.parametrize("groups", [7, 40])
def test_training_pairs_have_the_plain_similarities(groups):
    plain = Plain(awkward_documents(1, 40))
    group_of = np.arange(40) % groups
    documents, others = np.random.default_rng(2).integers(0, [40, groups], (150, 2)).T
    expected = [
        [plain.similarity(each, document, np.flatnonzero(group_of == other)) for each in CLUSTERERS]
        for document, other in zip(documents, others, strict=True)
    ]
    found = similarities(plain.representation, CLUSTERERS, group_of, documents, others)
    np.testing.assert_allclose(found, expected, atol=1e-7)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_classifier_weighs_most_the_feature_that_tells_events_apart(name):
    documents = awkward_documents(4, 200)
    documents = documents.with_columns(label=documents["tags"].list.first().fill_null("none"))
    part = Part(documents.with_columns(title="label"), documents.clear())
    weights = learn_weights(name, "TIME-DD", part.representation, part.events, CLUSTERERS)
    assert FEATURES[np.argmax(weights)] == "Title"
    assert np.abs(weights).sum() == pytest.approx(1)


def quality(part, method):
    scores = score(part.documents["label"], method.cluster(part.representation).cluster_of)
    return scores.nmi + scores.bcubed


def test_a_clusterer_has_the_best_setting_and_threshold_on_the_training_set(tuner):
    rivals = [
        Method.alone(Clusterer("Tags", each, step / 20)) for each in TEXT_SETTINGS for step in range(21)
    ]
    best = max(quality(tuner.training, rival) for rival in rivals)
    assert quality(tuner.training, tuner.fit("Tags")) == pytest.approx(best)


def test_an_ensembles_weights_and_threshold_come_from_the_validation_set(tuner):
    method = tuner.fit("ENS-SIM")
    qualities = np.array([quality(tuner.validation, Method.alone(each)) for each in method.clusterers])
    assert method.weights == pytest.approx(qualities / qualities.sum())
    rivals = [Method(method.name, method.clusterers, method.weights, step / 20) for step in range(21)]
    assert quality(tuner.validation, method) == pytest.approx(
        max(quality(tuner.validation, m) for m in rivals)
    )


def test_searches_see_only_the_stated_prefix(tuner, monkeypatch):
    monkeypatch.setattr(tuning, "SEARCH_DOCUMENTS", 300)
    documents = tuner.training.documents
    relabelled = documents.with_columns(
        label=documents["label"].clone().scatter(range(300, len(documents)), "x")
    )
    other = Tuner(Part(relabelled, tuner.training.comments), tuner.validation)
    assert other.fit("All-Text") == Tuner(tuner.training, tuner.validation).fit("All-Text")


def test_sets_are_thirds_of_the_labelled_documents_by_upload_time():
    documents, comments = photo_world(1, 300)
    documents = documents.with_columns(label=documents["label"].clone().scatter([0, 5], None))
    sets = split(documents.reverse(), comments, 3)
    assert [name for part in sets for name in part.documents["id"]] == list(
        documents.drop_nulls("label")["id"]
    )
    assert max(map(len, sets)) - min(map(len, sets)) <= 1
    assert all(set(part.comments["parent"]) <= set(part.documents["id"]) for part in sets)


def test_method_names():
    assert parse_method("class-svm:random-dd") == ("CLASS-SVM", "RANDOM-DD")
    assert parse_method("time") == ("Time/Date-Proximity", "TIME-DC")
    for wrong in ("k-means", "Tags:TIME-DD", "CLASS-LR:", ""):
        with pytest.raises(InputError, match="There is no method"):
            parse_method(wrong)


def test_a_model_survives_its_file(tuner, tmp_path):
    model = PaperModel(tuner.fit("CLASS-LR"), None)
    write_model_file(model.to_json(), tmp_path / "model.json")
    assert model_in_file(tmp_path / "model.json").method == model


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content.update(threshold=float("nan")),
        lambda content: content.update(features=[]),
        lambda content: content.update(merger={"layers": []}),
        lambda content: content["features"][0].update(name="Colour"),
        lambda content: content["features"][0].update(weight="much"),
        lambda content: content["features"].append(content["features"][-1]),
        lambda content: content.pop("merger"),
    ],
)
def test_a_damaged_model_is_refused(damage, tmp_path):
    content = json.loads(
        json.dumps(PaperModel(Method("ENS-SIM", CLUSTERERS, (1 / 6,) * 6, 0.5), None).to_json())
    )
    damage(content)
    write_model_file(content, tmp_path / "model.json")
    with pytest.raises(ModelError, match="Train it again"):
        model_in_file(tmp_path / "model.json")


def test_friedman_and_nemenyi_by_hand():
    found = compare({name: [score] * 10 for name, score in zip("cadb", [0.7, 0.9, 0.6, 0.8], strict=True)})
    # Ranks 1 to 4 in every slice: 12 * 10 / (4 * 5) * (1 + 4 + 9 + 16 - 25).
    assert found.friedman_statistic == pytest.approx(30)
    assert found.mean_ranks == {"a": 1, "b": 2, "c": 3, "d": 4}
    assert found.groups == [["a", "b"], ["b", "c"], ["c", "d"]]
    # The studentized range for two methods is the normal's 1.96, times the root of 2.
    assert critical_difference(2, 10) == pytest.approx(1.96 * np.sqrt(0.1), abs=1e-3)


def test_methods_that_always_tie_do_not_differ():
    found = compare(dict.fromkeys("abc", (0.5,) * 10))
    assert (found.friedman_p, found.groups) == (1, [["a", "b", "c"]])
