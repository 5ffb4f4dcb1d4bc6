import polars as pl
import pytest

from graphevent import NotFoundError
from graphevent.graph.mutes import has_word
from tests.graphs import graph_lines
from tests.stages.scenes import album, events_by_author


def test_a_word_is_matched_whole_in_any_case():
    names = ["Fête des Lumières", "Fetes", "#NowPlaying C++", "東京の花火大会"]
    events = pl.DataFrame({"name": names, "keywords": [[], ["job", "alert"], [], []]})
    words = {"FETE": [0], "des  lumieres": [0], "#nowplaying": [2], "c++": [2], "花火": [3], "job": [1]}
    for word, hit in (words | {"job alert": [], "now": []}).items():
        assert events.with_row_index().filter(has_word(word))["index"].to_list() == hit, word


def test_mutes_outlast_additions_and_resets_and_delete_nothing(albums, store, cli, tmp_path):
    def ranked(**filters):
        return sorted(
            who for who, event in events_by_author(store).items() if event in albums.events(**filters)["id"]
        )

    was, scores = events_by_author(store), albums.events()
    assert cli("mute", "--word", "Kite", "--author", "bo", "--json").json["events"] == sorted(
        [was["ana"], was["bo"]]
    )
    assert (albums.mute(event=was["cy"], word="KITE"), ranked(), ranked(min_documents=2)) == (
        [was["cy"]],
        ["di"],
        ["di"],
    )
    listed = albums.corrections().select("kind", "name", "documents").rows()
    assert listed == [("mute_word", "kite", 4), ("mute_author", "bo", 4), ("mute_event", was["cy"], 4)]
    assert albums.export(tmp_path / "all.csv").counts == {"documents": 16}
    assert albums.report(tmp_path / "a.html").events == 1
    albums.mute(word="kite", author="bo", undo=True)
    albums.undo(3)
    assert albums.events().equals(scores)
    with pytest.raises(NotFoundError, match="not muted"):
        albums.mute(word="kite", undo=True)

    albums.mute(word="kite", author="bo", event=was["cy"])
    albums.run(album("kite", "eve", 300))
    assert ranked() == ["di"]
    albums.cluster(reset=True)
    albums.merge()
    assert ranked() == ["di"]
    albums.mute(event=was["di"])
    assert albums.report(tmp_path / "a.html").events == 0
    albums.forget(author="bo")
    assert '"bo"' not in "".join(graph_lines(store))
