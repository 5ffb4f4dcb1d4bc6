"""Private posts, and all that follows from them, stay out of the files that people hand on."""

import json
import re
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from graphevent import InputError
from tests.links import links

START = datetime(2024, 6, 15, 12, tzinfo=UTC)
# Every private id, name and word has "hush" in it, and every private place is in Faro.
FILES = [
    *((f"documents.{ending}", {}) for ending in ("csv", "geojson", "graphml", "gexf")),
    *((f"events.{ending}", {"events": True}) for ending in ("csv", "geojson", "graphml", "gexf")),
    *((f"comments.{ending}", {"comments": True}) for ending in ("csv", "geojson")),
]


def post(id, author, title, minutes, point):
    taken = START + timedelta(minutes=minutes)
    return {
        "id": id,
        "author": author,
        "title": title,
        "taken_at": taken,
        "latitude": point[0],
        "longitude": point[1],
    }


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return tmp_path_factory.mktemp("input") / "posts.csv"


@pytest.fixture(scope="module")
def mixed(database, source):
    """A regatta that is mostly private, an album that is wholly so, and a public album."""
    faro, lisbon = (37.01937, -7.93044), (38.70751, -9.13643)
    documents = [
        *(post(f"open{n}", f"sailor{n}", "Harbour Regatta", n, lisbon) for n in range(4)),
        *(
            post(f"hush{n}", f"hush_guest{n}", "Hushwedding at the Harbour Regatta", 60 + n, faro)
            for n in range(9)
        ),
        *(post(f"hush_album{n}", "hush_owner", "Hushclinic visit", 90_000 + n, faro) for n in range(5)),
        *(
            post(f"home{n}", "homebody", "Garden snow geo:lat=45.764043", 300_000 + n, (45.764043, 4.835659))
            for n in range(5)
        ),
    ]
    comments = [
        ("m1", "open0", "fan", "What a race"),
        ("hush_m2", "open0", "hush_friend", "Hushed aside"),
        ("hush_m3", "hush_m2", "hush_echo", "Hush, I agree"),
        ("hush_m4", "hush0", "hush_aunt", "Hush, lovely"),
        ("hush_m5", "hush0", "fan", "Hush, indeed"),
    ]
    with database.empty_workspace() as workspace:
        frame = pl.DataFrame(comments, ["id", "parent", "author", "text"], orient="row")
        pl.DataFrame(documents).write_csv(source)
        workspace.run(source, comments=frame)
        events = (
            workspace.documents().filter(pl.col("id").str.contains(r"^(open|hush)\d"))["event_id"].unique()
        )
        for other in events[1:]:
            workspace.join(events[0], other)
        marked = "n.id STARTS WITH 'hush' AND (n:Document OR n.id = 'hush_m2')"
        workspace.query(cypher=f"MATCH (n:Document|Comment) WHERE {marked} SET n.private = true", write=True)
        yield workspace


def page_data(path):
    return json.loads(
        re.search(r'type="application/json">(.*?)</script>', path.read_text(encoding="utf-8"))[1]
    )


@pytest.mark.parametrize(("name", "options"), FILES)
def test_no_export_holds_anything_private(mixed, tmp_path, name, options):
    written = mixed.export(tmp_path / name, **options)
    assert not re.search(r"hush|faro|37\.01", (tmp_path / name).read_text(encoding="utf-8"), re.I)
    assert (written.private_documents, written.private_comments) == (14, 4)


def test_an_event_is_described_from_its_public_posts_alone(mixed, tmp_path):
    stored = mixed.events().row(0, named=True)
    assert (stored["documents"], stored["place"]) == (13, "Faro, Portugal")
    mixed.export(tmp_path / "events.parquet", events=True)
    regatta, album = pl.read_parquet(tmp_path / "events.parquet").to_dicts()
    assert (regatta["id"], regatta["name"], regatta["place"]) == (
        stored["id"],
        "Harbour Regatta",
        "Lisbon, Portugal",
    )
    assert (regatta["documents"], regatta["authors"]) == (4, 4)
    assert START <= regatta["start"] <= regatta["end"] <= START + timedelta(minutes=3)
    assert album == mixed.events(author="homebody").row(0, named=True)
    mixed.export(tmp_path / "documents.parquet", only=stored["id"])
    documents = pl.read_parquet(tmp_path / "documents.parquet")
    assert documents.select("id", "event_name", "score").rows() == [
        (f"open{n}", "Harbour Regatta", None) for n in range(4)
    ]


def test_the_report_holds_and_counts_only_what_is_public(mixed, tmp_path, cli):
    assert "Left out as private: 14 documents and 4 comments" in cli("report", tmp_path / "page.html").out
    data = page_data(tmp_path / "page.html")
    assert not re.search(r"hush|faro|37\.0", json.dumps(data["events"]), re.I)
    assert data["counts"] == {"Document": 9, "Author": 6, "Comment": 1, "Event": 2}
    regatta = data["events"][0]
    assert {row[0]: row[8] for row in regatta["shown"]} == {"open0": 1, "open1": 0, "open2": 0, "open3": 0}
    assert [reply[3] for reply in regatta["replies"]] == ["What a race"]


def test_the_report_rounds_a_place_that_rests_on_one_person(mixed, tmp_path):
    mixed.report(tmp_path / "page.html")
    regatta, album = page_data(tmp_path / "page.html")["events"]
    assert (album["latitude"], album["longitude"], album["geotags"]) == (45.76, 4.84, [[45.76, 4.84, 5]])
    assert "764043" not in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert regatta["geotags"] == [[38.709, -9.136, 4]]


def test_private_posts_are_written_when_asked_for_and_stay_marked(mixed, tmp_path, cli):
    assert "Left out" not in cli("export", tmp_path / "all.parquet", "--include-private").out
    documents = pl.read_parquet(tmp_path / "all.parquet")
    assert (documents.height, documents["private"].sum()) == (23, 14)
    assert mixed.export(tmp_path / "m.csv", comments=True, include_private=True).counts == {"comments": 5}
    reported = mixed.report(tmp_path / "page.html", include_private=True)
    assert (reported.documents, reported.replies, reported.private_documents) == (23, 5, 0)


def test_only_counts_what_those_events_lose(mixed, tmp_path):
    clinic = mixed.events(author="hush_owner")["id"][0]
    written = mixed.export(tmp_path / "events.csv", events=True, only=clinic)
    assert (written.counts, written.private_documents, written.private_comments) == ({"events": 0}, 5, 0)


def test_an_input_is_not_replaced(mixed, source, tmp_path):
    before = source.read_bytes()
    pages = [(mixed.report, link) for link in links(tmp_path / "page.html", source)]
    for write, path in ((mixed.export, source), *pages):
        with pytest.raises(InputError, match="was loaded from"):
            write(path)
    assert source.read_bytes() == before


def test_no_file_of_a_workspace_is_replaced(mixed, tmp_path):
    (tmp_path / "graphevent.json").write_text("{}")
    (tmp_path / "rejects").mkdir()
    rows = tmp_path / "rejects" / "rows.csv"
    for path in (rows, *links(tmp_path / "link.csv", rows)):
        with pytest.raises(InputError, match="among the files of the workspace"):
            mixed.export(path)
    assert mixed.export(tmp_path / "beside.csv").counts == {"documents": 9}
