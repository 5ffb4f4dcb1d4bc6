"""Each named query against a count in Python, and a user's own Cypher."""

from collections import Counter
from datetime import date, timedelta
from itertools import combinations
from pathlib import Path

import neo4j
import pytest

from graphevent import BusyError, InputError
from graphevent.explore.communities import central_authors, communities
from graphevent.explore.library import library, queries_in
from tests.explore.sample import grouped, handle, km

pytestmark = pytest.mark.usefixtures("explored")

EVENT, OTHER, AUTHOR = "e000", "e010", "ana"
IDS = {"event": EVENT, "other_event": OTHER, "author": AUTHOR}
# For each query: the columns to compare, further parameters, and the rows expected, in any order.
ORACLES = {}


def oracle(columns, **parameters):
    return lambda function: ORACLES.setdefault(function.__name__, (columns.split(), parameters, function))


def ids_for(query):
    return {name: id for name, id in IDS.items() if name in query.parameters}


def real(sample):
    return [event for event in sample.ranked() if event["kind"] == "event"]


def tallied(keys):
    return [(*key, count) for key, count in Counter(keys).items()]


@oracle("event_id authors", limit=3)
def top_events(sample):
    return [(event["id"], event["authors"]) for event in real(sample)[:3]]


@oracle("period events best_id", unit="year")
def calendar(sample):
    years = grouped((event["start"].year, event["id"]) for event in real(sample))
    return [(date(year, 1, 1), len(ids), ids[0]) for year, ids in years.items()]


@oracle("period documents")
def event_timeline(sample):
    return tallied((row["taken_at"].replace(minute=0),) for row in sample.posts(event=EVENT))


@oracle("document_id author", limit=5)
def event_documents(sample):
    return [
        (row["id"], row["author"])
        for row in sorted(sample.posts(event=EVENT), key=lambda r: r["taken_at"])[:5]
    ]


@oracle("author documents")
def event_authors(sample):
    return tallied((row["author"],) for row in sample.posts(event=EVENT) if row["author"])


@oracle("document_id comments", limit=100)
def most_discussed(sample):
    ids = {row["id"] for row in sample.posts(event=EVENT)}
    return tallied((comment["document"],) for comment in sample.comments if comment["document"] in ids)


@oracle("document_id reposts handle", limit=100)
def most_reposted(sample):
    return [
        (row["id"], count, handle(row["author"]))
        for row in sample.posts(event=EVENT)
        if (count := sample.reposts(row))
    ]


@oracle("link documents author")
def event_links(sample):
    posts = sorted(sample.posts(event=EVENT), key=lambda row: row["uploaded_at"])
    sharers = grouped((link, row["author"]) for row in posts for link in row["links"] or ())
    return [(link, len(authors), authors[0]) for link, authors in sharers.items()]


@oracle("domain documents")
def event_domains(sample):
    return list(sample.domains(EVENT).items())


@oracle("mention documents")
def event_mentions(sample):
    mentions = (name for row in sample.posts(event=EVENT) for name in row["mentions"] or ())
    return tallied((name.replace("mayor", "Mayor"),) for name in mentions)


@oracle("link posts")
def author_links(sample):
    posts = [row for row in sample.documents + sample.comments if row["author"] == AUTHOR]
    return tallied((link,) for row in posts for link in row.get("links") or ())


@oracle("mention posts")
def author_mentions(sample):
    spellings = grouped(
        (name.lower(), name) for row in sample.posts(author=AUTHOR) for name in row.get("mentions") or ()
    )
    return [(min(names), len(names)) for names in spellings.values()]


@oracle("event_id km", km=500, days=400)
def events_nearby(sample):
    own, *others = real(sample)
    near = (event for event in others if event["point"] and event["start"] <= own["end"] + timedelta(400))
    return [
        (event["id"], round(far, 2)) for event in near if (far := km(own["point"], event["point"])) <= 500
    ]


@oracle("event_id")
def events_meanwhile(sample):
    own, *others = real(sample)
    return [
        (event["id"],) for event in others if event["start"] <= own["end"] and event["end"] >= own["start"]
    ]


@oracle("event_id shared_authors overlap")
def related_events(sample):
    own, others = sample.attendees(EVENT), {e["id"]: sample.attendees(e["id"]) for e in real(sample)[1:]}
    return [
        (id, len(own & them), len(own & them) / len(own | them)) for id, them in others.items() if own & them
    ]


@oracle("event_id came_back")
def other_editions(sample):
    # The fourth Lantern Night is in another town.
    return [(id, sorted(sample.attendees(id) & sample.attendees(EVENT))) for id in ("e010", "e020")]


@oracle("cluster_id partner_id probability")
def merge_evidence(sample):
    return [
        (c["id"], c["evidence"].get("partner"), c["evidence"].get("probability")) for c in sample.clusters[:3]
    ]


@oracle("probability cluster_id", limit=4)
def weakest_merges(sample):
    return sorted((c["evidence"]["probability"], c["id"]) for c in sample.clusters if c["evidence"])[:4]


@oracle("commenter author attended comments")
def comment_network(sample):
    talk = (
        (writer, row["author"]) for writer, row in sample.talk() if row["event"] == EVENT and row["author"]
    )
    return tallied((writer, author, writer in sample.attendees(EVENT)) for writer, author in talk)


@oracle("author given received")
def comment_partners(sample):
    talk = Counter((writer, row["author"]) for writer, row in sample.talk() if row["author"])
    others = {person for pair in talk if AUTHOR in pair for person in pair} - {AUTHOR}
    return [(other, talk[AUTHOR, other], talk[other, AUTHOR]) for other in others]


@oracle("author shared_events")
def co_attendees(sample):
    crowds = (sample.attendees(event["id"]) for event in real(sample))
    return tallied((other,) for crowd in crowds if AUTHOR in crowd for other in crowd - {AUTHOR})


@oracle("event_id posted")
def itinerary(sample):
    return tallied((row["event"],) for row in sample.posts(author=AUTHOR))


@oracle("author in_event in_other")
def shared_authors(sample):
    both = sample.attendees(EVENT) & sample.attendees(OTHER)
    return [(who, *(len(sample.posts(author=who, event=id)) for id in (EVENT, OTHER))) for who in both]


@oracle("author bridging only_link")
def bridging_authors(sample):
    shared = (
        one & other for one, other in combinations([sample.attendees(e["id"]) for e in real(sample)], 2)
    )
    shares = grouped((who, 1 / len(people)) for people in shared for who in people)
    return [(who, round(sum(points), 6), points.count(1)) for who, points in shares.items()]


@oracle("author tie target times", events=2)
def author_network(sample):
    def wanted(row):
        return row["event"] in (EVENT, OTHER) and row["author"]

    posted = [(row["author"], "posted in", row["event"]) for row in sample.documents if wanted(row)]
    return tallied(
        posted + [(who, "commented on", row["author"]) for who, row in sample.talk() if wanted(row)]
    )


@oracle("development_id documents")
def event_developments(sample):
    return tallied(("v" + row["cluster"],) for row in sample.posts(event=EVENT))


@oracle("document_id author", development="vc001")
def development_documents(sample):
    return [(row["id"], row["author"]) for row in sample.posts(cluster="c001")]


@oracle("author developments documents")
def first_to_report(sample):
    clusters = grouped((row["cluster"], row) for row in sample.posts(event=EVENT)).values()
    led = grouped((min(rows, key=lambda row: row["taken_at"])["author"], len(rows)) for rows in clusters)
    return [(who, len(sizes), sum(sizes)) for who, sizes in led.items() if who]


@oracle("story_id event_id documents")
def story_events(sample):
    return [("s000", id, len(sample.posts(event=id))) for id in (EVENT, OTHER)]


@pytest.mark.parametrize("name", queries_in("explore"))
def test_a_query_agrees_with_its_oracle(explored, sample, name):
    columns, parameters, expected = ORACLES[name]
    rows = explored.query_rows(name, ids_for(library()[name]) | parameters)
    assert expected(sample), "the sample must give this query something to find"
    assert sorted((tuple(row[column] for column in columns) for row in rows), key=repr) == sorted(
        expected(sample), key=repr
    )


@pytest.mark.parametrize(
    "query", (queries_in("explore") | queries_in("browser")).values(), ids=lambda q: q.name
)
def test_a_file_runs_as_it_stands_and_scans_nothing(explored, query):
    def operators(plan):
        return [
            plan["operatorType"],
            *(name for child in plan.get("children", ()) for name in operators(child)),
        ]

    with explored._session.store.begin(neo4j.READ_ACCESS) as transaction:
        plan = transaction.run(f"PROFILE {query.text}").consume().profile
    assert any("Index" in name for name in operators(plan))
    assert not any(scan in name for name in operators(plan) for scan in ("LabelScan", "AllNodes", "TypeScan"))


def test_show_writes_the_parameters_into_the_text(explored, cli):
    text = cli("query", "co_attendees", "--show", "-p", "author=@bo", "-p", "limit=2").out
    assert explored.query_rows(cypher=text) == explored.query_rows(
        "co_attendees", {"author": "@bo", "limit": 2}
    )
    awkward = "a\"b'\\ \n\x1b 🎆 /* $limit */ 1"
    assert explored.query_rows(cypher=library()["itinerary"].filled({"author": awkward})) == []


def test_people_are_shown_by_name_and_asked_for_by_handle(explored, cli):
    by_id = explored.query_rows("co_attendees", {"author": "person3"})
    assert by_id == explored.query_rows("co_attendees", {"author": "@person_3"})
    assert all(row["handle"] == handle(row["author"]) for row in by_id)
    assert "Number 3 (@Person_3)" in cli("query", "co_attendees", "-p", "author=ana").out


def test_the_list_describes_every_query_and_so_do_the_docs(cli):
    listed = cli("query", "--json").json
    docs = (Path(__file__).parents[2] / "docs" / "queries.md").read_text(encoding="utf-8")
    assert len(listed) >= 15
    assert all(row["description"].endswith(".") and f"| `{row['name']}` |" in docs for row in listed)
    assert "event=ID" in cli("query").out


def test_an_absorbed_events_id_works_as_a_parameter(cli):
    assert [
        row["cluster_id"] for row in cli("query", "merge_evidence", "-p", "event=e002", "--json").json
    ] == ["c000", "c002", "c001"]


def test_two_crowds_are_two_communities_and_their_link_is_central(explored, sample):
    crowds = {"e1": "abcx", "e2": "abc", "e3": "defx", "e4": "defx"}
    ties = [
        {"author": who, "tie": "posted in", "target": event, "name": event, "times": 1}
        for event, people in crowds.items()
        for who in people
    ]
    assert [set(row["members"]) for row in communities(ties)] == [set("defx"), set("abc")]
    assert [central_authors(ties)[0][key] for key in ("author", "events")] == ["x", 3]
    assert communities([]) == central_authors([]) == []
    members = explored.query("communities")["members"].explode()
    assert members.is_unique().all()
    assert sample.attendees(EVENT) <= set(members)
    assert explored.query("central_authors", {"limit": 3})["centrality"].is_sorted(descending=True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("top_event", "Did you mean top_events"),
        ("itinerary", "--param author=ID"),
        ("itinerary -p author=nobody", "no author"),
        ("top_events -p limt=3", "kind, limit"),
        ("top_events -p limit=many", "whole number"),
        ("top_events -p limit=-1", "whole number"),
        ("top_events -p limit", "KEY=VALUE"),
        ("calendar -p unit=eon", "year, month"),
        ("top_events --write", "only read"),
        ("top_events --cypher x", "either"),
        ("--cypher MATCH(", "could not run"),
        ("--cypher CREATE(:Note)", "--write"),
        ("--cypher RETURN($x) -p x=99999999999999999999", "cannot pass"),
        ("--cypher RETURN('\udcff')", "cannot pass"),
    ],
)
def test_bad_input_gets_a_message(cli, arguments, said):
    outcome = cli("query", *arguments.split())
    assert (outcome.status, outcome.out) == (1, "")
    assert said in outcome.err


def test_own_cypher_gives_plain_values(explored, cli):
    cypher = """RETURN $n + 1 AS n, $id AS id, datetime('2020-01-02T03:00+01:00') AS t,
        point({latitude: 1, longitude: 2}) AS p"""
    assert cli("query", "--cypher", cypher, "-p", "n=2", "-p", "id=007", "--json").json == [
        {"n": 3, "id": "007", "t": "2020-01-02T02:00:00+00:00", "p": {"latitude": 1, "longitude": 2}}
    ]
    frame = explored.query(
        cypher="UNWIND [[1, 1], [2.5, 'a'], [null, {a: [1]}]] AS x RETURN x[0] AS a, x[1] AS b"
    )
    assert frame.rows() == [(1.0, 1), (2.5, "a"), (None, {"a": [1]})]


def test_a_write_needs_the_option_and_the_lock(explored, database):
    with pytest.raises(InputError, match="--write"):
        explored.query(cypher="MATCH (e:Event) DETACH DELETE e")
    with database.workspace() as other, other._session.writing("merge"), pytest.raises(BusyError):
        explored.query(cypher="CREATE (:Note)", write=True)
    explored.query(cypher="CREATE (:Note {n: $n})", parameters={"n": 1}, write=True)
    assert explored.query_rows(cypher="MATCH (x:Note) WITH x, x.n AS n DELETE x RETURN n", write=True) == [
        {"n": 1}
    ]


@pytest.mark.parametrize("query", library().values(), ids=lambda query: query.name)
def test_a_frame_has_its_columns_even_with_no_rows(explored, query):
    parameters = ids_for(query) | (ORACLES[query.name][1] if query.name in ORACLES else {})
    assert list(explored.query_rows(query.name, parameters)[0]) == query.columns
    if "limit" in query.parameters:
        empty = explored.query(query.name, parameters | {"limit": 0})
        assert (empty.height, empty.columns) == (0, query.columns)


def test_own_cypher_shows_numbers_as_they_are(cli):
    shown = cli("query", "--cypher", "RETURN 2012 AS year, 0.00002 AS small, [45.76473] AS points").out
    assert shown.split()[-3:] == ["2012", "2e-05", "45.76473"]
