"""graphevent and its peers on the same files, one after the other."""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.bare_write import bare_write
from benchmarks.measuring import print_table, started_workspace, timed
from graphevent import EventFinder, Workspace
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.profiles import unpack
from graphevent.core.window import Window, cut_windows
from graphevent.graph.links import comment_links
from graphevent.stages.executors import threads
from graphevent.stages.methods import model_in_file
from graphevent.stages.warm_up import exercise_kernels
from graphevent.summaries.digests import digest_clusters
from graphevent.summaries.events import describe_events
from graphevent.tables import DOCUMENTS, conform, in_arrival_order

_SMALL = 1000


def _seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return float(np.median(times))


def _in_windows(documents: pl.DataFrame, work: Callable[[Window], object]) -> list:
    signals = model_in_file(None).method.signals
    with threads() as pool:
        return list(
            pool.map(
                lambda cut: work(Window(documents[slice(*cut)], 0, signals)), cut_windows(len(documents))
            )
        )


def _find_events(documents: pl.DataFrame, workspace: Workspace, ids: pl.Series) -> None:
    """`cluster` and `merge` less their reads and writes: the pass, comments in Cypher, merging, names."""
    method = model_in_file(None).method

    def cluster(window: Window) -> tuple[list[bytes], list[bytes]]:
        cluster_of, _ = method.cluster(window)
        return window.packed_profiles(cluster_of), digest_clusters(window, cluster_of)

    packed, digests = (
        [item for part in column for item in part]
        for column in zip(*_in_windows(documents, cluster), strict=True)
    )
    profiles, links = unpack(packed), comment_links(workspace._session.store, ids.to_list())
    with threads() as pool:
        oldest = method.merge(ids, profiles, links, MergeSettings(), mapper=pool.map).oldest
    event_of = np.unique(oldest, return_inverse=True)[1]
    describe_events(event_of, digests, profiles, np.bincount(event_of, profiles.facts["authors"]).astype(int))


def _peer(name: str, *arguments: object) -> tuple[float, float, str]:
    result = timed("benchmarks.peers", name, *arguments)
    figures = json.loads(result.output.splitlines()[-1])
    return figures["seconds"], result.gigabytes, f"{name} (B-Cubed {figures['bcubed']:.3f})"


def _versus(work: str, ours: float, peer: str, theirs: float, unit: str = "s") -> tuple[str, ...]:
    return work, f"{ours:.2f} {unit}", peer, f"{theirs:.1f} {unit}", f"{theirs / ours:.2f}"


def _alone(work: str, seconds: float) -> tuple[str, ...]:
    return work, f"{seconds:.2f} s", "", "", ""


def _collection(folder: Path, peer: str) -> Iterator[tuple[str, ...]]:
    name, files = folder.name, (folder / "documents.parquet", folder / "comments.parquet")
    documents, comments = map(pl.read_parquet, files)
    theirs, their_memory, peer = _peer(peer, files[0])
    with started_workspace() as workspace:
        run = timed("graphevent", "run", files[0], "--comments", files[1], "--workspace", workspace.folder)
        yield _versus(f"{name}: all of `run`, by the command", run.seconds, peer, theirs)
        # A child's peak starts from its parent's size, so only the first collection's is its own.
        if name == "photos":
            yield _versus(
                f"{name}: Python's peak memory in that run", run.gigabytes, peer, their_memory, "GB"
            )
        rows = workspace.query(cypher="MATCH (c:Cluster) RETURN c.id AS id ORDER BY c.position")
        found = workspace.documents()
        ordered = in_arrival_order(conform(found, DOCUMENTS))
        computing = _seconds(lambda: _find_events(ordered, workspace, rows["id"]))
        yield _versus(f"{name}: clustering and merging, without loading and storing", computing, peer, theirs)
        yield _alone(
            f"{name}: `events`",
            _seconds(lambda: timed("graphevent", "events", "--workspace", workspace.folder)),
        )
    with started_workspace() as workspace:
        yield _versus(
            f"{name}: all of `run`, in Python",
            _seconds(lambda: workspace.run(documents, comments=comments), 1),
            peer,
            theirs,
        )
    finding = _seconds(lambda: EventFinder().fit_predict(documents))
    yield _versus(f"{name}: `EventFinder`, without comments", finding, peer, theirs)
    if "taken_at" in documents.columns:
        with started_workspace() as workspace:
            floor = bare_write(workspace._session.store.address, documents, comments, found)
        yield _versus(f"{name}: all of `run`, by the command", run.seconds, "a bare Bolt write", floor)


def _rows(data: Path, baselines: Path) -> Iterator[tuple[str, ...]]:
    exercise_kernels()
    yield from _collection(data / "photos", "splink")
    yield from _collection(data / "feed", "twembeddings")
    photos = pl.read_parquet(data / "photos" / "documents.parquet")
    if (baselines / "paper.py").exists():
        theirs, _, peer = _peer("class-lr", data / "photos" / "documents.parquet", baselines)
        last, method = conform(photos.slice(2 * (len(photos) // 3)), DOCUMENTS), model_in_file(None).method
        ours = _seconds(lambda: _in_windows(in_arrival_order(last), method.cluster))
        yield _versus("photos, last third: the pass with its text preparation", ours, peer, theirs)
    with started_workspace() as workspace, tempfile.TemporaryDirectory() as folder:
        photos.head(_SMALL).write_parquet(small := Path(folder) / "small.parquet")
        yield _alone(
            f"{_SMALL:,} photos: `run`, by the command",
            timed("graphevent", "run", small, "--workspace", workspace.folder).seconds,
        )
    with started_workspace() as workspace:
        yield _alone(
            f"{_SMALL:,} photos: `run`, in Python", _seconds(lambda: workspace.run(photos.head(_SMALL)), 1)
        )
    yield _alone("`--help`", _seconds(lambda: timed("graphevent", "--help"), 5))


def main(data: Path) -> None:
    print_table(("Work", "graphevent", "Peer", "The peer's", "Ratio"), _rows(data, data.parent / "baselines"))
