from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphevent.core.context import MOMENT
from graphevent.core.terms import count_terms
from graphevent.core.tokens import tokenize
from graphevent.core.topicality import topicality
from graphevent.core.weights import BURSTY, WEIGHT
from graphevent.core.window import Window
from graphevent.sparse import bucket, gather
from tests.core.builders import at, collection, dense


def words(text):
    tokens, cleaned = tokenize(pl.Series([text], dtype=pl.String))
    return [cleaned[start:end] for start, end in zip(tokens.start, tokens.end, strict=True)]


def stem(word):
    (value,) = tokenize(pl.Series([word]))[0].stem
    return value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#PrayForBoston2013", ["Pray", "For", "Boston", "2013"]),
        ("BBCNews on NGOs", ["BBC", "News", "on", "NGOs"]),
        ("see https://example.org/a?b=c now", ["see", "now"]),
        ("東京花火", ["東京", "京花", "花火"]),
        ("雪", ["雪"]),
        ("น้ำท่วม"[3:], ["ท่ว", "่วม"]),
        ("Fe\u0302te ❤️ बाढ़", ["Fête", "बाढ़"]),
        ("", []),
        (None, []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_case_accents_width_and_plurals_fold():
    assert stem("LUMIÈRES") == stem("lumiere") == stem("ｌｕｍｉｅｒｅ")
    assert stem("bus") != stem("bu")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Fußball", "Fussball"),
        ("STRAẞE", "strasse"),
        ("Fuß", "fuss"),
        ("cœurs", "coeur"),
        ("Łódź", "Lodz"),
        ("Tromsø", "tromso"),
        ("Diyarbakır", "DİYARBAKIR"),
        ("Ærø", "aero"),
    ],
)
def test_a_letter_matches_what_is_typed_for_it(one, other):
    assert stem(one) == stem(other)


def uses_of(text, others=(), version=2):
    """How much the text uses each of its words, among other documents."""
    uses, stems = count_terms(collection([{"title": title} for title in (text, *others)]), version)
    found = dict(zip(stems, dense(uses, len(stems))[0], strict=True))
    tokens, cleaned = tokenize(pl.Series([text]), version, emoji=version > 1)
    return {
        cleaned[start:end]: found[key]
        for key, start, end in zip(tokens.stem, tokens.start, tokens.end, strict=True)
    }


def test_a_compound_may_hold_a_spelled_out_letter():
    uses, stems = count_terms(collection([{"title": "Köln Fußball"}, {"tags": ["kolnfussball"]}]))
    assert dense(uses, len(stems)).tolist() == [[1, 1, 1]] * 2


@pytest.mark.parametrize("word", ["war", "car", "sea", "USA", "UK", "EU", "news"])
def test_english_words_that_other_lists_hold_count_in_full(word):
    assert uses_of(word) == {word: 1}
    assert uses_of(f"{word} in Kyiv") == {word: 1, "in": 0.25, "Kyiv": 1}
    assert uses_of(f"{word} in Kyiv", version=1)[word] == 0.25


def test_a_stop_word_is_one_in_its_own_language():
    german = "das war ein Tag mit der Familie"
    assert uses_of(german, ["the war in the east"] * 20)["war"] == 0.25
    assert uses_of("the war is over for all of them", [german] * 20)["war"] == 1
    assert uses_of("war super", [german] * 20)["war"] == 0.25


def test_emoji_and_flags_are_terms_whatever_their_skin_tone():
    assert uses_of("goal⚽🇧🇷🇩🇪 👍🏽") == {"goal": 1, "⚽": 0.5, "🇧🇷": 0.5, "🇩🇪": 0.5, "👍": 0.5}
    assert uses_of("goal⚽", version=1) == {"goal": 1}


def test_the_hash_that_stored_profiles_rely_on_is_fixed():
    assert stem("ab") == ord("a") * 0x100000001B3 + ord("b")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=30), min_size=1, max_size=4))
def test_a_text_has_the_same_words_alone_as_among_others(texts):
    together, _ = tokenize(pl.Series(texts))
    for row, text in enumerate(texts):
        assert together.word[together.row == row].tolist() == tokenize(pl.Series([text]))[0].word.tolist()


def test_a_phrase_and_its_compound_have_the_same_terms():
    documents = collection([{"title": "Fête des Lumières"}, {"tags": ["fetedeslumieres"]}, {"title": "des"}])
    uses, stems = count_terms(documents)
    phrase, compound, other = ({*stems[np.flatnonzero(row)]} for row in dense(uses, len(stems)))
    assert phrase == compound == {stem(word) for word in ("fete", "des", "lumieres", "fetedeslumieres")}
    assert other == {stem("des")}


def test_only_a_term_that_many_use_at_one_time_bursts():
    daily = [{"author": f"a{day}", "title": "city", "uploaded_at": at(24 * day)} for day in range(100)]
    crowd = [{"author": f"b{n}", "title": "city snow", "uploaded_at": at(1200 + n)} for n in range(12)]
    album = [{"author": "c", "title": "city wedding", "uploaded_at": at(600 + n / 60)} for n in range(200)]
    window = Window(collection(daily + crowd + album))
    weight, bursty = (dense(window.weights.vectors, len(window.stems), column) for column in (WEIGHT, BURSTY))
    burst = dict(zip(window.stems, bursty.sum(axis=0) / weight.sum(axis=0), strict=True))
    assert burst[stem("snow")] > 0.6
    assert burst[stem("city")] == burst[stem("wedding")] == 0
    assert np.allclose((weight**2).sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("taken", "trusted"),
    [
        ("2024-02-28 21:00:00", True),
        ("1998-07-10 10:05:03", True),
        ("2024-01-01 00:20:00", True),
        ("2000-01-01 00:00:00", False),
        ("1980-01-01 03:11:40", False),
        ("2031-05-05 12:00:00", False),
    ],
)
def test_an_unset_clock_gives_way_to_the_upload_time(taken, trusted):
    documents = collection([{}]).with_columns(
        taken_at=pl.lit(taken).str.to_datetime(time_unit="ms", time_zone="UTC")
    )
    assert documents.select(MOMENT).item() == documents["taken_at" if trusted else "uploaded_at"].item()


@pytest.mark.parametrize("seed", range(5))
def test_topicality_is_the_mean_product_of_the_other_terms(seed):
    random = np.random.default_rng(seed)
    matrix = random.random((25, 12)) * (random.random((25, 12)) < 0.25) * 0.7
    visit = np.sort(random.integers(0, 18, 25))
    document, term = np.nonzero(matrix)
    starts, order = bucket(term, 12)
    found = topicality(starts, document[order], visit, gather(document, term, matrix[matrix > 0, None], 25))
    for key in range(12):
        holders = np.flatnonzero(matrix[:, key])
        rows = np.delete(matrix, key, axis=1)[holders[np.unique(visit[holders], return_index=True)[1]]]
        products = [one @ other for one, other in combinations(rows, 2)] or [0]
        trust = max(len(rows) - 2, 0) / (len(rows) + 0.5)
        assert found[key] == pytest.approx(np.clip((np.mean(products) - 0.01) / 0.14, 0, 1) * trust, abs=1e-5)
