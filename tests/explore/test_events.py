"""`events`, `event` and `author`."""

import os
import random
import subprocess
import sys
from collections import Counter
from datetime import UTC, date, datetime, timedelta

import pytest
from rich.cells import cell_len
from rich.console import Console

from graphevent import InputError, NotFoundError, NotReadyError
from graphevent.cli import event_views
from graphevent.explore import details, listing
from graphevent.graph.state import update_state
from tests.explore.sample import TOWNS, grouped, handle, km

pytestmark = pytest.mark.usefixtures("explored")


def test_events_come_best_first_with_their_properties(explored, sample, cli):
    assert explored.events()["id"].to_list() == [event["id"] for event in sample.ranked()]
    best, expected = explored.events(1).row(0, named=True), sample.ranked()[0]
    assert {key: best[key] for key in expected if key != "point"} == {
        k: v for k, v in expected.items() if k != "point"
    }
    assert (best["latitude"], best["longitude"]) == expected["point"]
    assert cli("events", "--json", "-n", 1).json == [
        best | {k: best[k].isoformat() for k in ("start", "end")}
    ]


@pytest.mark.parametrize("head", [2, 1000])
def test_any_mix_of_filters_agrees_with_a_plain_scan(explored, sample, monkeypatch, head):
    monkeypatch.setattr(listing, "_HEAD", head)
    chance, moment = random.Random(head), datetime(2020, 12, 10, tzinfo=UTC)
    filters = {
        "since": (moment, lambda event: event["end"] >= moment),
        "until": ("2020-12", lambda event: event["start"].year <= 2020),
        "near": (TOWNS["Lyon"], lambda event: event["point"] and km(event["point"], TOWNS["Lyon"]) <= 25),
        "author": ("ana", lambda event: "ana" in sample.attendees(event["id"])),
        "kind": ("album", lambda event: event["kind"] == "album"),
        "min_documents": (9, lambda event: event["documents"] >= 9),
        "max_documents": (14, lambda event: event["documents"] <= 14),
        "min_authors": (4, lambda event: event["authors"] >= 4),
        "max_authors": (4, lambda event: event["authors"] <= 4),
    }
    for names in [[name] for name in filters] + [chance.sample(list(filters), 2 + n % 2) for n in range(20)]:
        limit = chance.choice([1, 4, None])
        expected = [
            event["id"] for event in sample.ranked() if all(filters[name][1](event) for name in names)
        ]
        found = explored.events(limit, **{name: filters[name][0] for name in names})
        assert found["id"].to_list() == expected[:limit], names


def test_near_takes_a_town_or_a_point(cli, sample):
    in_suva = [event["id"] for event in sample.ranked() if event["place"] == "Suva"]
    for near in (["Suva"], ["-18.14,178.44"], ["-18,-179.9", "--km", 250]):
        assert [row["id"] for row in cli("events", "--json", "--near", *near).json] == in_suva
    assert cli("events", "--near", "0,0").out == "No event passes these filters.\n"


@pytest.mark.parametrize(
    ("when", "start", "end"),
    [
        ("2012", "2012-01-01", "2013-01-01"),
        ("2012-12", "2012-12-01", "2013-01-01"),
        ("2012-2", "2012-02-01", "2012-03-01"),
        (date(2012, 2, 29), "2012-02-29", "2012-03-01"),
        ("2012-12-08T20:30+01:00", "2012-12-08T19:30", "2012-12-08T19:31"),
        ("20121208", "2012-12-08", "2012-12-09"),
        ("2012-12-08 20", "2012-12-08T20:00", "2012-12-08T21:00"),
        ("2012-12-08T20:30:05Z", "2012-12-08T20:30:05", "2012-12-08T20:30:06"),
        (datetime(2012, 12, 8, 1, 2, 3, 4000, UTC), "2012-12-08T01:02:03.004", "2012-12-08T01:02:03.005"),
    ],
)
def test_a_period_runs_to_its_end(when, start, end):
    assert listing.period(when, "") == tuple(
        datetime.fromisoformat(x).replace(tzinfo=UTC) for x in (start, end)
    )


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("events --since yesterday", "2012-12-08"),
        ("events --until 2012-13", "is not a time"),
        ("events --since 2013 --until 2012", "Swap"),
        ("events --near 120,45", "latitude"),
        ("events --near Qqqxzz", "No town"),
        ("events --km 3", "--near"),
        ("events --near 1,1 --km nan", "more than 0"),
        ("events --kind party", "album"),
        ("events --sort name", "score, time, size"),
        ("events --limit 0", "1 or more"),
        ("events --min-authors 5 --max-authors 2", "no less"),
        ("events --author nobody", "no author"),
        ("event e999", "graphevent events"),
        ("event \udcff", "graphevent events"),
        ("author \udcff", "no author"),
    ],
)
def test_bad_input_gets_a_message(cli, arguments, said):
    outcome = cli(*arguments.split())
    assert (outcome.status, outcome.out) == (1, "")
    assert said in outcome.err


@pytest.mark.parametrize("width", [40, 80, 140])
def test_the_list_fits_the_terminal_and_keeps_ids_whole(sample, capsys, monkeypatch, width):
    monkeypatch.setattr(event_views, "console", lambda: Console(width=width, markup=False, highlight=False))
    names = ["東京の花火大会" * 9, "[bold]x[/] \x1b[2J " + "long name " * 12]
    events = [event | {"name": name} for event, name in zip(sample.events, names, strict=False)]
    event_views.show_events(events)
    out = capsys.readouterr().out
    assert max(map(cell_len, out.splitlines())) <= width
    assert all(text in out for text in ("e000", "e010", "[bold]x[/]", "8–10 Dec 2020"))
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("2011-12-08", "2011-12-08T23", "8 Dec 2011"),
        ("2011-11-30", "2011-12-02", "30 Nov – 2 Dec 2011"),
        ("2011-12-31", "2012-01-01", "31 Dec 2011 – 1 Jan 2012"),
        ("2011-12-08", "2013-12-08", "Dec 2011 – Dec 2013"),
    ],
)
def test_days_are_written_briefly(start, end, expected):
    assert event_views.days(datetime.fromisoformat(start), datetime.fromisoformat(end)) == expected


def test_a_collection_with_no_clear_event_says_so(cli, monkeypatch):
    assert "No clear event" not in cli("events").out
    monkeypatch.setattr(listing, "CLEAR_SCORE", 1000)
    assert cli("events").out.startswith("No clear event")
    as_json = cli("events", "--json")
    assert "No clear event" in as_json.err
    assert len(as_json.json) == 20


def test_an_event_has_its_timeline_and_people(explored, sample, cli):
    event, posts = explored.event("e000"), sample.posts(event="e000")
    width = timedelta(minutes=event["period_minutes"])
    for start, documents in event["timeline"].rows():
        assert documents == sum(start <= row["taken_at"] < start + width for row in posts)
    assert (event["earlier"], event["later"], event["timeline"]["documents"].sum()) == (1, 0, len(posts) - 1)
    assert dict(event["top_authors"].select("author", "documents").rows()) == Counter(
        row["author"] for row in posts if row["author"]
    )
    assert event["comments"] == sum(c["document"] in {row["id"] for row in posts} for c in sample.comments)
    assert (event["clusters"], event["estimated"]) == (3, False)
    assert event["examples"]["id"].to_list() == event["representatives"]
    assert all(text in cli("event", "e000").out for text in ("Lantern Night 2020", "earlier", "█", "007"))


def test_an_event_has_its_first_and_most_answered_posts_and_its_links(explored, sample, cli):
    event, posts = explored.event("e000"), sample.posts(event="e000")
    earliest = {}
    for row in sorted(posts, key=lambda row: row["uploaded_at"]):
        earliest.setdefault(row["author"] or row["id"], row["id"])
    assert event["first"]["id"].to_list() == list(earliest.values())[:3]
    replies = grouped((row["document"], row) for row in sample.comments if row["kind"] == "reply")
    for table, column, count in (
        ("most_reposted", "reposts", sample.reposts),
        ("most_discussed", "replies", lambda row: len(replies[row["id"]])),
    ):
        ranked = sorted(posts, key=lambda row: (-count(row), row["id"]))[:3]
        assert event[table].select("id", column).rows() == [(row["id"], count(row)) for row in ranked]
    busiest = event["most_discussed"]["id"][0]
    most_liked = [row["id"] for row in reversed(replies[busiest])][:2]
    assert event["best_replies"].filter(document=busiest)["id"].to_list() == most_liked
    assert dict(event["links"].rows()) == Counter(link for row in posts for link in row["links"] or ())
    domains = sample.domains("e000")
    assert domains.pop("t.co") and dict(event["domains"].rows()) == domains
    shown = cli("event", "e000").out
    assert all(
        text in shown for text in ("“A thousand lanterns are lit.”", "(@Person_", ": Nice", "Top domains")
    )


def test_events_can_be_sorted_by_time_or_size(explored, sample, cli):
    by_time = sorted(sample.ranked()[:6], key=lambda event: event["start"])
    assert explored.events(6, sort="time")["id"].to_list() == [event["id"] for event in by_time]
    by_size = sorted(sample.ranked(), key=lambda event: -event["documents"])
    assert [row["id"] for row in cli("events", "--sort", "size", "-n", 9, "--json").json] == [
        e["id"] for e in by_size[:9]
    ]
    albums = [event["id"] for event in by_size if event["kind"] == "album"]
    assert explored.events(2, sort="size", kind="album")["id"].to_list() == albums[:2]
    assert "A thousand lanterns" in cli("events").out


@pytest.mark.parametrize(
    ("headline", "shown"),
    [(None, ""), ("Bridge shut.", ""), ("The bridge is shut.", "“The bridge is shut.”")],
)
def test_a_headline_is_shown_if_it_adds_to_the_name(headline, shown):
    assert event_views.headline({"name": "Bridge Shut", "headline": headline}) == shown


def test_a_handle_finds_its_author(explored, cli):
    assert explored.author("PERSON_3")["id"] == "person3"
    assert explored.events(author="@Person_3").equals(explored.events(author="person3"))
    assert cli("author", "Person_3").out.startswith("Number 3 (@Person_3)\nid person3")


def test_a_huge_event_is_sampled_and_says_so(explored, cli, monkeypatch):
    monkeypatch.setattr(details, "SAMPLED_DOCUMENTS", 8)
    event = explored.event("e010")
    assert (event["estimated"], event["comments"]) == (True, None)
    assert 0 <= event["timeline"]["documents"].sum() - event["documents"] < 4
    assert "estimated" in cli("event", "e010").out


def test_the_id_of_an_absorbed_event_or_a_cluster_resolves(explored, cli):
    assert explored.event("e002")["id"] == explored.event("c001")["id"] == "e000"
    assert "part of the event e000" in cli("event", "e002").err
    with pytest.raises(NotFoundError):
        explored.event("d30")


def test_an_author_has_their_events_and_companions(explored, sample, cli):
    author, posted = explored.author("ana", None), Counter(row["event"] for row in sample.posts(author="ana"))
    assert author["events"].select("id", "posted").rows() == [
        (event["id"], posted[event["id"]]) for event in sample.ranked() if event["id"] in posted
    ]
    met = Counter(other for event in posted for other in sample.attendees(event) - {"ana"})
    assert dict(author["companions"].select("author", "events").rows()) == met
    assert author["companions"]["events"].is_sorted(descending=True)
    assert (author["documents"], author["event_count"], author["partial"]) == (
        posted.total(),
        len(posted),
        False,
    )
    closest = met.most_common(1)[0][0]
    assert (handle(closest) or closest) in cli("author", "ana").out
    assert cli("author", "lurker", "--json").json["events"] == []
    with pytest.raises(InputError):
        explored.author("ana", 0)


def test_companions_are_sought_within_a_budget(explored, monkeypatch):
    monkeypatch.setattr(details, "COMPANION_DOCUMENTS", 30)
    author = explored.author("ana", None)
    assert author["partial"]
    assert 0 < author["companions"]["documents"].sum() <= 30


def test_nothing_is_shown_while_the_events_are_rewritten(explored, tmp_path):
    update_state(explored._session.store, rewriting="merge")
    verbs = {
        "events": [],
        "event": ["e000"],
        "author": ["ana"],
        "search": ["x"],
        "explain": ["e000"],
        "browse": [],
    }
    try:
        for verb, arguments in (verbs | {"query": ["top_events"], "export": [tmp_path / "a.csv"]}).items():
            with pytest.raises(NotReadyError, match="rewritten"):
                getattr(explored, verb)(*arguments)
    finally:
        update_state(explored._session.store, rewriting=None)


def test_the_quick_commands_import_nothing_heavy(database):
    script = """
import sys
from graphevent.cli import invoke
for line in ("events --near 45,4", "event e000", "author ana", "search lantern", "query top_events"):
    assert invoke(line.split(), whole_process=True) == 0
print(sorted({"polars", "numba", "networkx", "scipy", "pandas"} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | database.environment, capture_output=True
    )
    assert done.stdout.splitlines()[-1] == b"[]", done.stderr


def test_an_empty_table_of_details_keeps_its_columns(explored, cli):
    lurker, poster = explored.author("lurker"), explored.author("ana")
    for table in ("events", "companions"):
        assert lurker[table].is_empty()
        assert lurker[table].schema == poster[table].schema
    assert poster["events"].drop("posted").schema == explored.events().schema
    assert poster["companions"].columns == list(cli("author", "ana", "--json").json["companions"][0])
