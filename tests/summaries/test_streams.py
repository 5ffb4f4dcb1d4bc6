"""Kinds and scores of posts, among copies, games and single accounts."""

import random

import numpy as np
import polars as pl
import pytest

from graphevent.summaries.kinds import CLEAR_SCORE
from graphevent.summaries.own_words import credits
from graphevent.summaries.wording import read_words
from tests.summaries.scenes import at, chatter, crowd, describe, everyday, posts, reports, small_talk

FIRE = posts("fire", reports(12, "harbour", "warehouse", "blaze"), -100, -94)


def credits_of(texts: list[str], authors: list[int]) -> list[float]:
    return credits(read_words(pl.DataFrame({"text": texts}))[0], np.array(authors)).tolist()


def test_credits_by_a_worked_example():
    story = "Ferry runs aground near Tarvik in thick fog"
    cases = [
        (story, 0, 1),
        (f"RT @desk_one: {story} https://t.example/2 #news 17", 1, 0),
        (f"Poor souls. {story}", 2, 0.25),
        ("Nobody was hurt when the morning ferry struck rocks near Tarvik", 3, 1),
        (story, 3, 0.25),
    ]
    texts, authors, expected = map(list, zip(*cases, strict=True))
    assert credits_of(texts, authors) == expected


def test_an_account_that_mostly_repeats_itself_counts_for_little():
    assert credits_of(["Please pick me for this prize"] * 10, [0] * 10)[0] == pytest.approx(0.2)


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    "template",
    [
        "Win a free phone today, click here https://spam.example/{n}",
        "@user{n} Your stars promise {n} lucky days for every Aries",
        "Are you still holding ${tag} or ${tag}X? #{tag} Find out now",
        "今天点击链接免费领取新手机 {n}",
    ],
)
def test_a_burst_of_copies_is_no_event(template, named):
    spam = posts("spam", [template.format(n=n, tag=small_talk(n, 1).upper()) for n in range(300)])
    events = describe([row if named else row | {"author": None} for row in [*chatter(), *FIRE, *spam]])
    assert events["spam"]["score"] < 1
    assert events["fire"]["score"] >= CLEAR_SCORE


def test_a_headline_that_real_people_pass_on_is_news():
    passed_on = posts("it", ["Ferry runs aground near Tarvik in thick fog"] * 80)
    regulars = [row | {"author": f"chatter{number}"} for number, row in enumerate(passed_on)]
    assert describe([*chatter(), *regulars])["it"]["score"] >= CLEAR_SCORE


def test_copies_do_not_name_the_event_that_they_fell_into():
    spam = [
        row | {"label": "fire"}
        for row in posts("bot", ["Win a free phone today, click here"] * 300, -99, -95)
    ]
    fire = describe([*chatter(), *FIRE, *spam])["fire"]
    assert (fire["kind"], fire["documents"]) == ("event", 312)
    assert "harbour" in fire["headline"]


def test_a_hashtag_game_ranks_below_far_smaller_news():
    events = describe([*chatter(), *FIRE, *posts("game", reports(100, "#WorstFirstDates"))])
    assert events["game"]["score"] < events["fire"]["score"]


def test_talk_of_a_celebrity_ranks_below_far_smaller_news():
    texts = [f"{small_talk(number, 3)} Kia Lund {small_talk(-number, 3)}" for number in range(1, 100)]
    events = describe([*chatter(), *FIRE, *posts("talk", texts)])
    assert events["talk"]["score"] < events["fire"]["score"]


def test_a_story_that_lasts_keeps_the_rise_of_its_start():
    lasting = posts("it", reports(200, "square", "protest", "curfew"), -200, 96)
    assert describe([*chatter(3000), *lasting])["it"]["score"] > 100


def test_a_story_that_grows_until_the_last_post_is_an_event():
    texts = iter(reports(222, "square", "protest", "curfew"))
    days = [
        [
            row | {"label": "it"}
            for row in posts(f"day{day}-", [next(texts) for _ in range(count)], 24 * day, 24 * day + 23)
        ]
        for day, count in enumerate((4, 6, 96, 116))
    ]
    story = describe([*chatter(3000, (0, 95)), *(row for day in days for row in day)], pieces=5)["it"]
    assert story["score"] > 100
    assert at(47) <= story["start"] <= at(48)
    assert story["end"] == at(95)


def test_one_accounts_bursts_are_ranked():
    outbreak = posts("outbreak", reports(30, "fever", "outbreak", "clinic"))
    events = describe([row | {"author": "desk"} for row in [*chatter(), *FIRE, *outbreak]])
    assert events["outbreak"]["score"] > events["fire"]["score"] >= CLEAR_SCORE
    assert (events["outbreak"]["authors"], events["chatter0"]["kind"]) == (1, "minor")


def test_one_accounts_event_is_dated_by_all_its_posts():
    texts = reports(35, "fever", "outbreak", "clinic")
    rows = [*chatter(), *posts("it", texts[:5], -200, -40), *posts("it", texts[5:], 0, 6)]
    crowd = describe([row | {"author": f"person{number}"} for number, row in enumerate(rows)])["it"]
    own = describe([row | {"author": "desk"} for row in rows])["it"]
    assert (crowd["kind"], crowd["start"]) == ("event", at(0))
    assert (own["kind"], own["start"], own["end"]) == ("event", at(-200), at(6))


def test_among_newsrooms_one_accounts_live_chat_ranks_below_shared_news():
    chat = posts("chat", reports(100, "#AskUs", "diet", "question"), author="desk0")
    others = [row | {"author": f"desk{number % 8}"} for number, row in enumerate([*chatter(), *FIRE])]
    chat[:2] = [row | {"author": f"desk{number + 1}"} for number, row in enumerate(chat[:2])]
    events = describe([*others, *chat])
    assert events["fire"]["score"] > events["chat"]["score"]


def test_a_footer_is_neither_evidence_nor_a_name():
    texts = [f"{small_talk(('signed', number))}\n\nSubscribe to Harbour Radio today" for number in range(40)]
    signed = describe([row | {"author": "desk"} for row in [*chatter(), *posts("it", texts)]])["it"]
    assert signed["kind"] == "album"
    assert "Subscribe" not in signed["name"] + signed["headline"]


@pytest.mark.parametrize("owner", ["ann", None])
def test_a_personal_library_has_its_outings_best_first(owner):
    sizes = {"wedding": 200, "hike": 30, "cat": 3}
    outings = [
        {"label": label, "title": f"IMG_{1000 + number}", "taken_at": at(500 * day + number / 30)}
        for day, (label, size) in enumerate(sizes.items())
        for number in range(size)
    ]
    events = describe([row | {"author": owner} for row in [*everyday(), *outings]])
    assert events["wedding"]["score"] > events["hike"]["score"] >= CLEAR_SCORE > 1 > events["cat"]["score"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("clock", ["uploaded_at", "taken_at"])
def test_the_dates_of_a_group_with_no_burst_cover_it(seed, clock):
    chance = random.Random(seed)
    moments = [at(round(chance.choice([1, 1, 1, 3000]) * chance.uniform(-1, 1), 2)) for _ in range(50)]
    authors = chance.choice([1, 4, 50])
    rows = [
        {"label": "it", "author": f"a{number % authors}", clock: moment}
        for number, moment in enumerate(moments)
    ]
    group = describe([*everyday(), *rows], pieces=1 + seed)["it"]
    assert (group["start"], group["end"]) == (min(moments), max(moments))


@pytest.mark.parametrize("pieces", [1, 9])
def test_an_event_starts_with_its_burst_and_keeps_its_first_reports(pieces):
    early = [
        *posts("luck", ["Good luck to all at the marathon"] * 2, -9, -4),
        *posts("first", reports(3, "blast"), -0.5, -0.1),
    ]
    rows = [
        *posts("it", reports(300, "marathon", "blast", "finish")),
        *(row | {"label": "it"} for row in early),
    ]
    event = describe([*chatter(), *rows], pieces)["it"]
    assert (event["start"], event["end"]) == (at(-0.5), at(6))


def test_photos_and_posts_in_one_collection_are_each_judged_as_what_they_are():
    photos = crowd("regatta", [f"Harbour Regatta {small_talk(number, 4)}" for number in range(20)])
    spam = posts("spam", ["Win a free phone today, click here"] * 100)
    titled = [
        row | {"title": row["description"], "description": None, "tags": ["news"]} for row in [*FIRE, *spam]
    ]
    events = describe([*everyday(), *photos, *chatter(300), *titled])
    assert (events["regatta"]["name"], events["regatta"]["kind"]) == ("Harbour Regatta", "event")
    assert events["fire"]["score"] >= CLEAR_SCORE > 1 > events["spam"]["score"]
