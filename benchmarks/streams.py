"""Dense real streams: accuracy beside average linkage, what each signal adds, and what meaning costs."""

import json
import time
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measuring import print_table, started_workspace, timed
from graphevent import EventFinder
from graphevent.measures import score

# Each labelled stream, and the vectors that serve the peer best on it.
LABELLED = {"trec_2011": "sentences", "news": "sentences", "weibo_2025": "characters"}
_SAMPLE_SIZES = (150, 300, 600, 1200)
_SHARED = {
    "links": pl.concat_str("text", "url", separator=" ", ignore_nulls=True).str.extract_all(
        r"https?://\S{12,}"
    ),
    "mentions": pl.col("text").str.to_lowercase().str.extract_all(r"@[\w-]{2,}"),
}


def _file(streams: Path, name: str) -> Path:
    return streams / name / "documents.parquet"


def _found(documents: pl.DataFrame, meaning: str | None = None) -> pl.DataFrame:
    return documents.with_columns(found=EventFinder(meaning=meaning).fit_predict(documents.drop("event")))


def _bcubed(found: pl.DataFrame) -> float:
    """Rows without a label are clustered with the rest, and not scored."""
    labelled = found.drop_nulls("event")
    return score(labelled["event"], labelled["found"].to_numpy()).bcubed


def _joined_by(found: pl.DataFrame, shared: pl.Expr) -> pl.DataFrame:
    """Groups of under ten join the largest that shares a rare link or mention with them within three days.

    That is the use which such a signal could have: it finds what words and meaning have left apart.
    """
    text = pl.concat_str("title", "description", separator=" ", ignore_nulls=True)
    uses = found.with_columns(text=text, size=pl.len().over("found")).with_columns(key=shared)
    uses = uses.explode("key").drop_nulls("key").filter(pl.col("found").n_unique().over("key") <= 3)
    largest = pl.col("found", "uploaded_at").sort_by("size", "found").last().over("key").name.prefix("its_")
    near = (pl.col("uploaded_at") - pl.col("its_uploaded_at")).abs() < pl.duration(days=3)
    moves = uses.with_columns(largest).filter(
        near, pl.col("size") < 10, pl.col("found") != pl.col("its_found")
    )
    return found.with_columns(pl.col("found").replace(dict(moves["found", "its_found"].iter_rows())))


def _happenings(found: pl.DataFrame, happenings: list[dict]) -> str:
    """Mean precision and recall of the events that hold most of each happening's titles."""
    shares = []
    for happening in happenings:
        days = (date.fromisoformat(happening[end]) for end in ("start", "end"))
        titles = found.with_columns(named=pl.col("title").str.contains(f"(?i){happening['pattern']}"))
        sought = titles.filter("named", pl.col("uploaded_at").dt.date().is_between(*days))["found"]
        event = titles.filter(found=sought.mode().min())
        belongs = event["named"] | event["id"].is_in(happening["also"])
        shares.append((belongs.mean(), (sought == event["found"][0]).mean()))
    return ", ".join(f"{mean:.3f}" for mean in np.mean(shares, axis=0))


def _linkage(streams: Path, name: str) -> dict[str, float]:
    output = timed("benchmarks.peers", "linkage", _file(streams, name), LABELLED[name]).output
    return json.loads(output.splitlines()[-1])


def _accuracy(streams: Path) -> Iterator[tuple[object, ...]]:
    for name in LABELLED:
        documents = pl.read_parquet(_file(streams, name))
        found = _found(documents)
        others = _found(documents, "off"), *(_joined_by(found, shared) for shared in _SHARED.values())
        yield name, _bcubed(found), _linkage(streams, name)["bcubed"], *map(_bcubed, others)
    happenings = json.loads((streams / "hackernews_2020.json").read_text())
    documents = pl.read_parquet(_file(streams, "hackernews_2020"))
    found = _found(documents)
    others = _found(documents, "off"), *(_joined_by(found, shared) for shared in _SHARED.values())
    yield (
        "hackernews_2020",
        _happenings(found, happenings),
        "",
        *(_happenings(each, happenings) for each in others),
    )


def _parts(streams: Path) -> Iterator[tuple[object, ...]]:
    for name in LABELLED:
        documents = pl.read_parquet(_file(streams, name))
        samples = ([documents.sample(size, seed=seed) for seed in range(5)] for size in _SAMPLE_SIZES)
        means = (np.mean([_bcubed(_found(sample)) for sample in five]) for five in samples)
        yield name, *means, _bcubed(_found(documents.with_columns(author=pl.lit("one"))))


def _speed(streams: Path) -> Iterator[tuple[object, ...]]:
    def run(name: str, *options: str) -> float:
        with started_workspace() as workspace:
            return timed(
                "graphevent", "run", _file(streams, name), "--workspace", workspace.folder, *options
            ).seconds

    ours = json.loads(timed("benchmarks.streams", _file(streams, "trec_2011")).output)
    theirs = _linkage(streams, "trec_2011")["seconds"]
    yield "trec_2011: `EventFinder`, against average linkage", ours, theirs, ours / theirs
    for name in ("trec_2011", "hackernews_2020", "telegram"):
        ours, theirs = run(name), run(name, "--meaning", "off")
        yield f"{name}: `run`, against `--meaning off`", ours, theirs, ours / theirs


def main(data: Path) -> None:
    header = (
        "Stream",
        "graphevent",
        "Average linkage",
        "Without meaning",
        *(f"With {name}" for name in _SHARED),
    )
    print_table(header, _accuracy(data / "streams"))
    sizes = (f"{size:,} posts" for size in _SAMPLE_SIZES)
    print_table(("Stream", *sizes, "All, by one account"), _parts(data / "streams"))
    print_table(("Work", "Seconds", "The other's", "Ratio"), _speed(data / "streams"))


if __name__ == "__main__":
    import sys

    # In a new process, as for the peer, so that reading the embedding is counted.
    began = time.perf_counter()
    EventFinder().fit_predict(pl.read_parquet(sys.argv[1]))
    print(time.perf_counter() - began)
