"""A workspace that the release with format 1 wrote: see format_1/write.py."""

import json
import tarfile
from pathlib import Path

import pytest

from graphevent import InputError, Workspace
from graphevent.graph.connection import Store
from graphevent.graph.corrections import read_record
from graphevent.graph.readiness import resolve_event
from graphevent.graph.schema import writing
from graphevent.graph.state import FORMAT, read_state
from tests.graphs import check_every_kill, copy_of, graph_lines, restore
from tests.stages.scenes import album, assert_sound, event_node, events_by_author


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """The workspace, the ids that its events had, and a copy of its graph."""
    folder = tmp_path_factory.mktemp("format-1")
    with tarfile.open(Path(__file__).with_name("format_1") / "workspace.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    with Workspace(folder) as workspace:
        try:
            with Store(workspace._session.server.start()) as store:
                graph = copy_of(store)
            yield workspace, json.loads((folder / "ids.json").read_text()), graph
        finally:
            workspace._session.server.stop(patience=0)


def test_it_opens_whole_and_its_corrections_and_ids_outlast_a_reset(old):
    workspace, ids, _ = old
    first, store = ids["first"], workspace._session.store
    assert (read_state(store).format, workspace.status().unfinished) == (FORMAT, ["join"])
    workspace.join(first["flo"], first["gus"])
    expected = {"ana": ids["detached"], "eve": first["ana"], "flo": first["flo"], "gus": first["flo"]}
    formerly = {"ana": "eve", "bo": "eve", "eve": "eve", "gus": "flo", "di": "di"}

    def check():
        now = events_by_author(store)
        assert now["flo"] == now["gus"]
        assert {name: resolve_event(store, first[name])[0] for name in formerly} == {
            name: now[heir] for name, heir in formerly.items()
        }
        assert event_node(store, now["cy"])["name"] == "Race and snow"
        assert event_node(store, ids["detached"])["documents"] == 4
        assert_sound(store)
        return now

    workspace.run(album("snow", "hal", 500))
    assert check().items() >= expected.items()
    assert workspace.events()["headline"].null_count() == 0
    with pytest.raises(InputError, match="reddit:alex and twitter:alex"):
        workspace.forget(author="alex")
    assert "mine ABOUT ana []" in graph_lines(store)
    workspace.cluster(reset=True)
    workspace.merge()
    assert check().items() >= expected.items()


def test_a_migration_killed_at_any_write_is_finished_by_the_next_command(old, store):
    def migrate():
        with writing(store, "upgrade"):
            pass

    assert check_every_kill(store, lambda: restore(store, old[2]), migrate) >= 10
    assert not [line for line in graph_lines(store) if "inherited" in line or "given_name'" in line]


def test_a_cluster_keeps_both_its_name_and_its_join_or_detach(old, store):
    restore(store, old[2])
    store.run_text(
        "MATCH (c:Cluster) WHERE c.joined IS NOT NULL OR c.detached SET c.given_name = c.id", write=True
    )
    held = "MATCH (d:Document)-->(c:Cluster) WHERE c.joined IS NOT NULL OR c.detached RETURN d.id AS id"
    documents = {row["id"] for row in store.run_text(held)}
    with writing(store, "upgrade"):
        record = read_record(store)
    kinds = {
        row["id"]: {record[number].kind for number in row["numbers"]}
        for row in store.run_text(
            "MATCH (d:Document {corrected: true}) RETURN d.id AS id, d.corrections AS numbers"
        )
    }
    assert (kinds["ana-kite-0"], kinds["eve-kite-0"]) == ({"detach", "rename"}, {"join", "rename"})
    assert [id for id in documents if len(kinds[id]) != 2] == []
