import random

import polars as pl
import pytest

from graphevent.summaries.sentences import cut_clauses
from tests.summaries.scenes import chatter, crowd, describe, everyday, posts, reports, small_talk


def told(texts: list[str]) -> dict:
    rows = [row | {"id": f"p{number}"} for number, row in enumerate(posts("it", texts))]
    return describe([*chatter(300), *rows])["it"]


@pytest.mark.parametrize(
    ("text", "headline"),
    [
        ("RT @news_desk: Ferry runs aground https://t.example/1 via @bob", "Ferry runs aground"),
        (
            "Dr. Moe says the U.S. ferry lost 3.5 tons. More soon.",
            "Dr. Moe says the U.S. ferry lost 3.5 tons.",
        ),
        ("⚡️**Паром сел на мель**\n\nПодробности [здесь](https://t.example)", "Паром сел на мель"),
        ("渡轮在港口附近搁浅。无人受伤。", "渡轮在港口附近搁浅。"),
        ("Floods in #Tarvik #news #rain", "Floods in #Tarvik"),
        (
            "Thanks to @ann_b, flight XY12345 &amp; all 20000 fans",
            "Thanks to @ann_b, flight XY12345 & all 20000 fans",
        ),
        ("BREAKING: Ferry runs aground 1/3", "Ferry runs aground"),
        ("$TVK Tarvik Lines buys Jos. A. Moe Ltd", "Tarvik Lines buys Jos. A. Moe Ltd"),
        ("$TVK buys a ferry", "$TVK buys a ferry"),
        ("Ferry map now shared by @harbour https://t.example/1", "Ferry map now shared by @harbour"),
        ("The ferry's track is available at https://t.example/1", "The ferry's track is available at…"),
        ('"Stay aboard! Help is near", they shout', "Stay aboard!"),
        ("ferry " * 50, "ferry " * 33 + "fe…"),
        (f"The ferry line [has cut](https://t.example/{'x' * 200}) its fares", "The ferry line has cut…"),
        ("Tarvik needs blankets, tents, (cont) https://t.example/1", "Tarvik needs blankets, tents…"),
        ("$TVK: [$$] Ferry runs aground", "Ferry runs aground"),
        ("Today's headlines: Ferry runs aground.…", "Ferry runs aground."),
        ("https://t.example/1 🙂", None),
    ],
)
def test_a_lone_post_is_headed_by_its_first_sentence(text, headline):
    event = told([text])
    assert (event["headline"], event["headline_document"]) == (headline, headline and "p0")


def test_the_headline_is_a_whole_typical_sentence():
    event = told(
        [
            "Ferry aground ferry aground Tarvik ferry aground Tarvik",
            "Tarvik ferry is aground and its passengers are being rescued by…",
            "Is the Tarvik ferry aground? Were passengers rescued?",
            "Sad day. Passengers rescued as ferry runs aground at Tarvik. My aunt saw it.",
            "Lazy captains ruined the Tarvik ferry, wake up people",
            "All passengers were rescued, says the coastguard",
        ]
    )
    assert event["headline"] == "Passengers rescued as ferry runs aground at Tarvik."
    assert event["headline_document"] == "p3"
    assert event["name"] == "Passengers rescued as ferry runs aground at Tarvik"


def test_a_name_is_a_whole_clause_of_a_long_sentence():
    event = told(
        [
            "Pilot was locked out of cockpit before the crash: voice recorder gives the inquiry a first clue",
            "Report says a pilot got locked out of cockpit before jet hit mountain",
            "So he was locked out of cockpit before it happened, and then the crash",
            "Crash inquiry hears that pilot stood locked out of cockpit before descent",
        ]
    )
    assert event["name"] == "Pilot was locked out of cockpit before the crash"


@pytest.mark.parametrize(
    ("sentence", "clauses"),
    [
        ("Ferry aground - nobody is hurt", ["Ferry aground", "nobody is hurt"]),
        ("Captain Moe said in May: “The ferry is safe”", ["“The ferry is safe”"]),
        ("Площадь пожара на пароме - 40 квадратных метров", []),
        ("Капитан, посадивший паром на мель, — местный житель", []),
    ],
)
def test_half_a_statement_is_no_clause(sentence, clauses):
    assert cut_clauses(pl.DataFrame({"text": [sentence]}))["text"].to_list() == clauses


def test_a_shared_phrase_beats_remarks_that_add_nothing_to_it():
    remarks = [
        "The Tarvik smog ruined the picnic",
        "Tarvik smog makes for pretty sunsets",
        "Cough cough, Tarvik smog",
    ]
    others = [f"{small_talk(number, 3)} Tarvik smog, {small_talk(-number, 3)}" for number in range(1, 60)]
    assert told(remarks + others)["name"] == "Tarvik smog"


@pytest.mark.parametrize(
    ("remark", "report"),
    [
        ("My ferry is aground at Tarvik", "Morning ferry runs aground at Tarvik"),
        ("Мы на пароме: мель у Тарвика", "Люди на пароме: мель у Тарвика задержала рейс"),
    ],
)
def test_a_report_heads_an_event_before_an_earlier_personal_remark(remark, report):
    shared = set(remark.split()) & set(report.split())
    assert told([remark, report, *reports(10, *sorted(shared))])["headline"] == report


def test_words_name_an_event_before_its_hashtag():
    tagged = [f"{small_talk(number)} #tvkwx" for number in range(40)]
    worded = [f"{small_talk(-number, 3)}, Tarvik flood, {small_talk(number, 2)}" for number in range(1, 13)]
    assert told(random.Random(0).sample(tagged + worded, 52))["name"] == "Tarvik flood"


def test_a_cashtag_does_not_repeat_the_name_of_its_company():
    assert (
        told([f"$TVK Tarvik Lines, {small_talk(number)}" for number in range(20)])["name"] == "Tarvik Lines"
    )


@pytest.mark.parametrize("text", ["@moe is on the Tarvik ferry that sank", "$TVK Sells The Tarvik Ferry"])
def test_a_headline_keeps_its_subject(text):
    assert told([text])["headline"] == text


def test_a_word_is_spelled_as_most_people_spell_it():
    spellings = ["Tarvik earth quake", *["Tarvik earthquake"] * 8]
    assert (
        told([f"{text}, {small_talk(n)}" for n, text in enumerate(spellings)])["name"] == "Tarvik earthquake"
    )


def test_a_later_rumour_does_not_name_an_event():
    news = [*reports(19, "captain", "Moe", "named"), "Ferry captain named as Moe"]
    rumour = [*reports(14, "captain", "Moe", "spy", "foreign"), *["Captain Moe was a foreign spy"] * 10]
    event = told(news + rumour)
    assert event["name"] == event["headline"] == "Ferry captain named as Moe"


def test_first_reports_name_a_large_event_and_not_the_responses():
    rows = posts("it", reports(12, "Tarvik", "ferry", "sinks", "harbour"), last=0.05)
    rows[6]["description"] = "Tarvik ferry sinks in the harbour"
    later = [f"{small_talk(n, 1)} condemns Tarvik ferry owner, {small_talk(-n, 3)}" for n in range(1, 900)]
    rows += [row | {"label": "it"} for row in posts("later", later, 0.06, 6)]
    assert describe([*chatter(), *rows], pieces=30)["it"]["headline"] == "Tarvik ferry sinks in the harbour"


def test_a_forgotten_post_leaves_the_headline(workspace):
    texts = ["Passengers rescued as ferry runs aground at Tarvik", *reports(5, "ferry", "aground", "Tarvik")]
    rows = [row | {"id": f"p{number}"} for number, row in enumerate(posts("it", texts, last=0.1))]
    workspace.run(pl.DataFrame(rows).drop("label"))
    cypher = "MATCH (e:Event) RETURN e.headline AS headline, e.headline_document AS id"
    assert (texts[0], "p0") in workspace.query(cypher=cypher).rows()
    workspace.forget(document="p0")
    left = workspace.query(cypher=cypher).rows()
    assert left
    assert all(headline == texts[int(id[1])] != texts[0] for headline, id in left)


def test_a_headline_tells_the_same_news_as_the_name():
    long = "Gunfire outside the Tarvik casino wounded two guards and a passing cyclist late on Friday evening"
    texts = [f"{long} {small_talk(n, 1)}" for n in range(6)]
    texts += [f"Vandals wreck Osric embassy {small_talk(-n, 1)}" for n in range(1, 7)]
    event = told(random.Random(0).sample(texts, 12))
    assert event["name"].startswith("Vandals") and event["headline"].startswith("Vandals")


def test_a_photo_is_quoted_without_its_number_in_a_series():
    event = describe([*everyday(), *crowd("it", [f"Fireworks over Tarvik {n}/28" for n in range(10, 19)])])[
        "it"
    ]
    assert event["headline"] == "Fireworks over Tarvik"
