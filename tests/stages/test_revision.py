"""Recent events are made again with each addition, and settled ones are not."""

import polars as pl
import pytest

from graphevent import NotReadyError
from graphevent.graph.readiness import resolve_event
from graphevent.stages.revision import reopen_recent
from graphevent.training.worlds import as_tables, post_world
from tests.graphs import check_every_kill, wipe
from tests.stages.scenes import (
    album,
    assert_sound,
    comments,
    event_node,
    events_by_author,
    four_albums,
    homes,
)


def partition(store):
    events = {}
    for document, (_, event) in homes(store).items():
        events.setdefault(event, set()).add(document)
    return sorted(map(sorted, events.values()))


def test_a_young_collection_added_in_parts_has_the_events_of_one_run_and_every_id_resolves(workspace, store):
    documents = as_tables(post_world(3, 400))[0].head(400)
    workspace.run(documents)
    expected, given = partition(store), set()
    wipe(store)
    for first, last in ((0, 30), (30, 70), (70, 190), (190, 400)):
        summary = workspace.run(documents[first:last]).merge
        now = {event for _, event in homes(store).values()}
        assert set(summary.new) - given == now - given
        given |= now
    assert partition(store) == expected
    assert {resolve_event(store, event)[0] for event in given} == now
    assert_sound(store)


def test_a_wrong_merge_is_split_and_the_id_and_the_name_stay_with_the_larger_part(
    workspace, store, by_comments
):
    both = pl.concat([album("kite", "ana", 0, size=2), album("jazz", "bo", 1, size=5)])
    workspace.run(both, comments=comments(("ana", "bo-jazz-1")), model=by_comments)
    event = workspace.rename(events_by_author(store)["ana"], "Mine")
    store.run_text("MATCH (m:Comment) DETACH DELETE m", write=True)
    summary = workspace.run(album("snow", "di", 3))
    now = events_by_author(store)
    assert (summary.cluster.revised, summary.merge.split) == (7, [event])
    assert (now["bo"], set(summary.merge.new)) == (event, {now["ana"], now["di"]})
    assert [event_node(store, now[name])["name"] == "Mine" for name in ("ana", "bo")] == [False, True]
    assert_sound(store)


def test_settled_events_stay_as_they_are_and_a_partly_recent_one_stays_whole(workspace, store, by_comments):
    old = [album("kite", "ana", 0), album("jazz", "bo", 100), album("race", "cy", 104)]
    workspace.run(pl.concat(old), comments=comments(("bo", "cy-race-1")), model=by_comments)
    nodes = "MATCH (:Document {id: $id})-->(c:Cluster) RETURN c.position AS position"
    before, was = homes(store), [store.run_text(nodes, {"id": id}) for id in ("ana-kite-0", "bo-jazz-0")]
    assert workspace.run(album("snow", "di", 132)).cluster.revised == 4
    assert homes(store).items() >= before.items()
    assert [store.run_text(nodes, {"id": id}) for id in ("ana-kite-0", "bo-jazz-0")] == was
    assert_sound(store)


@pytest.mark.parametrize(
    ("steady_from", "dropped", "revised"), [(16, [], 0), (17, [], 16), (16, ["taken_at"], 16)]
)
def test_only_posts_revise_a_collection_with_steady_statistics(
    workspace, store, monkeypatch, steady_from, dropped, revised
):
    monkeypatch.setattr("graphevent.stages.revision.MIN_WINDOW_DOCUMENTS", steady_from)
    workspace.run(four_albums())
    assert workspace.run(album("kite", "ed", 7).drop(dropped)).cluster.revised == revised
    assert_sound(store)


def test_corrections_hold_and_what_others_have_linked_to_is_left_alone(albums, store):
    albums.run(comments=comments(("cy", "di-snow-1")))
    albums.join(*(events_by_author(store)[name] for name in ("ana", "bo")))
    albums.detach(homes(store)["cy-race-0"][0])
    was = events_by_author(store)
    store.run_text("MATCH (e:Event {id: $id}) CREATE (:Note)-[:ABOUT]->(e)", {"id": was["di"]}, write=True)
    assert albums.run(album("race", "eve", 8)).cluster.revised == 12
    assert events_by_author(store).items() >= was.items()
    assert_sound(store)


def test_forget_waits_for_an_interrupted_revision(albums, store):
    albums.load(album("kite", "eve", 5))
    with albums._session.writing("test"):
        reopen_recent(store)
    with pytest.raises(NotReadyError, match="`graphevent merge` was interrupted"):
        albums.forget(author="ana")
    albums.merge()
    assert albums.forget(author="ana").documents == 4
    assert_sound(store)


@pytest.mark.slow
def test_a_run_that_revises_killed_at_any_write(workspace, store, by_comments):
    def prepare():
        workspace.run(four_albums().head(8), model=by_comments)
        workspace.load(album("kite", "eve", 5), comments=comments(("ana", "bo-jazz-1")))

    assert check_every_kill(store, prepare, lambda: workspace.run(album("kite", "eve", 5))) >= 15
