"""Average linkage against scipy's, and the levels in memory."""

import numpy as np
import polars as pl
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, squareform

from graphevent import EventFinder
from graphevent.core.levels.linkage import Items, link, unit_length
from graphevent.core.levels.stories import find_stories
from graphevent.core.signals.base import as_listed
from graphevent.sparse import Rows, gather, row_of_entries
from graphevent.summaries.developments import develop
from graphevent.summaries.events import DESCRIPTIONS
from graphevent.summaries.stories import describe_stories, story_labels
from graphevent.tables import DOCUMENTS, conform
from tests.stages.affairs import affair
from tests.stages.scenes import album
from tests.summaries.scenes import describe, frame, posts, reports, small_talk


def same_groups(one, other) -> bool:
    return len(set(zip(one, other, strict=True))) == len(set(one)) == len(set(other))


@pytest.mark.parametrize("seed", range(5))
def test_linkage_is_scipys(seed):
    chance, count = np.random.default_rng(seed), 80
    rows = np.repeat(np.arange(count), 4)
    vectors = unit_length(
        gather(rows, chance.integers(0, 25, len(rows)), chance.random((len(rows), 1)), count)
    )
    items = Items(chance.integers(0, 2, count), vectors, chance.random(count), chance.random((count, 3)))
    dense = np.zeros((count, 25))
    dense[row_of_entries(vectors.offsets), vectors.keys] = vectors.values[:, 0]
    apart = abs(items.time - items.time[:, None]) + cdist(items.place, items.place)
    likeness = dense @ dense.T * np.exp(-apart) * (items.part == items.part[:, None])
    expected = fcluster(linkage(squareform(1 - likeness, checks=False), "average"), 1 - 0.08, "distance")
    assert 5 < len(set(expected)) < 60
    assert same_groups(link(items, 0.08), expected)


def test_groups_that_the_runs_cut_apart_are_joined_again(monkeypatch):
    monkeypatch.setattr("graphevent.core.levels.linkage.CHUNK", 20)
    truth = np.arange(200) // 50 * 3 + np.arange(200) % 3
    vectors = gather(np.arange(200), truth, np.ones((200, 1)), 200)
    items = Items(np.zeros(200, np.int64), vectors, np.linspace(0, 1, 200), np.full((200, 3), np.nan))
    assert same_groups(link(items, 0.1), truth)


def test_photos_fall_into_scenes_by_time_and_place():
    elsewhere = album("kite", "cy", 0).with_columns(latitude=50.75)
    photos = pl.concat(
        [album("kite", "ana", 0), album("kite", "bo", 0.01), elsewhere, album("kite", "di", 0.4)]
    )
    group_of, scenes = develop(conform(photos, DOCUMENTS).with_columns(event=0))
    assert same_groups(group_of, [0] * 8 + [1] * 4 + [2] * 4)
    assert scenes.select("first_document", "authors").rows() == [
        ("ana-kite-0", 2),
        ("cy-kite-0", 1),
        ("di-kite-0", 1),
    ]


@pytest.mark.parametrize(("others", "hour"), [(0, -0.5), (40, -5)])
def test_near_copies_are_dated_by_the_report_that_they_copy(others, hour):
    news = "The Marigold ferry runs aground on rocks at Skerry Point"
    first = posts("first", [f"{news} {small_talk('remark', 9)}"], hour, hour)
    copies = posts("copy", [f"{news} http://t.co/{number}" for number in range(12)], 0, 3)
    rest = posts("rest", reports(others, "Marigold", "tugs", "refloat"), 8, 30)
    group_of, found = develop(frame(first + copies + rest).with_columns(event=0))
    assert len(set(group_of[:13])) == 1
    assert found.select("first_document", "start").row(group_of[1]) == ("d0", first[0]["uploaded_at"])


def test_documents_without_words_are_still_described():
    photos = conform(album("kite", "ana", 0).drop("title"), DOCUMENTS).with_columns(event=0)
    assert develop(photos)[1].select("name", "headline", "documents").rows() == [("Untitled", None, 4)]
    assert develop(photos.with_columns(uploaded_at="taken_at", taken_at=pl.lit(None, DOCUMENTS["taken_at"])))[
        1
    ].is_empty()


def test_the_finder_labels_rows_at_each_level():
    posts = affair()
    pieces = np.arange(48) // 8
    finder = EventFinder("development")
    labels = finder.fit_predict(posts)
    assert same_groups(labels[:48], pieces)
    assert finder.events_["documents"].to_list() == np.bincount(labels).tolist()
    assert "diesel" in finder.events_["headline"][int(labels[16])]

    finder = EventFinder("story")
    labels = finder.fit_predict(posts)
    assert same_groups(labels[:48], pieces == 5)
    assert finder.events_.select("kind", "events", "documents")[:2].rows() == [
        ("story", 2, 40),
        ("event", 1, 8),
    ]
    assert finder.events_["documents"].to_list() == np.bincount(labels).tolist()


def test_a_word_that_is_always_there_makes_no_story():
    def story_of(usual: str) -> list:
        # The collection talks of `usual` all along, and two bursts share the name Osric Vane.
        talk = [f"{small_talk(number, 4)} {usual * (number % 3 == 0)}" for number in range(900)]
        rows = [row | {"label": row["author"]} for row in posts("talk", talk, -600, 200)]
        rows += posts("one", reports(20, "Osric", "Vane", "resigns", "scandal"), 0, 3)
        rows += posts("two", reports(20, "Osric", "Vane", "trial", "opens"), 100, 103)
        events = describe(rows)
        return story_labels(pl.DataFrame([events["one"], events["two"]], DESCRIPTIONS)).to_list()

    assert story_of("Alder Meadow") == [0, 0]
    assert story_of("Osric Vane") == [None, None]


@pytest.mark.parametrize(("events", "is_story"), [(4, False), (12, True)])
def test_one_slight_word_joins_many_events_but_not_a_few(events, is_story):
    # Every two are 0.22 alike, by the one word.
    vectors = Rows(
        np.arange(events + 1) * 2,
        np.array([[0, own + 1] for own in range(events)]).ravel(),
        np.sqrt(np.tile([0.22, 0.78], events), dtype=np.float32)[:, None],
    )
    terms = [pair.tobytes() for pair in as_listed(vectors)[1].reshape(events, 2)]
    assert find_stories(terms, np.zeros(events)).tolist() == [0 if is_story else -1] * events


def test_news_outranks_prayers_and_its_own_retelling():
    news = [f"Lifeboats rescue passengers from the ferry {small_talk(n, 1)}" for n in range(16)]
    prayers = [f"I pray, my thoughts go to you {small_talk(-n, 1)}!" for n in range(1, 9)]
    rows = (
        posts("first", news[:8], 0, 0.2) + posts("pray", prayers, 1, 1.2) + posts("again", news[8:], 50, 50.2)
    )
    rows += posts("other", [small_talk(n + 50) for n in range(200)], 0, 50)
    group_of, found = develop(frame(rows).with_columns(event=0))
    first, pray, again = found["score"].gather(group_of[[0, 8, 16]])
    assert first > 1.5 * max(pray, again)


@pytest.mark.parametrize(("hours", "is_retelling"), [(10, True), (30, False)])
def test_news_that_is_told_again_some_hours_later_is_one_development(hours, is_retelling):
    news = [f"Lifeboats rescue passengers from the ferry {small_talk(n, 1)}" for n in range(16)]
    rows = posts("first", news[:8], 0, 0.2) + posts("again", news[8:], hours, hours + 0.2)
    rows += posts("other", [small_talk(n + 50) for n in range(200)], 0, 30)
    group_of, _ = develop(frame(rows).with_columns(event=0))
    assert same_groups(group_of[:16], [0] * 8 + [not is_retelling] * 8)


def test_a_story_of_many_events_is_named_by_their_keywords_as_people_spell_them():
    (event,) = describe(posts("it", reports(6, "ferry", "sinks"))).values()
    events = pl.DataFrame([event] * 5).with_columns(
        story=0, name=pl.lit("Ferry sinks"), headline=pl.lit("A TVK ferry sinks"), keywords=["tvk", "ferry"]
    )
    assert describe_stories(events)["name"].to_list() == ["TVK · Ferry"]
