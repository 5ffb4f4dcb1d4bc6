"""The shipped model on synthetic worlds that it has not seen, whole and damaged."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from graphevent.core.collection import cluster_collection, merge_collection
from graphevent.core.comment_links import NO_LINKS, index_links
from graphevent.core.merging.scoring import Rounds
from graphevent.core.model import load_model
from graphevent.core.signals import FIRST
from graphevent.core.window import Window
from graphevent.errors import InputError
from graphevent.measures import score
from graphevent.tables import in_arrival_order
from graphevent.training.examples import majority, truth_of
from graphevent.training.own_labels import train_model
from graphevent.training.worlds import PhotoStyle, PostStyle, demo_world, photo_world, post_world
from graphevent.training.worlds.mix import KINDS, mixed_world, pointed_world
from tests.core.builders import at, collection

MODEL = load_model()
SEED = 9100


def events(documents, model=MODEL):
    return merge_collection(cluster_collection(documents, model), model)


def scored(documents, model=MODEL):
    return score(documents["label"], events(documents, model))


@pytest.fixture(scope="module")
def photos():
    return photo_world(SEED, 12_000)


@pytest.mark.parametrize(("generate", "style"), [(photo_world, PhotoStyle()), (post_world, PostStyle())])
@pytest.mark.parametrize("density", [1, 10])
def test_ordinary_and_dense_worlds(generate, style, density):
    result = scored(generate(SEED, 20_000, replace(style, per_day=density * style.per_day)).documents)
    # Among posts, over half of the lost precision is chatter that shares an event's words and joins it.
    assert result.precision >= (0.9 if generate is photo_world else 0.88)
    assert result.bcubed >= 0.85


@pytest.mark.parametrize(
    "fields",
    [
        ("tags",),
        ("title", "description"),
        ("title", "description", "tags"),
        ("latitude", "longitude"),
        ("author",),
        ("taken_at",),
        ("uploaded_at",),
    ],
)
def test_a_field_missing_throughout(photos, fields):
    result = scored(photos.without(*fields).documents)
    assert result.precision >= 0.88
    # With only upload times, the albums of one event are spread over weeks, and a third of the recall goes.
    assert result.bcubed >= (0.75 if "taken_at" in fields else 0.78)


@pytest.mark.parametrize(
    "clock",
    [pl.datetime(2000, 1, 1, time_unit="ms", time_zone="UTC"), pl.col("taken_at") - pl.duration(days=400)],
)
def test_a_fifth_of_the_cameras_with_a_wrong_clock(photos, clock):
    faulty = pl.col("author").str.contains("[05]$")
    result = scored(photos.documents.with_columns(taken_at=pl.when(faulty).then(clock).otherwise("taken_at")))
    assert result.precision >= 0.9
    assert result.bcubed >= scored(photos.documents).bcubed - 0.06


@pytest.mark.parametrize("generate", [photo_world, post_world])
def test_fifty_documents(generate):
    documents = [generate(SEED + seed, 3000).documents.slice(1500, 50) for seed in range(6)]
    assert np.mean([scored(part).bcubed for part in documents]) >= 0.8


def test_thousands_of_posts_with_one_date_and_no_time_still_find_each_other():
    documents = post_world(SEED, 4000).documents
    result = scored(in_arrival_order(documents.with_columns(uploaded_at=at(0))))
    assert result.precision >= 0.85
    assert result.bcubed >= 0.6


def test_one_authors_library():
    assert (
        scored(photo_world(SEED, 3000, PhotoStyle(per_day=5, owners=1, outings=0.4)).documents).bcubed >= 0.93
    )


def test_text_without_spaces_does_about_as_well():
    spaced, unspaced = (
        scored(post_world(SEED, 8000, PostStyle(unspaced=flag)).documents) for flag in (False, True)
    )
    assert unspaced.bcubed >= spaced.bcubed - 0.04


@pytest.mark.parametrize(
    ("first", "second", "fillers"),
    [
        (
            "渋谷で大規模な火災",
            "大阪マラソンが開催",
            "今日は とても 本当に 見ました びっくり 朝から ニュースで 友達と",
        ),
        ("台北发生强烈地震", "上海国际电影节开幕", "今天 真的 刚刚 看到了 朋友们 大家 新闻说 没想到"),
        ("น้ำท่วมใหญ่ที่เชียงใหม่", "คอนเสิร์ตริมหาดภูเก็ต", "วันนี้ มากเลย จริงๆ เพื่อน ตอนเช้า เห็นข่าว ทุกคน นะครับ"),
    ],
)
def test_two_events_on_one_day_in_japanese_chinese_and_thai(first, second, fillers):
    random = np.random.default_rng(0)
    rows = [
        {
            "author": f"a{number}",
            "description": "".join(
                random.permutation([(first, second)[number % 2], *random.choice(fillers.split(), 2)])
            ),
            "uploaded_at": at(random.uniform(0, 12)),
            "label": str(number % 2),
        }
        for number in range(80)
    ]
    assert scored(collection(rows)).bcubed >= 0.95


@pytest.mark.parametrize(
    ("topics", "posts", "hours"), [(2, 15, 3), (2, 40, 12), (3, 20, 6), (4, 50, 12), (2, 200, 24)]
)
@pytest.mark.parametrize("filling", [0, 4])
def test_a_few_hours_of_posts_about_a_few_things(topics, posts, hours, filling):
    subjects = (
        "warehouse fire smoke firefighters docks blaze evacuated",
        "marathon runners finish line medal record race",
        "election votes ballot mayor results count winner",
        "flood river rain sandbags bridge rescue water",
    )
    fillers = "the a is so wow just now today omg look at this really big here people see my"
    random, rows = np.random.default_rng(1), []
    for number in range(topics * posts):
        words = [
            *random.choice(subjects[number % topics].split(), 4, replace=False),
            *random.choice(fillers.split(), filling),
        ]
        when = at(random.uniform(0, hours))
        rows.append(
            {
                "author": f"a{number}",
                "description": " ".join(words),
                "uploaded_at": when,
                "label": str(number % topics),
            }
        )
    assert scored(collection(rows)).bcubed >= 0.9


def test_boilerplate_and_bots_make_no_giant_event():
    documents = post_world(SEED, 8000, PostStyle(per_day=200)).documents
    bot = pl.int_range(pl.len()) % 4 == 0
    documents = documents.with_columns(
        description=pl.when(bot)
        .then(pl.format("Deal {} of the day, click now", pl.col("id")))
        .otherwise("description")
        + " sent from my phone, follow for more",
        author=pl.when(bot).then(pl.lit("bot")).otherwise("author"),
        tags=pl.when(~bot).then("tags"),
        label=pl.when(bot).then("id").otherwise("label"),
    )
    found = events(documents)
    assert np.bincount(found[(documents["author"] == "bot").to_numpy()]).max() < 0.05 * len(documents)
    assert (
        score(
            *documents.with_columns(found=found).filter(pl.col("author") != "bot")["label", "found"]
        ).precision
        >= 0.9
    )


@pytest.mark.parametrize("generate", [photo_world, post_world])
def test_the_few_merge_candidates_connect_nearly_all_of_each_event(generate):
    """Scoring all pairs could do no better than a recall of 1."""
    documents = generate(SEED, 6000).documents
    clustered = cluster_collection(documents, MODEL)
    label = majority(clustered.cluster_of, truth_of(documents))[0]
    rounds = Rounds(MODEL, clustered.profiles, index_links(NO_LINKS, clustered.ids))
    pairs = rounds.candidates(np.arange(len(label))).pairs
    true = pairs[label[pairs[:, 0]] == label[pairs[:, 1]]]
    reached = connected_components(coo_array((np.ones(len(true)), true.T), (len(label), len(label))))[1]
    assert score(label[clustered.cluster_of], reached[clustered.cluster_of]).recall >= 0.95
    assert len(pairs) <= 8 * len(label)


def test_the_demo_is_solved():
    assert scored(demo_world().documents).bcubed >= 0.9


@pytest.mark.parametrize("seed", range(len(KINDS)))
def test_each_kind_of_world_is_labelled_and_the_same_every_time(seed):
    first, second = mixed_world(seed), mixed_world(seed)
    assert first.documents.equals(second.documents)
    assert first.comments.equals(second.comments)
    assert first.documents["id"].is_unique().all()
    assert not first.documents["label"].has_nulls()


def test_training_learns_another_idea_of_an_event(photos):
    """Here one person's photos of one event are an event of their own."""
    documents = photos.documents.with_columns(label=pl.col("label") + pl.col("author"))
    trained = train_model(documents[:8000], photos.comments.clear(), lambda *_: NO_LINKS)
    assert scored(documents[8000:], trained).bcubed > max(0.93, scored(documents[8000:]).bcubed + 0.05)
    # The scores are those of the latest 15%, which had no part in training.
    scores, latest = trained.training["scores"], documents[6800:8000]
    assert scores["held_out"]["bcubed"] == pytest.approx(scored(latest, trained).bcubed)
    assert scores["shipped"]["bcubed"] == pytest.approx(scored(latest).bcubed)


@pytest.mark.parametrize("label", [pl.lit(None, pl.String), pl.lit("one"), pl.col("id")])
def test_training_refuses_labels_that_teach_nothing(photos, label):
    with pytest.raises(InputError, match="labelled documents"):
        train_model(photos.documents.with_columns(label=label), photos.comments, lambda *_: NO_LINKS)


def test_bursts_days_apart_that_share_only_filler_words_stay_apart():
    chance = np.random.default_rng(0)
    filler = ["wow", "look", "friends", "today", "amazing", "sad", "people", "live", "update", "everyone"]
    news = ("Blaze guts the grain depot", "Cyclists race along the canal", "Tremor rattles the east valley")
    rows = [
        (
            " ".join([*chance.choice(filler, 2), text, *chance.choice(filler, 2)]),
            80 + 144 * n + chance.uniform(0, 5),
            text,
        )
        for n, text in enumerate(news)
        for _ in range(100)
    ]
    words = ["".join(chance.choice(list("abdeghiklmnoprstu"), 7)) for _ in range(3000)]
    rows += [(" ".join(chance.choice(words, 9)), chance.uniform(0, 480), None) for _ in range(700)]
    documents = collection(
        [
            {
                "description": text,
                "uploaded_at": at(hours),
                "label": label,
                "author": f"u{chance.integers(500)}",
            }
            for text, hours, label in rows
        ]
    )
    found = documents.with_columns(found=events(documents)).drop_nulls("label")
    assert score(found["label"], found["found"]).bcubed == pytest.approx(1)


@pytest.mark.parametrize("size", [150, 300, 600])
def test_a_small_export_of_many_stories_does_not_fuse(size):
    """These worlds are a few days' headlines. A sample has so few on each story that no word bursts."""
    samples = (pointed_world(SEED + 1 + 4 * n).documents.sample(size, seed=0) for n in range(4))
    assert np.mean([scored(in_arrival_order(sample)).precision for sample in samples]) >= 0.75


def test_one_accounts_posts_fall_into_the_events_that_they_would_without_an_author():
    documents = post_world(SEED, 3000, PostStyle(per_day=1500)).documents
    archive, anonymous = (
        events(documents.with_columns(author=pl.lit(name, pl.String))) for name in ("newsroom", None)
    )
    assert np.array_equal(archive, anonymous)


@pytest.mark.parametrize(
    ("own", "taken", "visits"), [(30, None, 1), (31, None, 31), (40, None, 40), (40, at(0), 1)]
)
def test_each_post_of_an_archive_is_a_visit_but_an_album_is_still_one(own, taken, visits):
    rows = [
        {"author": "a" if n < own else f"b{n}", "title": f"x{n}", "uploaded_at": at(0), "taken_at": taken}
        for n in range(40)
    ]
    documents = collection(rows)
    is_own = (documents["author"] == "a").to_numpy()
    assert len(set(Window(documents).context.visit[is_own])) == visits
    assert len(set(Window(documents, 0, FIRST).context.visit[is_own])) == 1
