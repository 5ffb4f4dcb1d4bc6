"""B-Cubed of `run` with its defaults, and checks on collections that are mostly not events."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks.measuring import print_table, started_workspace
from graphevent import Workspace
from graphevent.training.worlds import PhotoStyle, PostStyle, World, photo_world, post_world

_UNSEEN_SEED = 9001
_WORLD_DOCUMENTS = 50_000
_PARTS = 10


def _scored(name: str, workspace: Workspace) -> tuple[object, ...]:
    result = workspace.evaluate()
    events = result["events"]
    return (
        name,
        result["clusters"]["bcubed"],
        events["bcubed"],
        events["precision"],
        events["recall"],
        events["nmi"],
    )


def _run(name: str, source: object, **options: object) -> tuple[object, ...]:
    with started_workspace() as workspace:
        workspace.run(source, **options)
        return _scored(name, workspace)


def _run_world(name: str, world: World) -> tuple[object, ...]:
    documents = world.documents.rename({"label": "event"}).drop("platform", "parent", "root", "url")
    return _run(name, documents, comments=world.comments.rename({"parent": "document"}).drop("platform"))


def _trained_on_two_thirds(folder: Path) -> tuple[object, ...]:
    documents, comments = (pl.read_parquet(folder / f"{name}.parquet") for name in ("documents", "comments"))
    cut = 2 * (len(documents) // 3)
    with tempfile.TemporaryDirectory() as scratch:
        with started_workspace() as workspace:
            workspace.load(documents[:cut], comments=comments)
            workspace.train(model := Path(scratch) / "model.json")
        name = f"{folder.name}, last third, after `train` on the rest (synthetic)"
        return _run(name, documents[cut:], comments=comments, model=model)


def _in_parts(folder: Path) -> tuple[object, ...]:
    """Documents and comments each come in the part of their own time, so many comments come late."""
    documents, comments = (pl.read_parquet(folder / f"{name}.parquet") for name in ("documents", "comments"))
    ends = documents["uploaded_at"].sort().gather([len(documents) * n // _PARTS for n in range(1, _PARTS)])
    arrived = ends.search_sorted(documents["uploaded_at"]), ends.search_sorted(comments["created_at"])
    with started_workspace() as workspace:
        for part in range(_PARTS):
            workspace.run(documents.filter(arrived[0] == part), comments=comments.filter(arrived[1] == part))
        return _scored(f"{folder.name}, added in {_PARTS} parts (synthetic)", workspace)


def _labelled(data: Path) -> Iterator[tuple[object, ...]]:
    for name in ("photos", "feed", "real/pheme"):
        title = name if name.startswith("real") else f"{name} (synthetic)"
        yield _run(title, data / name / "documents.parquet", comments=data / name / "comments.parquet")
    yield _run("photos without its comments (synthetic)", data / "photos" / "documents.parquet")
    yield _in_parts(data / "photos")
    yield _trained_on_two_thirds(data / "photos")
    yield _run("real/sed2013", data / "real/sed2013/photos.xml", labels=data / "real/sed2013/labels.csv")
    crises = sorted((data / "real/crisislex").glob("*.csv"))
    labels = pl.concat(
        pl.read_csv(file, infer_schema=False).select(id=pl.first(), event=pl.lit(file.stem))
        for file in crises
    )
    yield _run("real/crisislex", crises, labels=labels.unique("id", keep="first"))
    for kind, generate, style in (("photos", photo_world, PhotoStyle()), ("posts", post_world, PostStyle())):
        for density in (1, 10):
            world = generate(_UNSEEN_SEED, _WORLD_DOCUMENTS, replace(style, per_day=density * style.per_day))
            yield _run_world(f"our own {kind}, {density * style.per_day:,} a day (synthetic)", world)


def _found(path: Path) -> pl.DataFrame:
    with started_workspace() as workspace:
        workspace.run(path)
        return workspace.documents()


def _unlabelled(data: Path) -> Iterator[tuple[object, ...]]:
    lyon, taken = _found(data / "real/unlabelled/lyon.csv"), pl.col("taken_at")
    words = pl.concat_str("title", pl.col("tags").list.join(""), ignore_nulls=True).str.to_lowercase()
    named = words.str.normalize("NFD").str.replace_all("[^a-z]", "").str.contains("fetes?deslumiere")
    festival = lyon.filter(named, taken.dt.month() == 12, taken.dt.day().is_between(4, 12))
    pieces = festival.group_by("event_id", year=taken.dt.year()).len()
    yield (
        "Lyon: festival photos in their year's largest event",
        pieces.group_by("year").agg(pl.max("len"))["len"].sum() / len(festival),
    )
    yield (
        "Lyon: events that mix two years of it",
        pieces.filter(pl.len().over("event_id") > 1)["event_id"].n_unique(),
    )
    shared = lyon.filter(pl.col("author").n_unique().over("event_id") >= 3).group_by("event_id")
    long = shared.agg(long=taken.max() - taken.min() > pl.duration(days=30))["long"]
    yield f"Lyon: of {len(long)} events with three or more authors, the share over 30 days", long.mean()
    posts = _found(data / "formats/bluesky/bluesky-posts.json")
    yield (
        f"Bluesky: the largest event's share of {len(posts)} unrelated posts",
        posts["event_id"].unique_counts().max() / len(posts),
    )


def main(data: Path) -> None:
    print_table(("Collection", "Pass alone", "B-Cubed F", "Precision", "Recall", "NMI"), _labelled(data))
    print_table(("Check", "Result"), _unlabelled(data))
