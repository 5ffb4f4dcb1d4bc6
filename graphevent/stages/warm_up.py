"""Make the kernels ready while the server starts and the load runs.

Compiling holds the GIL for many seconds, so another process does it, and fills numba's cache. Loading them
from that cache takes under a second, which a thread spends while the load waits for the server.
"""

import hashlib
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from graphevent.files import cache_folder
from graphevent.progress import Progress

_PACKAGE = Path(__file__).parents[1]
_WITH_KERNELS = ("*.py", "core/**/*.py", "summaries/*.py")


def _stamp() -> Path:
    """Exists once these very sources have been compiled by this Python and this numba."""
    numba = find_spec("numba")
    assert numba and numba.origin
    sources = [Path(numba.origin), *(path for pattern in _WITH_KERNELS for path in _PACKAGE.glob(pattern))]
    state = sorted((str(path), path.stat().st_mtime_ns) for path in sources)
    return cache_folder() / "compiled" / hashlib.sha256(repr(state).encode()).hexdigest()[:16]


@contextmanager
def warming_up(progress: Progress) -> Iterator[Callable[[], None]]:
    """Yield a function that waits for the kernels. If the helper fails, they are compiled on first use."""
    if "graphevent.core.single_pass" in sys.modules:
        yield lambda: None
        return
    if _stamp().exists():
        # Two threads that import the same packages can meet half-made modules.
        import_module("graphevent.stages.merge")
        with ThreadPoolExecutor(1) as pool:
            yield pool.submit(exercise_kernels).result
        return
    quiet = subprocess.DEVNULL
    helper = subprocess.Popen(
        [sys.executable, "-m", __name__], cwd=_PACKAGE.parent, stdin=quiet, stdout=quiet, stderr=quiet
    )

    def wait() -> None:
        with progress.step("Compiling for this machine, once"):
            helper.wait()

    try:
        yield wait
    finally:
        helper.kill()
        helper.wait()


def exercise_kernels() -> None:
    """Take a handful of documents through every computation of `cluster` and `merge`."""
    import numpy as np
    import polars as pl

    from graphevent.core.comment_links import COMMENTERS, PAIRS, CommentLinks
    from graphevent.core.merging.settings import MergeSettings
    from graphevent.core.profiles import unpack
    from graphevent.core.signals import meaning
    from graphevent.core.window import Window
    from graphevent.stages.methods import model_in_file
    from graphevent.summaries.developments import develop
    from graphevent.summaries.digests import digest_clusters
    from graphevent.summaries.events import describe_events
    from graphevent.summaries.stories import story_labels
    from graphevent.tables import DOCUMENTS, conform

    names, cluster_of = pl.Series(list("abcdefgh")), np.arange(8) // 2
    rows = {
        "id": names,
        "author": names,
        "title": "summer fair " + names,
        "uploaded_at": np.arange(8) * 10**6,
    }
    method = model_in_file(None).method
    window = Window(conform(pl.DataFrame(rows), DOCUMENTS), 0, method.signals)
    method.cluster(window)
    meaning.exercise_kernels()
    profiles = unpack(window.packed_profiles(cluster_of))
    links = CommentLinks(
        pl.DataFrame([("a", "b", 1, 1, 1, 0, 0), ("a", "c", 1, 0, 0, 1, 0)], PAIRS, orient="row"),
        pl.DataFrame([("a", "c", 1), ("b", "a", 1)], COMMENTERS, orient="row"),
    )
    method.merge(names[:4], profiles, links, MergeSettings())
    events = describe_events(
        np.arange(4) // 2, digest_clusters(window, cluster_of), profiles, np.array([4, 4])
    )
    story_labels(events)
    develop(window.documents.with_columns(event=0))


if __name__ == "__main__":
    exercise_kernels()
    with suppress(OSError):
        _stamp().parent.mkdir(parents=True, exist_ok=True)
        _stamp().touch()
