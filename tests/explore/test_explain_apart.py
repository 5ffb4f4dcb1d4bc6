"""Why two events are apart, on a graph that the pipeline made."""

import polars as pl
import pytest

from graphevent.training.worlds import demo_world


@pytest.fixture(scope="module")
def world():
    return demo_world()


@pytest.fixture(scope="module")
def merged(database, world):
    with database.empty_workspace() as workspace:
        workspace.run(world.documents, comments=world.comments)
        yield workspace


def test_two_editions_are_apart_for_their_time(merged, world, cli):
    editions = merged.search("harbour lantern festival", 2).sort("start")
    first, second = editions.to_dicts()
    found = merged.explain(first["id"], second["id"])
    assert not found["together"]
    assert 0 <= found["probability"] < found["theta"]
    assert found["similarity"] > 0.3
    assert found["gap_seconds"] == (second["start"] - first["end"]).total_seconds()
    assert found["km"] < 5
    assert found["shared_keywords"]

    documents = merged.documents()
    one, other = (documents.filter(event_id=id) for id in editions["id"])
    assert found["shared_authors"] == sorted(set(one["author"]) & set(other["author"]))
    comments = world.comments.join(documents, left_on="parent", right_on="id").filter(
        pl.col("author") != pl.col("author_right")
    )
    assert found["comments"] == sum(
        comments.filter(
            pl.col("author").is_in(set(writers["author"])), pl.col("parent").is_in(set(posts["id"]))
        ).height
        for writers, posts in ((one, other), (other, one))
    )
    out = cli("explain", one["id"][0], other["id"][0]).out
    assert all(text in out for text in ("Apart", "probability", "12 months", "taken_at"))
    assert merged.query("other_editions", {"event": first["id"]})["event_id"].to_list() == [second["id"]]


def test_the_order_of_two_unrelated_events_does_not_matter(merged):
    ids = [merged.search(words)["id"][0] for words in ("marathon", "midwinter swim")]
    forth, back = merged.explain(*ids), merged.explain(*reversed(ids))
    assert forth["probability"] == back["probability"] < 0.5
    assert forth["shared_authors"] == []


def test_corrections_are_named_as_the_reason(merged, cli):
    ids = [merged.search(words)["id"][0] for words in ("warehouse fire", "kite day")]
    merged.join(*ids)
    assert "by a correction" in cli("explain", *ids).out
    (merge,) = (row for row in merged.explain(ids[0])["merges"] if row["corrected"])
    merged.detach(merge["cluster"])
    assert "detach" in merged.explain(*ids)["reasons"][1]
    assert "detach" in merged.explain(merge["cluster"])["reasons"][-1]
