import random
import string
from collections import Counter

import pytest

from graphevent import InputError
from graphevent.explore import search
from tests.explore.sample import AWKWARD, LINKS


def test_events_are_ranked_with_their_matches(explored, sample, cli):
    found = explored.search("LANTERN photo")
    assert dict(found.select("id", "matches").rows()) == {e["id"]: e["documents"] for e in sample.events[:4]}
    assert found["relevance"].is_sorted(descending=True)
    assert set(found["text"]) == {"Photo of lantern"}
    assert "Lantern Night 2021" in cli("search", "lantern", "photo").out


@pytest.mark.parametrize("text", ["footbridge", "closure", "roads.example", "shut https://roads.example/7"])
def test_a_comment_is_found_with_its_event(explored, sample, cli, text):
    comment = sample.comments[1]
    (document,) = sample.posts(id=comment["document"])
    found = explored.search(text).select(
        "id", "document", "comment", "author", "matches", "matching_comments"
    )
    assert found.rows() == [(document["event"], document["id"], "m1", comment["author"], 0, 1)]
    assert "in a comment" in cli("search", text).out


@pytest.mark.parametrize(
    ("text", "links", "tag"),
    [
        ("Example.org", LINKS[:3], "everywhere"),
        ("www.example.org/news/", LINKS[:2], "everywhere"),
        ("live.example.org", LINKS[2:3], "everywhere"),
        ("tag1 the example.org", LINKS[:3], "tag1"),
    ],
)
def test_a_domain_finds_the_posts_that_link_to_it(explored, sample, text, links, tag):
    linking = [
        row for row in sample.documents if set(links) & set(row.get("links") or ()) and tag in row["tags"]
    ]
    assert (
        dict(explored.search(text).select("id", "matches").rows())
        == Counter(row["event"] for row in linking)
        != {}
    )


def test_many_authors_outrank_one_album(explored):
    found = explored.search("everywhere", None)
    albums = found.filter(kind="album")
    assert albums["relevance"].max() < found.filter(found["authors"] >= 3)["relevance"].min()


def test_an_events_own_name_and_place_are_searched(explored):
    assert explored.search("night 2022 lyon").select("id", "matches", "text").rows() == [("e020", 0, None)]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        *((title, title) for title in AWKWARD),
        ("fete LUMIERES", "Fête des Lumières"),
        ("花火", "東京の花火大会 🎆"),
        ("back\\slash ! NOT", AWKWARD[9]),
    ],
)
def test_any_title_is_found_by_its_words(explored, text, title):
    assert title in explored.search(text)["text"]


@pytest.mark.parametrize(
    "text", ["lant*", "lantern OR word5", "title:lantern", "lanterm~", "lantern -photo zz", "*:*"]
)
def test_query_syntax_is_only_text(explored, text):
    assert explored.search(text).is_empty()


def test_no_punctuation_breaks_the_query(explored):
    chance, plain = random.Random(0), explored.search("lantern")["id"].sort().to_list()
    for _ in range(40):
        noise = "".join(
            chance.choices(string.punctuation.replace("_", "") + " \udcff\n", k=chance.randint(1, 6))
        )
        assert explored.search(f"{noise} lantern {noise}")["id"].sort().to_list() == plain, noise
        assert explored.search(noise + "?").is_empty()


def test_a_common_word_is_bounded_and_says_so(explored, cli, monkeypatch):
    monkeypatch.setattr(search, "MOST_HITS", 25)
    outcome = cli("search", "everywhere", "--json", "-n", 100)
    assert sum(row["matches"] for row in outcome.json) == 25
    assert "best 25" in outcome.err


@pytest.mark.parametrize("text", ["", "  ", "x" * 301])
def test_nothing_or_too_much_is_refused(explored, text):
    with pytest.raises(InputError, match="300"):
        explored.search(text)


def test_the_longest_text_fits_lucenes_limits(explored):
    assert explored.search(" ".join(chr(0x4E00 + number) for number in range(150))).is_empty()


@pytest.mark.parametrize("text", ["hotel", "#Hôtel-Dieu", "bowie", "the bowie, HOTEL", "l'hotel bowie's"])
def test_a_word_is_found_beside_an_apostrophe(explored, text):
    retitle = "MATCH (d:Document {id: 'd30'}) WITH d, d.title AS old SET d.title = $title RETURN old"
    title = "Bowie\u2019s night at l'Hôtel-Dieu"
    (before,) = explored.query_rows(cypher=retitle, parameters={"title": title}, write=True)
    try:
        assert explored.search(text)["text"].to_list() == [title]
    finally:
        explored.query_rows(cypher=retitle, parameters={"title": before["old"]}, write=True)


def test_words_that_the_index_leaves_out_are_named(explored, cli):
    (analyzer,) = explored.query_rows(
        cypher="CALL db.index.fulltext.listAvailableAnalyzers() YIELD analyzer, stopwords "
        "WHERE analyzer = 'standard-folding' RETURN stopwords"
    )
    assert set(analyzer["stopwords"]) == search.UNINDEXED
    outcome = cli("search", "Will", "lantern")
    assert "Lantern Night" in outcome.out
    assert "index: will." in outcome.err
    with pytest.raises(InputError, match="to, be"):
        explored.search("To be!")


@pytest.mark.parametrize("word", ["q", "qq", "q-q"])
def test_the_forms_of_many_words_fit_lucenes_limits(explored, word):
    words = (word + letter for letter in string.ascii_letters + "àáâãäåçèéêëìíîïñòóôõöùúûü")
    assert explored.search(" ".join(words)[: search.MOST_CHARACTERS]).is_empty()
