"""The graph's record of its embedding."""

import json
import shutil

import pytest

from graphevent import EventFinder, InputError, ModelError
from graphevent.core.embedding import OURS
from graphevent.core.model import read_model_file
from graphevent.graph.state import read_note
from graphevent.measures import score
from graphevent.stages.methods import model_in_file, model_in_graph
from tests.core.bilingual import bilingual_posts
from tests.core.tiny_embedding import write_embedding

POSTS = bilingual_posts(chatter=60).select("id", "author", "description", "uploaded_at")


def recorded(store):
    return model_in_graph(read_note(store, "model")).embedding


def test_run_and_the_finder_use_our_embedding_and_the_graph_keeps_to_it(workspace, store, cli):
    workspace.run(POSTS)
    assert recorded(store) == OURS
    found = POSTS.join(workspace.documents(), on="id", maintain_order="left")["event_id"]
    assert score(found, EventFinder().fit_predict(POSTS)).bcubed == pytest.approx(1)
    assert score(found, EventFinder(meaning="off").fit_predict(POSTS)).bcubed < 0.95
    assert f"made with --meaning {OURS.name}" in cli("cluster", "--meaning", "off").err

    assert cli("cluster", "--reset", "--yes", "--meaning", "off").status == 0
    workspace.cluster(reset=True)
    assert recorded(store) is None


def test_a_folder_that_has_moved_is_an_error_until_it_is_named_again(workspace, store, tmp_path):
    workspace.run(POSTS[:120], meaning=write_embedding(tmp_path / "first"))
    shutil.move(tmp_path / "first", tmp_path / "second")
    with pytest.raises(InputError, match="There is no folder"):
        workspace.run(POSTS[120:130])
    with pytest.raises(ModelError, match="made with --meaning"):
        workspace.cluster(meaning=write_embedding(tmp_path / "other", seed=1))
    assert workspace.cluster(meaning=tmp_path / "second").documents == 10
    assert recorded(store).name == str((tmp_path / "second").resolve())


def test_photos_fetch_nothing(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("graphevent.core.embedding.locate", lambda *_: pytest.fail("it was looked for"))
    assert workspace.run(POSTS[:120].rename({"uploaded_at": "taken_at"})).cluster.documents == 120


def test_an_earlier_model_goes_on_without_meaning_and_no_file_names_an_embedding(workspace, store, tmp_path):
    content = read_model_file() | {"embedding": {"name": "someone/else", "fingerprint": "0"}}
    (file := tmp_path / "model.json").write_text(json.dumps(content))
    assert model_in_file(file).embedding is None
    del content["signals"]
    file.write_text(json.dumps(content))
    workspace.run(POSTS[:20], model=file)
    workspace.run(POSTS[20:30])
    assert recorded(store) is None
    with pytest.raises(ModelError, match="goes by words alone"):
        workspace.cluster(meaning=OURS.name)
