"""Finding, fetching and reading an embedding. The hub here is a server of the tests' own."""

import hashlib
import shutil
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import polars as pl
import pytest
from huggingface_hub import constants

from graphevent.core.embedding import DETAIL, GIST, open_embedding, text_vectors
from graphevent.core.embedding_files import DEFAULT
from graphevent.errors import InputError, ModelError
from graphevent.progress import Progress
from tests.core.tiny_embedding import write_embedding


class Counting(Progress):
    @contextmanager
    def step(self, name, total=None, unit=""):
        self.total, self.done = total, []
        yield self.done.append


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves `hub.folder` as the model someone/tiny, at `hub.commit`."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests += 1
            file = server.folder / self.path.split("/", 5)[-1]
            known = self.path.startswith("/someone/tiny/")
            data = file.read_bytes() if known and file.is_file() else b""
            self.send_response(200 if data else 404)
            if not data:
                self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")
            self.send_header("X-Repo-Commit", server.commit)
            self.send_header("ETag", hashlib.sha256(data).hexdigest())
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            return data

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.folder, server.commit, server.requests = tmp_path / "hub", "a" * 40, 0
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "theirs"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("GRAPHEVENT_CACHE", str(tmp_path / "cache"))
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("subfolder", ["", "0_StaticEmbedding"])
def test_a_model_is_fetched_once_with_progress_and_stays_at_its_commit(hub, subfolder):
    weights = write_embedding(hub.folder / subfolder) / "model.safetensors"
    first = open_embedding("someone/tiny", progress := Counting())
    assert first.name == f"someone/tiny@{hub.commit}"
    assert sum(progress.done) == progress.total == weights.stat().st_size

    write_embedding(hub.folder / subfolder, seed=1)
    hub.commit, hub.requests = "b" * 40, 0
    assert open_embedding("someone/tiny") == open_embedding(first.name) == first
    assert hub.requests == 0
    assert open_embedding(f"someone/tiny@{hub.commit}", Counting()) != first


def test_without_a_network_the_message_names_the_folder_that_is_read(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(
        ModelError, match=r"tokenizer\.json and model\.safetensors.*--meaning FOLDER.*--meaning off"
    ) as raised:
        open_embedding().check()
    named = next(word for word in str(raised.value).split() if word.startswith(str(tmp_path)))
    write_embedding(tmp_path / named.rstrip(","))
    with pytest.raises(ModelError, match="have changed, or are damaged"):
        open_embedding().check()
    assert open_embedding(DEFAULT.partition("@")[0]).name == DEFAULT


def test_a_model_that_the_hub_lacks_is_named(hub):
    with pytest.raises(ModelError, match="Could not fetch the embedding nobody/nothing"):
        open_embedding("nobody/nothing")


@pytest.mark.parametrize("choice", ["", "minilm", "./missing", "a/b/c", "../up", "a/b@../.."])
def test_what_is_neither_a_folder_nor_a_model_asks_no_hub(hub, choice):
    with pytest.raises(InputError, match="There is no folder"):
        open_embedding(choice)
    assert hub.requests == 0


def test_off_in_any_case_is_none():
    assert open_embedding("off") is open_embedding("OFF") is None


@pytest.mark.parametrize("name", ["embeddings", "embedding.weight", "bert.embeddings.word_embeddings.weight"])
def test_a_folder_is_known_by_its_files_wherever_it_is(tmp_path, name):
    first = open_embedding(write_embedding(tmp_path / "one", name=name))
    assert open_embedding(shutil.copytree(tmp_path / "one", tmp_path / "two")) == first
    write_embedding(tmp_path / "one", name=name, seed=1)
    with pytest.raises(ModelError, match="have changed"):
        first.check()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "tokenizer.json").unlink(), "holds no embedding"),
        (lambda folder: (folder / "tokenizer.json").write_text("{"), "Cannot read"),
        (lambda folder: (folder / "model.safetensors").write_text("<html>Log in</html>"), "Cannot use"),
        (lambda folder: (folder / "model.safetensors").open("r+b").truncate(200), "Cannot use"),
        (lambda folder: write_embedding(folder, name="classifier"), "no table"),
        (lambda folder: write_embedding(folder, dtype="BF16"), "none of F32"),
        (lambda folder: write_embedding(folder, rows=2), "not of one model"),
    ],
)
def test_unusable_files_are_refused_with_the_cause(tmp_path, damage, message):
    damage(write_embedding(tmp_path))
    with pytest.raises((InputError, ModelError), match=message):
        open_embedding(tmp_path).load()


def test_what_fails_in_the_background_is_raised_at_first_use(tmp_path):
    (write_embedding(tmp_path) / "tokenizer.json").write_text("{")
    embedding = open_embedding(tmp_path)
    embedding.prepare()
    with pytest.raises(ModelError, match="Cannot read"):
        embedding.tokens(pl.Series(["fire"]))


def test_case_links_and_mentions_change_no_vector_and_no_text_has_none(tmp_path):
    texts = pl.Series(["fire smoke", "RT @goal: #FireSmoke https://example.org/goal", "goal", None, "!!"])
    vectors = text_vectors(open_embedding(write_embedding(tmp_path)).tokens(texts))
    assert np.allclose(vectors[0], vectors[1])
    for part in (DETAIL, GIST):
        assert np.allclose(np.linalg.norm(vectors[:, part], axis=1), [1, 1, 1, 0, 0], atol=1e-5)
