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
