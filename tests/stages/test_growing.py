"""Later loads."""

from pathlib import Path
from statistics import median

import polars as pl
import pytest

from graphevent import DatabaseError, core
from graphevent.graph.readiness import resolve_event
from graphevent.graph.state import read_state, update_state
from graphevent.stages.methods import model_in_file
from graphevent.training.worlds import as_tables, photo_world
from tests.graphs import graph_lines, wipe
from tests.stages.scenes import (
    album,
    assert_sound,
    comments,
    contents,
    event_node,
    events_by_author,
    four_albums,
    homes,
)


@pytest.mark.slow
def test_without_revision_parts_keep_their_clusters_and_ids_and_a_reset_equals_one_load(
    workspace, store, photos, monkeypatch
):
    monkeypatch.setattr("graphevent.stages.revision.RECENT_DOCUMENTS", 0)
    monkeypatch.setattr("graphevent.stages.revision.MIN_WINDOW_DOCUMENTS", 0)
    documents, said = photos
    workspace.run(documents, comments=said)
    expected = graph_lines(store)
    wipe(store)
    before = {}
    for part in documents.iter_slices(375):
        summary = workspace.run(
            part, comments=said.filter(pl.col("document").is_in(part["id"].implode()))
        ).merge
        now = homes(store)
        for name, (cluster, event) in before.items():
            assert now[name] == (cluster, summary.joined.get(event, event))
        assert set(summary.new) == {e for _, e in now.values()} - {e for _, e in before.values()}
        before = now
    assert_sound(store)
    workspace.cluster(reset=True)
    workspace.merge()
    # But for the ids that have been given on the way, which still resolve, and the count of additions.
    assert all(resolve_event(store, event) for _, event in before.values())
    store.run_text("MATCH (d:Document) REMOVE d.former_ids, d.holds_ids, d.addition", write=True)
    update_state(store, addition=None)
    assert graph_lines(store) == expected


def test_a_run_with_nothing_new_changes_nothing(albums, store):
    before = graph_lines(store)
    summary = albums.run(four_albums())
    assert (summary.cluster.documents, summary.merge.clusters, graph_lines(store)) == (0, 0, before)


def test_a_late_comment_joins_two_events_under_the_older_id(albums, store, cli):
    was = events_by_author(store)
    albums.load(comments=comments(("ana", "bo-jazz-1")))
    assert f"1 joined: {was['bo']} into {was['ana']}" in cli("merge").out
    assert events_by_author(store) == was | {"bo": was["ana"]}
    assert resolve_event(store, was["bo"])[0] == was["ana"]
    (evidence,) = store.run_text("MATCH ()-[p:PART_OF]->() WHERE p.round > 0 RETURN properties(p) AS p")
    assert (evidence["p"]["comments"], evidence["p"]["mutual"]) == (1, 0)
    assert_sound(store)


def test_a_backfilled_album_joins_an_event_without_taking_its_id(albums, store):
    was = events_by_author(store)
    added = pl.concat([album("snow", "eve", -3), album("race", "flo", 400)])
    summary = albums.run(added, comments=comments(("eve", "ana-kite-0"))).merge
    now = events_by_author(store)
    assert (summary.new, summary.grew, summary.joined) == ([now["flo"]], [was["ana"]], {})
    assert now["eve"] == was["ana"]
    assert_sound(store)


def test_other_settings_rebuild_and_run_keeps_them(albums, store):
    albums.run(comments=comments(("ana", "bo-jazz-1"), ("bo", "cy-race-1")))
    assert albums.status().events == 2
    summary = albums.merge(strategy="fcfs", rounds=1)
    assert (summary.rebuilt, summary.events) == (True, 3)
    assert not albums.run(album("snow", "eve", 90)).merge.rebuilt
    assert albums.merge(strategy="all", rounds=1).events == 3
    assert_sound(store)


def test_a_reply_that_becomes_a_comment_leaves_its_cluster_and_event(albums, store):
    store.run_text(
        "MATCH (d:Document) WHERE d.id STARTS WITH 'di' OR d.id = 'cy-race-3' SET d.parent = 'x'", write=True
    )
    with albums._session.writing("test"):
        orphans = [[name, "ana-kite-0"] for name in ("cy-race-3", *(f"di-snow-{n}" for n in range(4)))]
        store.write("write/adopt_orphans", rows=orphans)
    assert albums.cluster().repaired == 2
    albums.merge()
    assert (len(homes(store)), albums.status().clusters) == (11, 3)
    assert_sound(store)


def test_an_event_made_of_replies_passes_its_id_and_name_to_their_parent(workspace, store, cli, tmp_path):
    replies = album("race", "bo", 1).with_columns(in_reply_to_status_id=pl.lit("ana-kite-0"))
    workspace.run(replies)
    event = workspace.rename(events_by_author(store)["bo"], "The bridge")
    album("kite", "ana", 0, size=1).write_parquet(path := tmp_path / "parent.parquet")
    assert f'"The bridge" of {event} passes to the event of document ana-kite-0' in cli("run", path).err
    assert (workspace.event(event)["name"], workspace.status().events) == ("The bridge", 1)
    assert_sound(store)


def test_an_edited_document_renames_its_event(albums, store):
    event = events_by_author(store)["ana"]
    albums.run(album("kite", "ana", 0).with_columns(title=pl.lit("Balloon parade downtown")))
    assert "balloon" in event_node(store, event)["name"].lower()


def test_other_peoples_links_are_never_deleted(albums, store):
    was = events_by_author(store)
    link = "MATCH (n:Event|Author) WHERE n.id IN $ids CREATE (:Note)-[:ABOUT]->(n)"
    store.run_text(link, {"ids": [was["bo"], "bo"]}, write=True)
    before = contents(store)
    for attempt in (
        lambda: albums.cluster(reset=True),
        lambda: albums.merge(theta=0.9),
        lambda: albums.join(was["ana"], was["bo"]),
        lambda: albums.forget(author="bo"),
        lambda: albums.forget(document=[f"bo-jazz-{number}" for number in range(4)]),
    ):
        with pytest.raises(DatabaseError, match="ABOUT"):
            attempt()
        assert contents(store) == before


@pytest.mark.slow
def test_parts_score_about_as_well_as_one_run(workspace, store):
    """By the median: in a world this small, one decision about one large event can cost 0.09."""
    losses = []
    for seed in (0, 1, 7):
        documents, said = as_tables(photo_world(seed, 1500))
        scores = []
        for size in (1500, 375):
            wipe(store)
            for part in documents.iter_slices(size):
                workspace.run(part, comments=said.filter(pl.col("document").is_in(part["id"].implode())))
            scores.append(workspace.evaluate()["events"]["bcubed"])
        losses.append(scores[0] - scores[1])
    assert median(losses) < 0.01


def test_a_graph_that_was_emptied_takes_another_model_for_merging_too(albums, store):
    albums.forget(author=["ana", "bo", "cy", "di"])
    albums.run(four_albums(), model=Path(core.__file__).with_name("default.json"))
    state = read_state(store)
    assert state.merge_model == state.model == model_in_file(None).fingerprint
