"""`move`, `corrections` and `undo`."""

import pytest

from graphevent import NotFoundError
from tests.stages.scenes import album, assert_sound, comments, contents, event_node, events_by_author, homes


def events(store):
    return {document: event for document, (_, event) in homes(store).items()}


def test_single_documents_move_and_stay_moved(albums, store, cli):
    was, expected = events_by_author(store), events(store)
    alone = cli("move", "ana-kite-0", "bo-jazz-2", "--to", "new", "--json").json["event"]
    assert albums.move(["cy-race-0", "cy-race-1", "cy-race-2"], to=was["di"]) == was["di"]
    expected |= dict.fromkeys(["ana-kite-0", "bo-jazz-2"], alone)
    expected |= dict.fromkeys(["cy-race-0", "cy-race-1", "cy-race-2"], was["di"])
    assert (events(store), alone in was.values()) == (expected, False)
    assert albums.corrections().select("kind", "documents").rows() == [("move", 2), ("move", 3)]
    assert_sound(store)
    albums.run(album("snow", "eve", 9))
    assert events(store).items() >= expected.items()
    albums.cluster(reset=True)
    albums.merge()
    now = events(store)
    assert (
        len({(now[document], event) for document, event in expected.items()})
        == len({now[document] for document in expected})
        == 5
    )
    assert_sound(store)


def test_a_bad_move_changes_nothing(albums, store):
    before = contents(store)
    for documents, target in ((["ana-kite-0", "absent"], "new"), (["ana-kite-0"], "e0")):
        with pytest.raises(NotFoundError):
            albums.move(documents, to=target)
    assert contents(store) == before


def test_any_one_correction_can_be_undone(albums, store, cli):
    albums.run(album("race", "eve", 20, size=9), comments=comments(("cy", "di-snow-1")))
    was, before = events_by_author(store), events(store)
    albums.rename(was["ana"], "First")
    albums.join(was["ana"], was["bo"], was["eve"])
    albums.rename(was["ana"], "Second")
    albums.detach(homes(store)["di-snow-0"][0])
    listed = cli("corrections", "--json").json
    assert [(row["kind"], row["documents"], row["in_force"]) for row in listed] == [
        ("rename", 4, False),
        ("join", 17, True),
        ("rename", 17, True),
        ("detach", 4, True),
    ]
    albums.undo(3)
    assert event_node(store, was["ana"])["name"] == "First"
    assert sorted(cli("undo", 2, "--json").json["events"]) == sorted(
        was[name] for name in ("ana", "bo", "eve")
    )
    assert albums.undo(4) == [was["cy"]]
    assert (events(store), albums.corrections()["name"].to_list()) == (before, ["First"])
    with pytest.raises(NotFoundError, match="no correction 2"):
        albums.undo(2)
    assert_sound(store)


def test_undoing_a_join_restores_its_events_and_touches_no_other(albums, store):
    albums.run(comments=comments(("cy", "di-snow-1")))
    was, before = events_by_author(store), events(store)
    albums.join(was["ana"], was["cy"])
    # The model would now part cy from di, and join ana to bo.
    store.run_text("MATCH (m:Comment) DETACH DELETE m", write=True)
    albums.load(comments=comments(("ana", "bo-jazz-1")))
    albums.undo(1)
    assert events(store) == before


def test_a_join_comes_apart_though_the_model_would_now_make_it(albums, store):
    was, before = events_by_author(store), events(store)
    albums.join(was["ana"], was["bo"])
    albums.load(comments=comments(("ana", "bo-jazz-1")))
    albums.undo(1)
    assert events(store) == before


def test_a_join_that_was_clustered_anew_comes_apart_into_the_models_events(albums, store, by_comments):
    albums.run(comments=comments(("cy", "di-snow-1")))
    was, before = events_by_author(store), events(store)
    albums.join(was["ana"], was["cy"])
    albums.cluster(reset=True, model=by_comments)
    albums.merge()
    albums.undo(1)
    assert events(store) == before
    assert_sound(store)


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_undoing_gives_back_an_id_that_is_not_its_oldest_clusters(albums, store, order):
    albums.run(album("jazz", "eve", 1, size=9), comments=comments(("eve", "bo-jazz-1")))
    was, before = events_by_author(store), events(store)
    assert was["eve"] == was["bo"] != "e" + homes(store)["eve-jazz-0"][0][1:]
    albums.join(albums.join(was["ana"], was["bo"]), was["cy"])
    for number in order:
        albums.undo(number)
    assert events(store) == before
    assert_sound(store)


def test_a_lone_posts_id_gives_way_and_undoing_a_move_leaves_the_events_id(albums, store):
    albums.run(album("race", "eve", 58, size=1), album("kite", "flo", 30, size=1))
    albums.run(album("snow", "gus", 60, size=9))
    was = events_by_author(store)
    joined = albums.run(comments=comments(("eve", "gus-snow-1"))).merge.joined
    assert (joined, albums.event(was["eve"])["id"]) == ({was["eve"]: was["gus"]}, was["gus"])
    before = events(store)
    assert albums.join(was["flo"], was["gus"]) == was["gus"]
    albums.undo(1)
    albums.move([f"di-snow-{number}" for number in range(4)], to=was["gus"])
    albums.undo(2)
    assert events(store) == before


def test_after_undo_no_cluster_is_said_to_be_placed_by_a_correction(albums, store):
    di = events_by_author(store)["di"]
    albums.move([f"cy-race-{number}" for number in range(4)], to=di)
    assert [merge["corrected"] for merge in albums.explain(di)["merges"]] == [True]
    albums.load(comments=comments(("cy", "di-snow-1")))
    albums.undo(1)
    assert [(merge["corrected"], merge["comments"]) for merge in albums.explain(di)["merges"]] == [(False, 1)]


def test_explain_names_the_move_that_keeps_two_events_apart(albums, store):
    was = events_by_author(store)
    albums.move(["ana-kite-0"], to=was["bo"])
    moved, other = (albums.explain("ana-kite-0", id) for id in ("ana-kite-1", "cy-race-0"))
    assert (moved["corrected"], other["corrected"]) == (True, False)
    assert "`graphevent move`" in moved["reasons"][1]
