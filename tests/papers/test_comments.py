import numpy as np
import polars as pl
import pytest

from graphevent.core.comment_links import COMMENTERS, PAIRS, CommentLinks
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.network import Scorer, network_of
from graphevent.papers.comment_merger import FEATURES, LinkedPairs, count_mistakes, fit_merger, numbered_pairs
from graphevent.papers.link_statistics import commenting, splits
from graphevent.papers.models import PaperModel
from graphevent.papers.obstacles import NotPossibleError
from graphevent.papers.parts import Part
from tests.papers.plain import documents_of

# Its odds of a merge are ((1 + total comments) / 4) to the fourth power.
BY_TOTAL = Scorer(FEATURES, network_of([np.array([[4, 0, 0, 0, -4 * np.log(4)]])], np.zeros(4)), 0.995)


def links_of(pairs, commenters=()):
    return CommentLinks(
        pl.DataFrame([(*pair, 0, 0) for pair in pairs], PAIRS, orient="row"),
        pl.DataFrame(commenters, COMMENTERS, orient="row"),
    )


def test_comment_statistics_by_hand():
    posts = [("ann", "x"), ("bob", "x"), ("bob", "y"), ("cy", "y"), ("di", "z"), ("ed", "z")]
    documents = documents_of([{"author": author, "label": label} for author, label in posts])
    # ann stays in her event; bob in his two; cy is half outside; di only on her own; zoe posted nothing.
    acts = [("ann", 1), ("bob", 0), ("bob", 3), ("cy", 2), ("cy", 4), ("di", 4), ("zoe", 0), (None, 0)]
    comments = pl.DataFrame([{"author": author, "parent": f"d{at:04}"} for author, at in acts])
    assert commenting(Part(documents, comments)) == pytest.approx((5, 3 / 5, 1 / 3, 2 / 3))
    with pytest.raises(NotPossibleError):
        commenting(Part(documents, comments.tail(3)))


def test_splits_by_hand():
    events, clusters = np.array([[0, 0, 1, 1, 2, 3, 3], [0, 1, 2, 3, 3, 4, 4]])
    assert splits(clusters, events) == (4, 0.5, 0.5)
    assert splits(events, events) == (4, 0, None)


def test_features_by_hand():
    commenters = [("0", "p", 3), ("0", "q", 7), ("1", "r", 4)]
    linked = numbered_pairs(links_of([("1", "0", 3, 2, 1)], commenters), np.arange(3))
    assert linked.pairs.tolist() == [[0, 1]]
    assert linked.features[0] == pytest.approx([np.log(6), np.log(2), 3 / 10, 2 / 4])


@pytest.mark.parametrize(
    ("settings", "state", "oldest"),
    [
        (MergeSettings("all"), {}, [0, 0, 0]),
        (MergeSettings("fcfs"), {}, [0, 0, 2]),
        (MergeSettings(), {}, [0, 1, 0]),
        (MergeSettings(theta=0.6), {}, [0, 0, 2]),
        (MergeSettings("fcfs"), {"frozen": np.array([False, True, False])}, [0, 1, 0]),
        (MergeSettings("all"), {"fresh": np.array([False, True, False])}, [0, 0, 2]),
        (MergeSettings(), {"oldest": np.array([0, 1, 1])}, [0, 0, 0]),
    ],
)
def test_the_papers_three_clusters(settings, state, oldest):
    """The classifier joins the first two, is surer of the first and third, and keeps the last two apart."""
    links = links_of([("a", "b", 5, 0, 0), ("a", "c", 20, 9, 2), ("b", "c", 1, 0, 0)])
    merged = PaperModel(None, BY_TOTAL).merge(pl.Series(list("abc")), None, links, settings, **state)
    assert merged.oldest.tolist() == oldest
    assert set(merged.evidence["partner"]) == {"a"}
    assert set(merged.evidence["round"]) == {1}


def test_the_classifier_learns_from_pure_pairs_alone_and_its_mistakes_are_counted():
    pairs = np.arange(600).reshape(-1, 2)
    kind = np.arange(300) % 3  # of one event; of two; and with a mixed cluster, which must teach nothing
    total = np.choose(kind, [9, 1, 9])
    total[[0, 1]] = 1, 9
    events = np.column_stack([pairs[:, 0], pairs[:, 0] + (kind > 0)]).ravel()
    mixed = pairs[kind == 2, 0]
    cluster_of, events = np.concatenate([np.arange(600), mixed]), np.concatenate([events, mixed + 1000])
    linked = LinkedPairs(600, pairs, total, np.zeros(300), np.zeros((300, 2)))
    merger = fit_merger(linked, cluster_of, events)
    assert count_mistakes(merger, linked, cluster_of, events) == (200, 100, 1, 1)
    # 99 right and one wrong, which costs double.
    assert linked.probability(merger)[3] == pytest.approx(99 / 101, abs=0.01)
    with pytest.raises(NotPossibleError, match="0 across events"):
        fit_merger(linked.only(kind == 0), cluster_of, events)
