import math
from datetime import timedelta

import numpy as np
import pytest

from graphevent.papers.methods import Clusterer, Method
from graphevent.papers.names import FEATURES, METHODS, PLACE, TEXTS, TIME
from graphevent.papers.proximity import YEAR_MINUTES, from_log_scale, place_proximity, time_proximity
from graphevent.papers.representations import TEXT_SETTINGS, TextSetting, represent
from tests.papers.plain import START, Plain, awkward_documents, documents_of

PLAIN = TextSetting()


def random_method(name, random):
    def clusterer(feature):
        steps = [0, 0.15, 0.3, 0.5, 0.75, 1] if feature in TEXTS else [0, 0.6, 0.99, 0.9997, 0.9999999]
        return Clusterer(feature, TEXT_SETTINGS[random.integers(4)], float(random.choice(steps)))

    if name in FEATURES:
        return Method.alone(clusterer(name))
    weights = random.random(6) ** 2
    if name.startswith("CLASS"):
        weights *= random.choice([1, 1, -1], 6)
    weights /= np.abs(weights).sum()
    return Method(name, tuple(map(clusterer, FEATURES)), tuple(weights), float(random.integers(2, 16) / 20))


@pytest.mark.parametrize("name", METHODS)
def test_the_pruned_pass_equals_comparing_with_every_cluster(name):
    counts = set()
    for seed in range(8):
        plain = Plain(awkward_documents(seed))
        method = random_method(name, np.random.default_rng([seed, METHODS.index(name)]))
        expected, similarities = plain.cluster(method)
        found = method.cluster(plain.representation)
        assert found.cluster_of.tolist() == expected, method
        np.testing.assert_allclose(found.similarity, similarities, atol=1e-8)
        counts.add(max(expected))
    assert len(counts) > 2


def test_time_or_place_alone_can_draw_a_document_to_a_cluster_with_none_of_its_words():
    here = {"latitude": 48.0, "longitude": 2.0}
    rows = [
        {"title": "one", **here},
        {"title": "two", "taken_at": START - timedelta(days=900)},
        {"title": "six"},
    ]
    clusterers = tuple(Clusterer(feature, PLAIN, 0.0) for feature in ("Title", TIME, PLACE))
    by_time = Method("CLASS-LR", clusterers, (0.4, 0.6, 0.0), 0.5)
    assert by_time.cluster(represent(documents_of(rows))).cluster_of.tolist() == [0, 1, 0]
    rows[2] |= here
    by_place = Method("CLASS-LR", clusterers, (0.3, 0.3, 0.4), 0.5)
    assert by_place.cluster(represent(documents_of(rows))).cluster_of.tolist() == [0, 1, 0]


@pytest.mark.parametrize("name", ["ENS-PART", "ENS-SIM"])
def test_the_papers_example_of_a_consensus_score(name):
    """Section 5.2: time and place agree, tags do not, so the score is 0.25 + 0.35."""
    rows = [{"tags": [tag], "latitude": 40.7, "longitude": -74.0} for tag in ("radiohead", "metric")]
    clusterers = tuple(Clusterer(feature, PLAIN, 0.9) for feature in ("Tags", TIME, PLACE))
    found = Method(name, clusterers, (0.4, 0.25, 0.35), 0.5).cluster(represent(documents_of(rows)))
    assert found.similarity[1] == pytest.approx(0.6)


@pytest.mark.parametrize("name", METHODS)
def test_one_document_and_documents_with_nothing_but_a_time(name):
    method = random_method(name, np.random.default_rng(1))
    for rows in ([{}], [{}] * 5, [{"title": "the"}] * 5):
        plain = Plain(documents_of(rows))
        assert method.cluster(plain.representation).cluster_of.tolist() == plain.cluster(method)[0]


def test_proximities():
    assert [time_proximity(years * YEAR_MINUTES) for years in (0.0, -0.25, 1.0, 3.0)] == [1, 0.75, 0, 0]
    assert [place_proximity(chord) for chord in (0.0, 2.0, 4.0, math.nan)] == pytest.approx([1, 0.5, 0, 0])
    assert [from_log_scale(at, 99) for at in (0, 0.5, 1)] == pytest.approx([0, 1 - 9 / 99, 1])


def test_tf_idf_by_hand():
    documents = represent(documents_of([{"title": "jazz jazz park"}, {"title": "Park"}, {}]))
    weights = documents.text("Title", PLAIN)
    park = math.log(2) * math.log(4 / 2.5)
    assert sorted(weights[[0]].data) == pytest.approx([park, math.log(3) * math.log(4 / 1.5)])
    assert weights[[1]].data == pytest.approx([park])
    assert weights[[2]].nnz == 0


@pytest.mark.parametrize(
    ("setting", "shared"),
    list(zip(TEXT_SETTINGS, [1, 0, 3, 2], strict=True)),
    ids=["plain", "stop", "stem", "both"],
)
def test_stemming_and_stop_words(setting, shared):
    weights = represent(documents_of([{"title": "The running fêtes"}, {"title": "the runs FETE"}])).text(
        "Title", setting
    )
    assert len(set(weights[[0]].indices) & set(weights[[1]].indices)) == shared


def test_all_text_has_every_field_the_date_and_the_name_of_the_place():
    earlier = START - timedelta(days=1000)
    rows = [
        {"title": "a", "description": "b", "tags": ["c"], "latitude": 45.76, "longitude": 4.84},
        {"title": "a b c Lyon France August 2008 20080808", "taken_at": earlier},
    ]
    weights = represent(documents_of(rows)).text("All-Text", PLAIN)
    assert weights[[0]].nnz == 8
    assert set(weights[[0]].indices) < set(weights[[1]].indices)
