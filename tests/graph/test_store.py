"""Whose database it is, what may be deleted, and what a bad connection says."""

import re
import socket
from dataclasses import replace
from importlib import resources
from pathlib import Path

import pytest

from graphevent import DatabaseError, InputError, Workspace
from graphevent.graph import batches
from graphevent.graph.address import Address
from graphevent.graph.state import FORMAT, State, read_state, update_state
from tests.graph.posts import comment, ids, load_rows, post
from tests.graphs import graph_lines, wipe


@pytest.fixture
def shared(workspace):
    """The tests' database, treated as someone else's server."""
    with Workspace(
        workspace.folder, address=replace(workspace._session.store.address, private=False)
    ) as shared:
        yield shared


@pytest.mark.parametrize("label", ["Document", "Author", "Comment", "Cluster", "Event", "Stale"])
@pytest.mark.parametrize("ours_first", [False, True])
def test_our_labels_on_other_peoples_nodes_are_refused(shared, store, label, ours_first):
    wipe(store, keep_metadata=False)
    if ours_first:
        load_rows(shared, post("a"))
    store.run_text(f"CREATE (:{label} {{id: 'theirs', name: 'x'}})", write=True)
    before = graph_lines(store)
    with pytest.raises(DatabaseError, match=f"has {label} nodes that graphevent did not make"):
        load_rows(shared, post("b"))
    assert graph_lines(store) == before


def test_other_labels_are_left_alone(shared, store):
    store.run_text("CREATE (:Person {id: 'a'})-[:POSTED]->(:Letter {id: 'b', parent: 'a'})", write=True)
    before = graph_lines(store)[1:]
    load_rows(shared, post("a"), post("b", "a"))
    assert {line for line in before if "Graphevent" not in line} <= set(graph_lines(store))


def test_a_newer_format_is_refused_by_name(database, store):
    update_state(store, format=FORMAT + 1)
    with database.workspace() as reopened, pytest.raises(DatabaseError, match=f"format version {FORMAT + 1}"):
        reopened.status()


def test_the_state_takes_only_its_own_fields_and_none_resets_one(store):
    update_state(store, model="abc", windows=3, merged_through=0)
    update_state(store, windows=None)
    assert read_state(store) == State(format=FORMAT, model="abc", merged_through=0)
    with pytest.raises(KeyError):
        update_state(store, theta=0.9)


def test_a_transaction_commits_whole_or_not_at_all(store):
    def two_writes(transaction):
        transaction.run("write/authors", rows=["a"])
        transaction.run_text("RETURN 1 / 0")

    with pytest.raises(InputError, match="by zero"):
        store.transact(two_writes)
    with pytest.raises(InputError, match="--write"):
        store.run_text("CREATE (:Author {id: 'a'})")
    assert not ids(store, "Author")


def test_deletes_go_in_batches_and_stop_at_other_peoples_relationships(workspace, store, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_SIZE", 3)
    load_rows(workspace, post("a"), post("b"), *(comment(f"c{n}", "ab"[n % 2]) for n in range(10)))
    nodes = [row["id"] for row in store.run_text("MATCH (n:Document|Comment) RETURN elementId(n) AS id")]
    store.run_text("MATCH (d:Document {id: 'b'}) CREATE (:Person {id: 'p'})-[:POSTED]->(d)", write=True)
    before = graph_lines(store)
    with pytest.raises(DatabaseError, match="Document 'b' has a POSTED relationship"):
        batches.delete_nodes(store, nodes)
    assert graph_lines(store) == before

    store.run_text("MATCH (p:Person) DETACH DELETE p", write=True)
    batches.delete_nodes(store, nodes)
    assert {line.split()[0] for line in graph_lines(store)} == {"Author", "Graphevent"}


def test_a_bad_connection_names_the_cause_and_hides_the_password(store, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        good = replace(store.address, private=False)
        for change, expected in (
            ({"password": "not-the-password"}, "refused the password.*NEO4J_PASSWORD"),
            ({"database": "absent"}, "no database named 'absent'"),
            ({"uri": f"bolt://127.0.0.1:{closed.getsockname()[1]}"}, "Cannot reach.*NEO4J_URI"),
            ({"uri": "nonsense"}, "not a Neo4j address"),
        ):
            address = replace(good, **change)
            with Workspace(tmp_path / "unused", address=address) as workspace:
                with pytest.raises(DatabaseError, match=expected) as caught:
                    workspace.status()
                assert address.password not in f"{caught.value} {address!r} {workspace!r}"
    with pytest.raises(InputError, match="NEO4J_PASSWORD"):
        Address("bolt://neo4j:secret@127.0.0.1")
    assert not (tmp_path / "unused").exists()


def test_every_query_starts_with_a_comment():
    folders = [folder for folder in resources.files("graphevent.cypher").iterdir() if folder.is_dir()]
    files = [file for folder in folders for file in folder.iterdir() if file.name.endswith(".cypher")]
    assert files
    assert [file.name for file in files if not file.read_text(encoding="utf-8").startswith("//")] == []


@pytest.mark.parametrize("properties", ["title: 'theirs'", "id: 'x', documents: ['a.pdf']"])
def test_a_node_made_by_someone_else_during_our_command_is_never_deleted(shared, store, properties):
    load_rows(shared, post("a"))
    shared.cluster()
    with shared._session.writing("merge"):
        shared.merge()
        store.run_text(f"CREATE (:Event {{{properties}}})", write=True)
    before = graph_lines(store)
    for attempt in (lambda: shared.merge(theta=0.7), lambda: shared.cluster(reset=True)):
        with pytest.raises(DatabaseError, match="has Event nodes that graphevent did not make"):
            attempt()
    assert graph_lines(store) == before


def test_a_path_from_each_id_of_a_list_starts_at_its_index():
    """Just after a load the server takes its indexes for empty, and would scan one whole for every id."""
    anchored = re.compile(r"MATCH .*?\((\w*):(\w+) \{id: [^$/'][^}]*\}\)<?-\[")
    root = Path(str(resources.files("graphevent.cypher")))
    paths = [(path, path.read_text(encoding="utf-8")) for path in root.rglob("*.cypher")]
    found = [(path, text, match) for path, text in paths for match in anchored.finditer(text)]
    assert len(found) > 20
    assert [
        path.name for path, text, at in found if f"USING INDEX SEEK {at[1]}:{at[2]}(id)" not in text
    ] == []
