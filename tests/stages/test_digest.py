"""`digest`."""

import polars as pl

from tests.stages.scenes import album, comments, events_by_author
from tests.summaries.scenes import chatter, frame, posts, reports, small_talk


def changes(frame):
    return {id: (change, added) for id, change, added in frame.select("id", "change", "added").rows()}


def test_it_tells_what_the_last_addition_did(albums, store, cli, tmp_path):
    was = events_by_author(store)
    assert changes(albums.digest(min_score=0)) == dict.fromkeys(was.values(), ("new", 4))
    added = [
        album("snow", "eve", 9, size=3),
        album("race", "flo", 20, size=6),
        album("kite", "lone", 25, size=1),
    ]
    albums.load(pl.concat(added))
    albums.run(comments=comments(("eve", "di-snow-0"), ("ana", "bo-jazz-1")))
    flo = events_by_author(store)["flo"]
    assert changes(albums.digest(min_score=0)) == {
        flo: ("new", 6),
        was["di"]: ("grew", 3),
        was["ana"]: ("joined", 0),
    }
    assert changes(albums.digest(since="2020-03-15", min_score=0)) == {
        flo: ("new", 6),
        was["ana"]: ("joined", 0),
    }

    album("jazz", "gus", 30).write_parquet(path := tmp_path / "next.parquet")
    cli("run", path)
    shown = cli("digest", "--min-score", "0").out
    assert (shown.split()[0], events_by_author(store)["gus"] in shown, flo in shown) == ("new", True, False)
    albums.mute(event=events_by_author(store)["gus"])
    assert cli("digest", "--min-score", "0", "--json").json == []


def test_it_lists_events_and_no_noise(workspace, cli, tmp_path):
    def added(name, rows):
        table = frame(rows).select("author", "description", "uploaded_at")
        table.write_parquet(path := tmp_path / f"{name}.parquet")
        return cli("run", path, "--meaning", "off").out

    def noise(name):
        return posts(name, [small_talk(name, 9)] * 8, 100, 104)

    added("first", chatter(300))
    shown = added(
        "second", posts("fire", reports(12, "Tarvik", "blaze", "warehouse"), 100, 104) + noise("ad")
    )
    assert [line.split()[0] for line in shown.splitlines() if not line.startswith(" ")] == ["new"]
    assert workspace.digest().select("kind", "added").rows() == [("event", 12)]
    assert workspace.digest(min_score=0).select("kind", "added").rows()[1] == ("topic", 8)
    added("third", noise("game"))
    assert "No event is new" in cli("digest").out
