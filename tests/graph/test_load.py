import json
from datetime import timedelta
from pathlib import Path

import polars as pl
import pytest

from graphevent import InputError, Workspace
from graphevent.graph.schema import SEARCH_INDEX, finish_search_index
from graphevent.graph.values import plain
from graphevent.progress import SILENT
from tests.graph.posts import (
    NOON,
    cluster_each_document,
    comment,
    comments_table,
    documents_table,
    ids,
    load_rows,
    placements,
    post,
)
from tests.graphs import graph_lines

LATER = NOON + timedelta(hours=1)


def properties(store, label, id):
    return plain(store.run_text(f"MATCH (n:{label} {{id: $id}}) RETURN n", {"id": id})[0]["n"])


def test_every_field_is_stored_with_its_type(workspace, store):
    text = "'}) DETACH DELETE d // 祭り 🎉"
    fields = {"title": text, "tags": ["a", "b"], "url": "u", "label": "e1", "platform": "flickr"}
    full = post("007", taken_at=NOON, uploaded_at=LATER, latitude=45.5, longitude=-4.25, **fields)
    load_rows(workspace, full, {"id": "bare", "taken_at": NOON, "tags": []}, comment("c", "007", text="hi"))

    assert properties(store, "Document", "007") == fields | {
        "id": "007",
        "description": "007",
        "taken_at": NOON,
        "uploaded_at": LATER,
        "arrival": int(LATER.timestamp() * 1000),
        "location": {"latitude": 45.5, "longitude": -4.25},
    }
    assert set(properties(store, "Document", "bare")) == {"id", "taken_at", "arrival"}
    expected = {"id": "c", "parent": "007", "kind": "reply", "created_at": NOON, "text": "hi"}
    assert properties(store, "Comment", "c") == expected
    links = [line for line in graph_lines(store) if line.endswith(" []")]
    assert links == ["by-007 POSTED 007 []", "by-c WROTE c []", "c ON 007 []"]
    assert ids(store, "Unclustered") == {"007", "bare"}


def test_a_load_of_many_batches_is_whole_and_loading_it_again_changes_nothing(workspace, store):
    documents, comments = documents_table(10_500), comments_table(10_500, 10_600)
    first = workspace.load(documents, comments=comments)
    known = set(documents["id"])
    expected = {id: on if on in known else None for id, on in comments.select("id", "document").rows()}
    assert placements(store) == expected
    assert (first.documents, first.comments, first.waiting) == (
        10_500,
        10_500,
        list(expected.values()).count(None),
    )
    posted = store.run_text("MATCH (a)-[:POSTED]->(d) RETURN collect([d.id, a.id]) AS rows")[0]["rows"]
    assert sorted(map(tuple, posted)) == sorted(documents.select("id", "author").rows())

    before = workspace.status()
    again = workspace.load(documents.reverse(), comments=comments)
    assert (again.rows, again.unchanged, again.documents, again.comments) == (21_000, 21_000, 0, 0)
    assert workspace.status() == before


def test_an_edit_updates_what_it_gives_and_erases_nothing(workspace, store):
    load_rows(
        workspace, post("a", title="old", label="e", author=None), post("b"), comment("c", "a", text="old")
    )
    cluster_each_document(store)
    summary = load_rows(
        workspace,
        post("a", title="new", description=None, taken_at=LATER),
        post("b", label="only a label"),
        comment("c", "a", text="new"),
    )
    edited = properties(store, "Document", "a")
    assert summary.updated == 3
    assert (edited["title"], edited["description"], edited["label"], edited["taken_at"]) == (
        "new",
        "a",
        "e",
        LATER,
    )
    assert "by-a POSTED a []" in graph_lines(store)
    assert properties(store, "Comment", "c")["text"] == "new"
    assert ids(store, "Stale") == {"a"}
    assert not ids(store, "Unclustered")


def test_a_rounded_time_or_a_corrected_time_taken_is_no_clash(workspace, store):
    def tweet(id, parent, seconds):
        return post(id, parent, platform="twitter", uploaded_at=NOON + timedelta(seconds=seconds))

    load_rows(workspace, tweet("t", None, 0), tweet("r", "t", 0), post("photo", taken_at=NOON))
    summary = load_rows(workspace, tweet("t", None, 1.5), tweet("r", "t", 0.2), post("photo", taken_at=LATER))
    assert (summary.unchanged, summary.updated) == (2, 1)
    assert properties(store, "Document", "photo")["taken_at"] == LATER


@pytest.mark.parametrize(
    ("row", "field"),
    [
        (post("a", author="another"), "author"),
        (post("a", uploaded_at=LATER), "time"),
        (post("a", uploaded_at=None, taken_at=LATER), "time"),
        (post("a", platform="mastodon"), "platform"),
        (post("reply", "a", author="another"), "author"),
        (comment("reply", "a", created_at=LATER), "time"),
        (comment("orphan", "a", author="another"), "author"),
        (comment("1", "b"), "document"),
    ],
)
def test_a_clash_is_refused_before_anything_is_written(workspace, store, row, field):
    stored = [
        post("a", platform="twitter"),
        post("b"),
        post("reply", "a"),
        post("orphan", "x"),
        comment("1", "a"),
    ]
    load_rows(workspace, *stored)
    before = graph_lines(store)
    with pytest.raises(InputError, match=rf"'{row['id']}' .* another {field}.*--prefix"):
        load_rows(workspace, post("new"), row)
    assert graph_lines(store) == before


def test_a_prefix_keeps_two_tables_that_count_from_one_apart(workspace, store):
    def tables(author):
        documents = pl.DataFrame({"id": ["1", "2"], "author": author, "taken_at": [NOON, LATER]})
        return documents, pl.DataFrame({"id": ["1", "3", "4"], "document": ["2", "1", "3"], "author": author})

    documents, comments = tables("ann")
    workspace.load(documents, comments=comments)
    documents, comments = tables("bob")
    with pytest.raises(InputError, match="--prefix"):
        workspace.load(documents, comments=comments)
    workspace.load(documents, comments=comments, prefix="b-")
    # Comment 4 is on document 3, which is absent. It is not on comment 3.
    assert placements(store) == {"1": "2", "3": "1", "4": None, "b-1": "b-2", "b-3": "b-1", "b-4": None}


def test_only_comments_on_clustered_documents_are_late(workspace, store):
    load_rows(workspace, post("old"), comment("first", "old"), comment("waited", "new"))
    cluster_each_document(store)
    load_rows(
        workspace, post("new"), comment("late", "old"), post("late reply", "first"), comment("fresh", "new")
    )
    assert ids(store, "Late") == {"late", "late reply"}
    status = workspace.status()
    assert (status.unclustered, status.unmerged, status.late_comments, status.waiting_comments) == (
        1,
        1,
        2,
        0,
    )


def test_the_summary_accounts_for_every_row_and_rejects_are_kept(workspace, cli, tmp_path):
    rows = [
        {"id": f"p{n}", "author": "ann", "title": "x", "uploaded_at": "2024-05-01T12:00:00Z"}
        for n in range(30)
    ]
    path = tmp_path / "posts.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in [*rows, rows[0]]) + '{"id": "cut off')
    workspace.load(pl.DataFrame(rows[:5]))

    summary = cli("load", path, "--json").json
    counts = [summary[name] for name in ("rows", "documents", "unchanged", "repeated", "rejected")]
    assert counts == [32, 25, 5, 1, 1]
    assert Path(summary["rejects"]).is_relative_to(workspace.folder)
    assert "cut off" in Path(summary["rejects"]).read_text()
    assert "30 already there; 1 repeated; 1 rejected" in cli("load", path).out


def test_a_dry_run_or_bad_input_makes_no_workspace(tmp_path):
    workspace = Workspace(tmp_path / "new")
    summary = workspace.load(documents_table(3), dry_run=True)
    assert (summary.documents, summary.dry_run) == (3, True)
    for sources in ([], [tmp_path / "absent.csv"]):
        with pytest.raises(InputError):
            workspace.load(*sources)
    assert not workspace.folder.exists()


def test_the_search_index_folds_accents_and_finds_cjk(workspace, store):
    load_rows(
        workspace,
        post("fr", title="Fête des Lumières"),
        post("ja", description="東京の花火大会", tags=["Été"]),
    )
    finish_search_index(store, SILENT)
    query = "CALL db.index.fulltext.queryNodes($index, $text) YIELD node RETURN node.id AS id"
    for text, id in (("lumieres", "fr"), ("FÊTE", "fr"), ('"花火"', "ja"), ("ete", "ja")):
        assert store.run_text(query, {"index": SEARCH_INDEX, "text": text}) == [{"id": id}]
