"""A first run computes while the server loads, and must leave the graph that the three commands would."""

import pytest

from graphevent import InputError, Workspace
from graphevent.graph import schema
from graphevent.graph.connection import Transaction
from graphevent.graph.server import processes
from graphevent.graph.state import update_state
from graphevent.training.worlds import as_tables, post_world
from tests.graphs import graph_lines, wipe


@pytest.fixture
def queries(monkeypatch):
    names, run = [], Transaction.run
    monkeypatch.setattr(
        Transaction, "run", lambda self, name, /, **values: names.append(name) or run(self, name, **values)
    )
    return names


@pytest.mark.parametrize("kind", ["photos with comments", "posts alone"])
def test_it_gives_the_graph_of_the_three_commands(workspace, store, photos, windows_of, queries, kind):
    windows_of(600)
    documents, comments = photos if "photos" in kind else (as_tables(post_world(3, 1500))[0], None)
    workspace.load(documents, comments=comments)
    workspace.cluster()
    workspace.merge()
    expected = graph_lines(store)
    assert any("Development" in line for line in expected)
    wipe(store)
    queries.clear()

    assert workspace.run(documents, comments=comments).cluster.windows > 1
    assert not {"read/document_contents", "read/members"} & set(queries)
    assert graph_lines(store) == expected


def test_a_graph_that_remembers_a_deletion_gets_none(workspace, store, photos, queries):
    update_state(store, {"deleted": bytes(8)})
    assert workspace.run(photos[0].head(50)).cluster.documents == 50
    assert "read/document_contents" in queries


def test_indexes_that_a_large_load_puts_off_are_there_when_the_run_ends(
    workspace, store, photos, monkeypatch
):
    def online():
        return {row["name"] for row in store.read("read/indexes") if row["state"] == "ONLINE"}

    monkeypatch.setattr(schema, "BULK_ROWS", 100)
    late = {"graphevent_event_score", "graphevent_event_search", "graphevent_search"}
    for name in late:
        store.run_text(f"DROP INDEX {name}", write=True)
    at_load = []
    workspace.run(photos[0].head(300), on_load=lambda _: at_load.append(online()))
    assert not late & at_load[0]
    assert late <= online()
    assert workspace.search(workspace.events(limit=1)["name"][0]).height


@pytest.mark.parametrize("verb", [Workspace.load, Workspace.run])
def test_bad_input_leaves_neither_a_new_workspace_nor_its_server(database, tmp_path, verb):
    (tmp_path / "mine").mkdir()
    (bad := tmp_path / "mine" / "bad.csv").write_text("id,title\n1,no time\n")
    for folder in (tmp_path / "new" / "workspace", bad.parent):
        with pytest.raises(InputError):
            verb(Workspace(folder), bad)
        assert not processes.all_marked(["-Dgraphevent.home="], folder / "neo4j")
    assert sorted(tmp_path.rglob("*")) == [bad.parent, bad]
