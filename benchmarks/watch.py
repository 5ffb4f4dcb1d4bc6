"""python -m benchmarks.watch STREAMS: replay streams into `graphevent watch -`, at a steady rate.

STREAMS is the folder of real streams that docs/benchmarks.md describes. A stream that runs out begins again,
later and with new ids.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path

import numpy as np
import polars as pl
import psutil

from benchmarks.measuring import own_environment, print_table, started_workspace
from graphevent import EventFinder, Workspace
from graphevent.graph.schema import count_nodes
from graphevent.measures import score
from graphevent.training.worlds import as_tables, post_world

_FIELDS = ("id", "author", "title", "description", "uploaded_at")
_BURST_POSTS, _BURST_SECONDS, _BURST_EVERY = 30, 3, 20
# The bursts of which an event has a third or more.
_BURSTS_IN = """MATCH (:Event {id: $id})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d) WHERE d.id STARTS WITH 'burst'
    WITH split(d.id, '-')[0] AS burst, count(*) AS posts WHERE posts >= 10 RETURN burst"""


def _real(streams: Path, name: str) -> pl.DataFrame:
    files = sorted((streams / name).glob("*.parquet"))
    posts = pl.concat([pl.read_parquet(file) for file in files], how="diagonal_relaxed")
    return posts.sort("uploaded_at", "event", "id", nulls_last=True).unique(
        "id", keep="first", maintain_order=True
    )


def _synthetic(size: int) -> pl.DataFrame:
    return as_tables(post_world(11, size))[0].sort("uploaded_at", "id")


def _endless(posts: pl.DataFrame) -> Iterator[dict]:
    span = posts["uploaded_at"].max() - posts["uploaded_at"].min() + timedelta(days=15)
    for lap in count():
        again = posts.select(name for name in _FIELDS if name in posts.columns).with_columns(
            pl.col("id") + f"-{lap}" * bool(lap), pl.col("uploaded_at") + lap * span
        )
        yield from again.iter_rows(named=True)


def _plain(post: dict) -> str:
    return json.dumps(post | {"uploaded_at": post["uploaded_at"].isoformat()}) + "\n"


class _Jetstream:
    """Posts as Bluesky's live stream has them: all made just now, some replies, and some deleted again."""

    def __init__(self) -> None:
        self._chance, self._recent = random.Random(0), [("did:plc:gone", "gone")] * 20_000

    def __call__(self, post: dict) -> str:
        did, key, chance = f"did:plc:{post['author']}", post["id"], self._chance
        text = " ".join(filter(None, (post.get("title"), post.get("description"))))
        record = {"text": text, "createdAt": datetime.now(UTC).isoformat()}
        commits = [(did, {"operation": "create", "rkey": key, "record": record})]
        other, its_key = self._recent[place := chance.randrange(len(self._recent))]
        if not key.startswith("burst"):
            if (draw := chance.random()) < 0.3:
                parent = {"uri": f"at://{other}/app.bsky.feed.post/{its_key}"}
                record["reply"] = {"parent": parent, "root": parent}
            else:
                self._recent[place] = did, key
                commits += [(other, {"operation": "delete", "rkey": its_key})] * (draw < 0.33)
        stamp, collection = time.time_ns() // 1000, {"collection": "app.bsky.feed.post"}
        return "".join(
            json.dumps({"did": who, "time_us": stamp, "kind": "commit", "commit": commit | collection}) + "\n"
            for who, commit in commits
        )


def _bursts(streams: Path) -> list[list[dict]]:
    """The first headlines on each story of `news`: publishers who tell of one thing in their own words."""
    stories = _real(streams, "news").partition_by("event", maintain_order=True)
    return [
        [
            {"id": f"burst{number}-{place}", "author": f"witness{number}-{place}", "description": title}
            for place, title in enumerate(story["title"][:_BURST_POSTS])
        ]
        for number, story in enumerate(story for story in stories if story.height >= _BURST_POSTS)
    ]


class _Replay:
    """One `watch`, fed `total` posts. `planted` has the moment at which each burst's last post was due."""

    def __init__(
        self, workspace: Workspace, posts: pl.DataFrame, total: int, rate: float, **how: object
    ) -> None:
        self.planted: dict[str, float] = {}
        # When each announcement came, and the bursts that its event held.
        self.news: list[tuple[float, list[str]]] = []
        # Seconds, posts stored, megabytes of `watch` and of the server.
        self.samples: list[tuple[float, int, float, float]] = []
        self._store, self._server = workspace._session.store, workspace._session.server.process()
        command = [sys.executable, "-m", "graphevent", "watch", "-", "--json", "-w", workspace.folder]
        with tempfile.TemporaryFile("w+") as notes:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": notes}
            self._watch = psutil.Popen(command, env=own_environment(), text=True, **pipes)
            while self._watch.poll() is None and (notes.seek(0), "Watching" not in notes.read())[1]:
                time.sleep(0.1)
            self._began, before = time.monotonic(), self._cpu_seconds()
            threads = [threading.Thread(target=work) for work in (self._listen, self._sample)]
            for thread in threads:
                thread.start()
            try:
                self._feed(islice(_endless(posts), total), total, rate, **how)
                self._watch.stdin.close()
            except OSError:
                pass  # Its notes say why it has ended.
            for thread in threads:
                thread.join()
            self.seconds, self.cpu_seconds = self._now(), np.subtract(self._cpu, before)
            if self._watch.wait():
                notes.seek(0)
                raise SystemExit(f"watch failed:\n{notes.read()}")

    def _now(self) -> float:
        return time.monotonic() - self._began

    def _cpu_seconds(self) -> list[float]:
        self._cpu = [sum(process.cpu_times()[:2]) for process in (self._watch, self._server)]
        return self._cpu

    def _feed(
        self, posts: Iterator[dict], total: int, rate: float, line=_plain, bursts: Sequence[list[dict]] = ()
    ) -> None:
        due: dict[int, dict] = {}
        starts = range(_BURST_EVERY, int(total / rate) - _BURST_SECONDS, _BURST_EVERY)
        for number, (first, told) in enumerate(zip(starts, bursts, strict=False)):
            places = np.linspace(first * rate, (first + _BURST_SECONDS) * rate, len(told)).astype(int)
            due |= zip(places.tolist(), told, strict=True)
            self.planted[f"burst{number}"] = first + _BURST_SECONDS
        for number, post in enumerate(posts):
            if (early := number / rate - self._now()) > 0.02:
                self._watch.stdin.flush()
                time.sleep(early)
            self._watch.stdin.write(line(post))
            if number in due:
                self._watch.stdin.write(line(due[number] | {"uploaded_at": post["uploaded_at"]}))

    def _listen(self) -> None:
        for line in self._watch.stdout:
            at, news = self._now(), json.loads(line)
            rows = self._store.run_text(_BURSTS_IN, {"id": news["id"]}) if self.planted else []
            self.news.append((at, [row["burst"] for row in rows]))

    def _sample(self) -> None:
        try:
            while self._watch.status() != psutil.STATUS_ZOMBIE:
                nodes = count_nodes(self._store)
                memory = (process.memory_info().rss / 1e6 for process in (self._watch, self._server))
                self.samples.append((self._now(), nodes["Document"] + nodes["Comment"], *memory))
                self._cpu_seconds()
                time.sleep(1)
        except psutil.Error:
            pass

    def delays(self) -> list[float]:
        """From each burst's last post to the first announcement of its event, or infinite."""
        return [
            next((at - due for at, bursts in self.news if burst in bursts), float("inf"))
            for burst, due in self.planted.items()
        ]


def _held(name: str, posts: pl.DataFrame, seconds: int, rate: int, line, bursts: list) -> tuple[object, ...]:
    with started_workspace(long_work=True) as workspace:
        replay = _Replay(workspace, posts, seconds * rate, rate, line=line, bursts=bursts)
    samples, delays = np.array(replay.samples), replay.delays()
    print(f"{name}, delays: {' '.join(f'{delay:.1f}' for delay in delays)}", file=sys.stderr)
    fifths = np.array_split(samples, 5)
    found = [delay for delay in delays if delay < float("inf")] or [float("nan")]
    return (
        name,
        f"{seconds * rate / replay.seconds:,.0f}",
        f"{replay.seconds - seconds:.1f}",
        " + ".join(f"{1000 * used / (seconds * rate):.2f}" for used in replay.cpu_seconds),
        *(", ".join(f"{part[:, column].max():,.0f}" for part in fifths) for column in (2, 3)),
        f"{np.less_equal(delays, 10).sum()}, {np.isfinite(delays).sum()} of {len(delays)}",
        f"{np.median(found):.1f}, {max(found):.1f}",
    )


def _accuracy(name: str, posts: pl.DataFrame, rate: int) -> tuple[object, ...]:
    """Rows without a label are clustered with the rest, and not scored."""
    posts = posts.with_columns(once=EventFinder().fit_predict(posts.drop("event")))
    with started_workspace(long_work=True) as workspace:
        replay = _Replay(workspace, posts, posts.height, rate)
        posts = posts.join(workspace.documents().select("id", "event_id"), on="id").drop_nulls("event")
    once, watched = (
        score(posts["event"], posts[found].rank("dense").to_numpy()).bcubed for found in ("once", "event_id")
    )
    return name, rate, once, watched, watched - once, len(replay.news)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", type=Path)
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--rate", type=int, default=1000, help="posts a second")
    parser.add_argument("--only", choices=("tweets", "synthetic", "live", "accuracy"), action="append")
    given = parser.parse_args()
    parts = given.only or ("tweets", "synthetic", "live", "accuracy")
    tweets = _real(given.streams, "trec_2011")
    streams = {
        "tweets": lambda: ("trec_2011", tweets, given.seconds, given.rate, _plain),
        "synthetic": lambda: ("Synthetic posts", _synthetic(60_000), given.seconds, given.rate, _plain),
        "live": lambda: ("trec_2011 as a live Jetstream", tweets, given.seconds, given.rate, _Jetstream()),
    }
    if held := [streams[part] for part in parts if part in streams]:
        header = (
            *("Stream", "Posts a second", "Seconds to end after the input", "CPU ms a post: watch + server"),
            *(
                "MB of watch, by fifths",
                "MB of the server",
                "Bursts announced in 10 s, at all",
                "Median and worst s",
            ),
        )
        print_table(header, (_held(*stream(), _bursts(given.streams)) for stream in held))
    if "accuracy" in parts:
        labelled = {
            "trec_2011 with its background": (tweets, given.rate),
            "trec_2011": (tweets.drop_nulls("event"), given.rate // 10),
            "news": (_real(given.streams, "news"), given.rate // 10),
            "Synthetic posts": (_synthetic(30_000), given.rate),
        }
        header = ("Stream", "Posts a second", "B-Cubed of one run", "Of watch", "Difference", "Announcements")
        print_table(header, (_accuracy(name, *stream) for name, stream in labelled.items()))


if __name__ == "__main__":
    main()
