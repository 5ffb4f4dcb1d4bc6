import polars as pl

from graphevent.core.merging.settings import MergeSettings
from graphevent.core.model import load_model
from graphevent.explore.methods import merging_facts
from tests.stages.scenes import album, four_albums


def test_theta_is_the_one_that_was_used():
    own, published = ({"method": name, "merger": {"threshold": 0.7}} for name in ("graphevent", "CLASS-LR"))
    assert merging_facts(published, MergeSettings())["thetas"] == [0.7]
    assert merging_facts(own, MergeSettings(theta=0.0))["theta"] == 0
    assert merging_facts(own, MergeSettings("all"))["theta"] is None
    assert merging_facts(published | {"merger": None}, MergeSettings())["thetas"] == []


def test_each_input_is_counted_once(workspace, cli, tmp_path):
    posts, timeless = four_albums(), pl.DataFrame({"id": ["timeless"], "title": ["x"]})
    pl.concat([posts, posts.head(2), timeless], how="diagonal").write_csv(tmp_path / "a.csv")
    workspace.run(tmp_path / "a.csv")
    first = workspace.methods()
    workspace.load((tmp_path / "a.csv").rename(tmp_path / "copy.csv"))
    assert workspace.methods() == first
    assert first["merging"]["theta"] == load_model().merger.threshold

    workspace.run(tmp_path / "copy.csv", album("kite", "eve", 90))
    workspace.rename(workspace.events()["id"][0], "Kites")
    text = cli("methods").out
    for said in (
        "holds 20 documents by 5 authors.",
        "Of 23 rows in 2 inputs, these were left out: 2 as repeated and 1 as",
        "the shipped model",
        f"θ = {first['merging']['theta']:.4g}",
        "by hand: 1 renaming.",
        "WSDM 2010",
    ):
        assert said in text
