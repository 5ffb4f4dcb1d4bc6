"""A graph goes on with the definitions of the model that made its clusters."""

import json

import polars as pl
import pytest

from graphevent import ModelError
from graphevent.core.profiles import unpack
from graphevent.stages.outcomes import TrainSummary
from tests.stages.scenes import album, contents, four_albums


def model_file(path, **stamp):
    scorer = {"features": ["cosine"], "layers": [[[20, -10]]], "fill": [0], "threshold": 0.5}
    content = {"format": "graphevent-model", "method": "graphevent", "similarity": scorer, "merger": scorer}
    path.write_text(json.dumps(content | stamp))
    return path


def test_a_format_1_model_keeps_its_terms_through_additions_and_edits(workspace, store, tmp_path):
    workspace.run(four_albums(), model=model_file(tmp_path / "old.json", format_version=1))
    edited = album("kite", "ana", 0, words="Fußball")
    assert workspace.run(pl.concat([edited, album("jazz", "eve", 2)])).cluster.repaired
    rows = store.run_text("MATCH (c:Cluster) RETURN c.profile AS profile")
    assert unpack([bytes(row["profile"]) for row in rows]).versions["terms"] == {1}

    before = contents(store)
    with pytest.raises(ModelError, match=r"version 1 of the signal 'terms'.*cluster --reset"):
        workspace.merge(model=model_file(tmp_path / "new.json", format_version=2, signals={"terms": 2}))
    assert contents(store) == before


@pytest.mark.parametrize(("own", "advice"), [(0.7, "no better than the shipped"), (0.9, "cluster --reset")])
def test_train_says_how_its_model_compares_with_the_shipped_one(cli, monkeypatch, own, advice):
    summary = TrainSummary("m.json", "graphevent", 90, 3, {"bcubed": 0.99}, {"bcubed": own}, {"bcubed": 0.8})
    monkeypatch.setattr("graphevent.workspace.Workspace.train", lambda *_, **__: summary)
    said = " ".join(cli("train", "--out", "m.json").out.split())
    assert f"{own:.3f} on the latest, which were held out; the shipped model has 0.800" in said
    assert advice in said
