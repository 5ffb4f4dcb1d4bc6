"""Meaning, with the real default embedding, and copies."""

import numpy as np
import polars as pl
import pytest

from graphevent.core.collection import cluster_collection, merge_collection
from graphevent.core.comment_links import NO_LINKS, index_links
from graphevent.core.context import context_of, originals_of
from graphevent.core.embedding import DETAIL, open_embedding, text_vectors, unit
from graphevent.core.merging.scoring import Rounds
from graphevent.core.model import load_model
from graphevent.core.signals.meaning import Meaning, _nearest, trust_in
from graphevent.measures import score
from graphevent.tables import in_arrival_order
from graphevent.training.worlds import PostStyle, post_world
from tests.core.bilingual import WORDS, bilingual_posts
from tests.core.builders import at, collection
from tests.core.tiny_embedding import write_embedding

WORDS_ALONE = load_model()
MODEL = WORDS_ALONE.with_embedding(EMBEDDING := open_embedding())


def events(documents, model=MODEL):
    return merge_collection(cluster_collection(documents, model), model)


def main_events(documents, model):
    """For each happening, the event that holds most of its English posts, and most of its Russian ones."""
    found = documents.with_columns(
        event=events(documents, model), russian=pl.col("description").str.contains("[а-я]")
    )
    return [
        [found.filter(label=label, russian=russian)["event"].mode()[0] for russian in (False, True)]
        for label in WORDS
    ]


@pytest.mark.parametrize("seed", range(3))
def test_reports_of_one_event_in_two_languages_join_by_meaning_alone(seed):
    documents = bilingual_posts(seed)
    assert all(english != russian for english, russian in main_events(documents, WORDS_ALONE))
    joined = main_events(documents, MODEL)
    assert all(english == russian for english, russian in joined)
    assert len({english for english, _ in joined}) == len(WORDS)


@pytest.mark.parametrize(("each", "chatter", "meets"), [(80, 20, True), (20, 200, False)])
def test_a_lone_post_with_no_shared_word_meets_its_event_unless_most_posts_are_chatter(each, chatter, meets):
    posts = bilingual_posts(each=each, chatter=chatter)
    text, when = (
        "quake shook seismic aftershock magnitude",
        posts.filter(label="strike")["uploaded_at"].median(),
    )
    documents = in_arrival_order(
        pl.concat([posts, collection([{"id": "lone", "description": text, "uploaded_at": when}])])
    )
    clustered = cluster_collection(documents, MODEL)
    # Each cluster is grouped by the label of its first post.
    labels = documents["label"].fill_null("lone")[np.unique(clustered.cluster_of, return_index=True)[1]]
    names, group_of = np.unique(labels.to_list(), return_inverse=True)
    groups = (
        Rounds(MODEL, clustered.profiles, index_links(NO_LINKS, clustered.ids)).candidates(group_of).groups
    )
    met = [other for one, other in names[np.concatenate(Meaning(1).propose(groups))] if one == "lone"]
    assert met[:1] == ["earthquake"] * meets


def test_each_seeker_meets_its_two_likest_also_beyond_one_block():
    random = np.random.default_rng(0)
    moment, likeness = np.sort(random.random(900)), random.random((900, 900))
    seekers, sought = np.flatnonzero(np.arange(900) % 3), np.arange(0, 900, 3)
    found = _nearest(seekers, sought, moment, lambda rows, near: likeness[np.ix_(rows, near)])
    best = {(one, other) for one in seekers for other in sought[np.argsort(-likeness[one, sought])[:2]]}
    assert set(map(tuple, np.concatenate(list(found)))) == best


def test_real_words_earn_trust_and_an_embedding_that_does_not_know_them_earns_none(tmp_path):
    texts = bilingual_posts()["description"]
    assert trust_in(EMBEDDING, texts) == 1
    assert trust_in(open_embedding(write_embedding(tmp_path)), texts) == 0


@pytest.mark.parametrize("unspaced", [False, True])
def test_made_up_words_earn_no_trust_and_lose_nothing(unspaced):
    documents = post_world(9100, 1500, PostStyle(unspaced=unspaced)).documents
    assert trust_in(EMBEDDING, documents["description"]) == 0
    assert np.array_equal(events(documents), events(documents, WORDS_ALONE))


def test_a_cluster_keeps_the_mean_vector_of_its_texts():
    documents = bilingual_posts()
    clustered = cluster_collection(documents, MODEL)
    vectors = text_vectors(EMBEDDING.tokens(documents["description"]))
    facts = clustered.profiles.facts
    kept = Meaning(1).prepare(clustered.profiles) * facts["meaning_scale"][:, None]
    means = [vectors[clustered.cluster_of == cluster].mean(axis=0) for cluster in range(len(facts))]
    # Rounding to steps of 2.6 / 7 of the root mean square errs by 0.11 of it, and clipping by a little more.
    assert np.linalg.norm(kept - means) < 0.15 * np.linalg.norm(means)
    exact, stored = (unit(np.array(each)[:, DETAIL]) for each in (means, kept))
    assert np.abs(exact @ exact.T - stored @ stored.T).mean() < 0.01


def test_photos_have_no_meaning_and_posts_without_text_merge_beside_those_with():
    posts = bilingual_posts()
    assert not len(
        cluster_collection(posts.with_columns(taken_at="uploaded_at"), MODEL)
        .profiles.lists["meaning"]
        .entries
    )
    blanked = posts.with_columns(description=pl.when(pl.int_range(pl.len()) % 10 > 0).then("description"))
    assert all(english == russian for english, russian in main_events(blanked, MODEL))


def test_copies_differ_only_in_links_mentions_numbers_and_case():
    texts = [
        "Win 100 free phones, click here http://a.example/1",
        "Good morning!",
        "RT @bot: WIN 25 free phones - click here https://b.example/2",
        "Good morning!",
        "$ABC win free phones click here via @other",
        "Win free phones, click there",
        None,
        None,
    ]
    posts = collection({"description": text} for text in texts)
    assert originals_of(posts).tolist() == [0, 1, 0, 3, 0, 5, 6, 7]
    assert originals_of(posts.with_columns(taken_at="uploaded_at")).tolist() == list(range(8))


@pytest.mark.parametrize(
    "text", ["Win a free phone now, click here", "@user{0} win {0} phones now, click http://a.example/{0}"]
)
def test_a_flood_of_copies_counts_once_and_leaves_the_other_events_as_they_were(text):
    plain = bilingual_posts()
    flood = collection(
        {
            "id": f"spam{n}",
            "author": f"bot{n}",
            "description": text.format(n),
            "uploaded_at": at(8760 + 242 + n / 1000),
        }
        for n in range(1000)
    )
    flooded = in_arrival_order(pl.concat([plain, flood]))
    assert len(context_of(flooded, True).visit_moment) == len(context_of(plain, True).visit_moment) + 1
    found, is_spam = events(flooded), flooded["label"].is_null().to_numpy()
    assert not set(found[is_spam]) & set(found[~is_spam])
    reports = plain["label"].is_in(WORDS).to_numpy()
    assert score(pl.Series(events(plain)[reports]), found[~is_spam][reports]).bcubed > 0.98


def test_a_headline_that_many_pass_on_is_one_event():
    posts = bilingual_posts()
    copies = collection(
        {
            "id": f"copy{n}",
            "author": f"reader{n}",
            "description": "Old lighthouse sold to a painter",
            "uploaded_at": at(8760 + 100 + n / 10),
        }
        for n in range(60)
    )
    documents = in_arrival_order(pl.concat([posts, copies]))
    assert len(set(events(documents)[documents["label"].is_null().to_numpy()])) == 1
