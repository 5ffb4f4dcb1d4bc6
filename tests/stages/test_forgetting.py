"""`forget`, and asking before deleting."""

import io
from itertools import count

import polars as pl
import pytest

from graphevent import NotFoundError
from tests.graphs import Killed, graph_lines, killed_at_write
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


def test_forgetting_an_author_leaves_no_trace(workspace, store, by_comments):
    # Zebedee founds a cluster that ana shares, and one of his own, which leads an event.
    his = [
        album("kite", "zebedee", -0.002, words="xylophonic"),
        album("snow", "zebedee", -3, words="xylophonic"),
    ]
    said = comments(("zebedee", "bo-jazz-0"), ("fan", "zebedee-kite-0"), ("fan2", "cy-race-0"))
    workspace.run(pl.concat([four_albums(), *his]), comments=said, model=by_comments)
    was = events_by_author(store)
    assert "zebedee" in "".join(graph_lines(store))
    gone = workspace.forget(author="zebedee")
    assert (gone.documents, gone.comments, gone.authors) == (8, 2, 2)
    assert_sound(store)
    everything = "".join(graph_lines(store)).lower()
    assert "zebedee" not in everything
    assert "xylophon" not in everything
    assert {**events_by_author(store), "zebedee": was["zebedee"]} == was


def test_a_forgotten_first_document_can_come_back(albums, store):
    home = homes(store)
    albums.forget(document="ana-kite-0")
    assert event_node(store, home["ana-kite-0"][1])["documents"] == 3
    albums.run(four_albums())
    assert homes(store)["ana-kite-1"] == home["ana-kite-1"]
    assert_sound(store)


def test_deleting_asks_first(albums, store, cli, monkeypatch):
    before = contents(store)
    for command, warning in (
        (("cluster", "--reset"), "4 clusters"),
        (("forget", "--author", "bo"), "4 documents"),
    ):
        for answer in ("", "n\n"):
            monkeypatch.setattr("sys.stdin", io.StringIO(answer))
            outcome = cli(*command)
            assert (outcome.status, warning in outcome.err, "--yes" in outcome.err) == (1, True, True)
    assert contents(store) == before
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert cli("forget", "--author", "bo").out == "Forgot 4 documents, 0 comments and 1 author.\n"
    assert cli("cluster", "--reset", "--yes", "--json").json["clusters"] == 3


def test_a_document_and_a_comment_with_one_id_are_forgotten_apart(albums, store):
    said = pl.DataFrame({"id": ["ana-kite-0", "other"], "author": "fan", "document": "bo-jazz-0"})
    albums.run(comments=said)
    assert albums.forget(document="ana-kite-0").comments == 0
    assert albums.forget(comment="ana-kite-0", document="other").comments == 2
    with pytest.raises(NotFoundError, match="no comment 'bo-jazz-0'"):
        albums.forget(comment="bo-jazz-0")


def test_what_answers_a_forgotten_comment_keeps_no_trace_of_it(albums, store):
    rows = [
        ("at://zed/1", "zed", "ana-kite-0", "reply"),
        ("at://eve/1", "eve", "at://zed/1", "reply"),
        ("at://bob/1", "bob", "at://zed/1", "favourite"),
        ("at://zed/2", "zed", "not-loaded", "reply"),
        ("at://eve/2", "eve", "at://zed/2", "reply"),
    ]
    said = pl.DataFrame(rows, ["id", "author", "document", "kind"], orient="row")
    albums.run(comments=said)
    albums.forget(author="zed")
    assert "zed" not in "".join(graph_lines(store))
    assert store.run_text("MATCH (m:Comment)-[:ON]->(d) RETURN m.id AS m, d.id AS d") == [
        {"m": "at://eve/1", "d": "ana-kite-0"}
    ]
    assert albums.load(comments=said).comments == 4


def test_an_absorbed_id_resolves_after_its_clusters_are_forgotten(albums, store):
    was = events_by_author(store)
    albums.join(albums.join(was["ana"], was["bo"]), was["cy"])
    for person in ("bo", "ana"):
        albums.forget(author=person)
        assert albums.event(was["bo"])["id"] == was["ana"]
    albums.forget(author="cy")
    assert was["bo"] not in "".join(graph_lines(store))


def test_forgetting_a_go_between_invents_no_correction(albums, store, cli):
    albums.run(comments=comments(("ana", "bo-jazz-1"), ("ana", "cy-race-1")))
    event = events_by_author(store)["cy"]
    albums.forget(document=[f"ana-kite-{number}" for number in range(4)])
    assert [merge["corrected"] for merge in albums.explain(event)["merges"]] == [False]
    assert "through a cluster that has since left" in cli("explain", event).out


def test_any_later_forget_finishes_an_interrupted_one(albums, store):
    for step in count():
        with pytest.raises(Killed), killed_at_write(step):
            albums.forget(author="ana")
        if albums.status().unfinished:
            break
    with pytest.raises(NotFoundError):
        albums.forget(author="typo")
    albums.forget(author="bo")
    assert (set(events_by_author(store)), albums.status().unfinished) == ({"cy", "di"}, [])
