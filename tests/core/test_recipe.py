from dataclasses import replace

from graphevent.core.comment_links import NO_LINKS
from graphevent.core.model import load_model, write_model_file
from graphevent.progress import SILENT
from graphevent.training import shipped
from graphevent.training.worlds.snapshots import snapshot_world


def test_a_seed_gives_one_model_which_records_how_it_was_made(monkeypatch, tmp_path):
    monkeypatch.setattr(shipped, "HELD_OUT", {snapshot_world: 2})
    short = {"rounds": 2, "steps": 10, "last_steps": 10}
    similarity, merger = (
        replace(each, **short) for each in (shipped.RECIPE.similarity, shipped.RECIPE.merger)
    )

    def rebuilt(seed):
        recipe = replace(shipped.RECIPE, similarity=similarity, merger=merger, seed=seed)
        return shipped.rebuild(lambda *_: NO_LINKS, SILENT, recipe, {snapshot_world: 8})

    first = rebuilt(1)
    assert first.to_json() == rebuilt(1).to_json()
    assert first.merger.to_json() != rebuilt(2).merger.to_json()
    write_model_file(first.to_json(), tmp_path / "model.json")
    training = load_model(tmp_path / "model.json").training
    assert (training["recipe"]["seed"], training["worlds"]) == (1, {"snapshot_world": 8})
    assert 0 < training["held_out_bcubed"]["snapshot_world"] <= 1
