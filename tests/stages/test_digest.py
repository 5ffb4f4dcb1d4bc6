"""`digest`."""

import polars as pl

from tests.stages.scenes import album, comments, events_by_author


def changes(frame):
    return {id: (change, added) for id, change, added in frame.select("id", "change", "added").rows()}


def test_it_tells_what_the_last_addition_did(albums, store, cli, tmp_path):
    was = events_by_author(store)
    assert changes(albums.digest()) == dict.fromkeys(was.values(), ("new", 4))
    added = [
        album("snow", "eve", 9, size=3),
        album("race", "flo", 20, size=6),
        album("kite", "lone", 25, size=1),
    ]
    albums.load(pl.concat(added))
    albums.run(comments=comments(("eve", "di-snow-0"), ("ana", "bo-jazz-1")))
    flo = events_by_author(store)["flo"]
    assert changes(albums.digest()) == {flo: ("new", 6), was["di"]: ("grew", 3), was["ana"]: ("joined", 0)}
    assert changes(albums.digest(since="2020-03-15")) == {flo: ("new", 6), was["ana"]: ("joined", 0)}

    album("jazz", "gus", 30).write_parquet(path := tmp_path / "next.parquet")
    shown = cli("run", path).out
    assert (shown.split()[0], events_by_author(store)["gus"] in shown, flo in shown) == ("new", True, False)
    albums.mute(event=events_by_author(store)["gus"])
    assert cli("digest", "--json").json == []
