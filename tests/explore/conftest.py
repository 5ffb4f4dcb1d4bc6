from collections.abc import Iterator

import pytest

from graphevent import Workspace
from tests.explore.sample import Sample, make_sample, write_sample


@pytest.fixture(scope="module")
def sample() -> Sample:
    return make_sample()


@pytest.fixture(scope="module")
def explored(database, sample: Sample) -> Iterator[Workspace]:
    """The sample's graph, for one module. Its tests must leave it as it is."""
    workspace = database.empty_workspace()
    write_sample(workspace._session.store, sample)
    yield workspace
    workspace.close()
