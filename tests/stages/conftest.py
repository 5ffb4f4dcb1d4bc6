from pathlib import Path

import pytest

from graphevent.training.worlds import as_tables, photo_world
from tests.stages.scenes import comment_model, four_albums


@pytest.fixture(scope="session")
def photos():
    """Documents and comments of a synthetic world, as a user's tables."""
    return as_tables(photo_world(7, 1500))


@pytest.fixture(scope="session")
def by_comments(tmp_path_factory) -> Path:
    return comment_model(tmp_path_factory.mktemp("model") / "comments.json")


@pytest.fixture
def albums(workspace, by_comments):
    """A workspace with four events, by ana, bo, cy and di, which only comments can join."""
    assert workspace.run(four_albums(), model=by_comments).merge.events == 4
    return workspace


@pytest.fixture
def windows_of(monkeypatch):
    def limit(documents: int) -> None:
        monkeypatch.setattr("graphevent.core.window.WINDOW_DOCUMENTS", documents)
        monkeypatch.setattr("graphevent.stages.cluster.MIN_WINDOW_DOCUMENTS", documents * 2 // 5)

    return limit
