import csv
import errno
import json
import re
from collections import Counter

import networkx as nx
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from graphevent import InputError, NotReadyError
from graphevent.explore import table_files, tables
from graphevent.graph.state import update_state
from graphevent.progress import SILENT
from graphevent.readers import ReadOptions, stage
from tests.explore.sample import AWKWARD, handle

pytestmark = pytest.mark.usefixtures("explored")


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    for module in (tables, table_files):
        monkeypatch.setattr(module, "BATCH_SIZE", 150)


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_parquet_holds_every_document_exactly(explored, sample, tmp_path):
    written = explored.export(tmp_path / "all [1].PARQUET")
    frame = pl.read_parquet(written.file, glob=False)
    assert frame.columns[:3] == ["id", "cluster_id", "event_id"]
    names = ("id", "cluster", "event", "score", "author", "title", "tags", "taken_at", "uploaded_at")
    expected = sorted(tuple(row[name] for name in names) for row in sample.documents)
    assert frame.rename({"cluster_id": "cluster", "event_id": "event"}).select(names).rows() == expected
    assert written.counts == {"documents": len(expected)}
    assert_frame_equal(frame, explored.documents())
    assert [path.name for path in tmp_path.iterdir()] == ["all [1].PARQUET"]


def test_the_table_of_events_is_that_of_events(explored, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "BATCH_SIZE", 10)
    explored.export(tmp_path / "events.parquet", events=True)
    assert_frame_equal(pl.read_parquet(tmp_path / "events.parquet"), explored.events())


def test_csv_cells_stay_text_and_can_be_restored(sample, cli, tmp_path):
    assert "documents to" in cli("export", tmp_path / "all.csv").out
    rows = read_csv(tmp_path / "all.csv")
    for cell in (cell for row in rows for cell in row.values()):
        assert not cell.lstrip().startswith(("=", "+", "-", "@")) or float(cell) < 0

    def restored(cell):
        return re.sub(r"^'(?='*\s*[=+@-])", "", cell)

    assert {restored(row["id"]): (restored(row["title"]), restored(row["author"])) for row in rows} == {
        row["id"]: (row["title"], row["author"] or "") for row in sample.documents
    }
    assert set(AWKWARD) <= {row["title"] for row in sample.documents}
    assert {"007", "1234567890123456789", "-42"} <= {row["id"] for row in rows}
    assert min(float(row["latitude"] or 0) for row in rows) < -18


@pytest.mark.parametrize("name", ["all.csv", "all.parquet", "all.xlsx"])
def test_an_export_loads_again_with_its_ids(explored, sample, tmp_path, name):
    explored.export(tmp_path / name)
    (tmp_path / "staged").mkdir()
    read = pl.read_parquet(stage([tmp_path / name], tmp_path / "staged", ReadOptions(), SILENT).documents)
    columns = ("id", "author", "tags", "taken_at", "uploaded_at", "label", "links", "mentions", "reposts")
    assert read["handle"].to_list() == list(map(handle, read["author"]))
    assert sorted(read.select(columns).rows()) == sorted(
        tuple(map(row.get, columns)) for row in sample.documents
    )


def test_an_export_of_comments_loads_again(explored, sample, tmp_path):
    for name, comments in (("posts.csv", False), ("comments.csv", True)):
        explored.export(tmp_path / name, comments=comments)
    (tmp_path / "staged").mkdir()
    options = ReadOptions(comments=[tmp_path / "comments.csv"])
    read = pl.read_parquet(stage([tmp_path / "posts.csv"], tmp_path / "staged", options, SILENT).comments)
    columns = ("id", "document", "kind", "author", "text", "links", "likes")
    assert sorted(read.rename({"parent": "document"}).select(columns).rows()) == sorted(
        tuple(map(row.get, columns)) for row in sample.comments
    )


def test_the_table_of_comments_keeps_what_a_reply_had(explored, sample, tmp_path):
    explored.export(tmp_path / "comments.parquet", comments=True)
    frame = pl.read_parquet(tmp_path / "comments.parquet").rename({"document_id": "document"})
    columns = ("id", "document", "kind", "author", "text", "tags", "links", "likes")
    assert sorted(frame.select(columns).rows()) == sorted(
        tuple(map(row.get, columns)) for row in sample.comments
    )
    assert frame["handle"].to_list() == list(map(handle, frame["author"]))


def test_geojson_has_a_point_for_each_place(explored, sample, tmp_path):
    for events, rows in ((False, sample.documents), (True, sample.events)):
        written = explored.export(tmp_path / "map.geojson", events=events)
        features = json.loads((tmp_path / "map.geojson").read_bytes())["features"]
        placed = {row["id"]: list(reversed(row["point"])) for row in rows if row["point"]}
        assert {feature["id"]: feature["geometry"]["coordinates"] for feature in features} == placed
        assert written.without_place == len(rows) - len(placed)
    assert features[0]["properties"]["start"] == "2020-12-08T18:00:00Z"
    nowhere = next(event["id"] for event in sample.events if not event["point"])
    explored.export(tmp_path / "map.geojson", only=nowhere)
    assert json.loads((tmp_path / "map.geojson").read_bytes())["features"] == []


@pytest.mark.parametrize(("suffix", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_networkx_opens_both_networks(explored, sample, tmp_path, suffix, read):
    def edges(graph, relation):
        return {
            (a, b): data["weight"] for a, b, data in graph.edges(data=True) if data["relation"] == relation
        }

    written = explored.export(path := tmp_path / f"graph.{suffix}")
    graph = read(path)
    assert written.counts == {"nodes": len(graph), "edges": graph.number_of_edges()}
    for row in sample.documents:
        node = graph.nodes[f"document:{row['id']}"]
        assert (node["type"], node["title"]) == (
            "Document",
            row["title"].replace("\x1b", "␛").replace("\0", "␀"),
        )
        assert nx.is_path(graph, [f"{kind}:{row[key]}" for kind, key in _PATH if row[key]])
    talk = sample.talk()
    assert edges(graph, "COMMENTED_ON") == Counter(
        (f"author:{who}", f"document:{row['id']}") for who, row in talk
    )

    explored.export(path, events=True)
    graph = read(path)
    assert graph.nodes["event:e000"]["label"] == "Lantern Night 2020"
    assert graph.nodes["event:e000"]["documents"] == sample.event("e000")["documents"]
    assert graph.nodes["author:person3"]["label"] == "Person_3"
    posts = (row for row in sample.documents if row["author"])
    assert edges(graph, "POSTED_IN") == Counter(
        (f"author:{row['author']}", f"event:{row['event']}") for row in posts
    )
    assert sum(edges(graph, "COMMENTED_ON").values()) == sum(bool(row["author"]) for _, row in talk)
    assert all("type" in data for _, data in graph.nodes(data=True))


_PATH = (("author", "author"), ("document", "id"), ("cluster", "cluster"), ("event", "event"))


def test_only_keeps_the_named_events(cli, sample, tmp_path):
    cli("export", tmp_path / "some.csv", "--only", "e002", "--only", "e040", "--only", "e000")
    assert Counter(row["event_id"] for row in read_csv(tmp_path / "some.csv")) == {
        id: sample.event(id)["documents"] for id in ("e000", "e040")
    }


def test_a_failed_export_leaves_the_old_file(explored, tmp_path, monkeypatch):
    path = tmp_path / "all.csv"
    path.write_text("old")
    path.chmod(0o600)
    mode = path.stat().st_mode
    pieces_of = table_files.pieces_of

    def full_disk(table):
        yield next(pieces_of(table))
        raise OSError(errno.ENOSPC, "No space left on device")

    def merge_meanwhile(table):
        update_state(explored._session.store, revision=99)
        return pieces_of(table)

    for fault, error in ((full_disk, InputError), (merge_meanwhile, NotReadyError)):
        with monkeypatch.context() as patch, pytest.raises(error):
            patch.setattr(table_files, "pieces_of", fault)
            explored.export(path)
        assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    explored.export(path)
    assert path.stat().st_mode == mode


@pytest.mark.parametrize(
    ("name", "said"), [("a.xls", ".gexf"), ("no/a.csv", "no folder"), ("dir.csv", "not a file")]
)
def test_a_bad_name_is_refused(cli, tmp_path, name, said):
    (tmp_path / "dir.csv").mkdir()
    outcome = cli("export", tmp_path / name)
    assert outcome.status == 1
    assert said in outcome.err


def test_kind_and_columns_choose_from_every_table(explored, sample, cli, tmp_path):
    albums = {event["id"] for event in sample.events if event["kind"] == "album"}
    posts = {row["id"] for row in sample.documents if row["event"] in albums}
    cli("export", tmp_path / "ids.csv", "--kind", "album", "--columns", "event_id, id")
    rows = read_csv(tmp_path / "ids.csv")
    assert (list(rows[0]), len(rows), {row["event_id"] for row in rows}) == (
        ["event_id", "id"],
        len(posts),
        albums,
    )
    said = cli("export", tmp_path / "albums.xlsx", "--kind", "album").out
    assert f"{len(posts)} documents, {len(albums)} events, 0 stories and" in said
    written = explored.export(tmp_path / "talk.parquet", comments=True, kind="album")
    assert written.counts == {"comments": sum(row["document"] in posts for row in sample.comments)}
    explored.export(tmp_path / "albums.gexf", kind="album")
    assert {key[9:] for key in nx.read_gexf(tmp_path / "albums.gexf") if key[:9] == "document:"} == posts
    explored.export(tmp_path / "map.geojson", events=True, columns=["name"])
    assert list(json.loads((tmp_path / "map.geojson").read_bytes())["features"][0]["properties"]) == ["name"]
    for name, options, fault in (
        ("a.csv", {"columns": "id,who"}, "no column 'who'"),
        ("a.csv", {"columns": "url", "pseudonymise": True}, "no column 'url'"),
        ("a.gexf", {"columns": "id"}, "no columns"),
        ("a.csv", {"kind": "party"}, "no kind"),
    ):
        with pytest.raises(InputError, match=fault):
            explored.export(tmp_path / name, **options)
