"""Read the design's two tables and SED XML into staged pieces."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
from defusedxml import ElementTree

from graphevent.progress import Progress
from graphevent.readers.options import Input, ReadOptions
from graphevent.readers.report import SourceReport, Staged
from graphevent.tables import COMMENTS, DOCUMENTS, conform


def _read(source: Input) -> pl.DataFrame:
    if isinstance(source, pl.DataFrame):
        return source
    path = Path(source)
    if path.suffix == ".parquet":
        return pl.read_parquet(path)
    if path.suffix == ".jsonl":
        return pl.read_ndjson(path, infer_schema_length=None)
    if path.suffix == ".xml":
        rows = [
            {
                "id": photo.get("id"),
                "author": photo.get("username"),
                "taken_at": photo.get("dateTaken", "")[:19],
                "uploaded_at": photo.get("dateUploaded", "")[:19],
                "title": photo.findtext("title"),
                "description": photo.findtext("description"),
                "tags": [tag.text for tag in photo.iter("tag")],
            }
            for photo in ElementTree.parse(path).getroot()
        ]
        return pl.DataFrame(rows, infer_schema_length=None)
    return pl.read_csv(path, separator="\t" if b"\t" in path.read_bytes()[:40] else ",", infer_schema=False)


def stage_all(sources: Sequence[Input], folder: Path, options: ReadOptions, progress: Progress) -> Staged:
    folder.mkdir(parents=True, exist_ok=True)
    staged = Staged([], [], [], None)
    for number, source in enumerate([*sources, *options.comments]):
        frame = _read(source).rename({column: name for name, column in options.mapping.items()}, strict=False)
        frame = frame.rename({"event": "label", "document": "parent"}, strict=False)
        for name, dtype in frame.schema.items():
            if dtype == pl.String and name.endswith("_at"):
                frame = frame.with_columns(pl.col(name).str.to_datetime(strict=False, time_zone="UTC"))
            if dtype == pl.String and name == "tags":
                frame = frame.with_columns(pl.col(name).str.split(","))
        report = SourceReport(str(source)[:200], "table", rows=frame.height)
        if number < len(sources):
            frame = conform(frame, DOCUMENTS)
            if options.labels is not None:
                labels = _read(options.labels)
                frame = frame.with_columns(
                    label=pl.col("id").replace_strict(labels[:, 1], labels[:, 0], default=None)
                )
            pieces, report.documents = staged.documents, frame.height
        else:
            frame = conform(frame, COMMENTS).with_columns(
                pl.col("kind").fill_null("reply"),
                pl.col("id").fill_null(pl.struct(pl.all()).hash().cast(str)),
            )
            pieces, report.comments = staged.comments, frame.height
        pieces.append(folder / f"{number}.parquet")
        frame.with_columns(
            (options.prefix + pl.col("id")).alias("id"), (options.prefix + pl.col("parent")).alias("parent")
        ).write_parquet(pieces[-1])
        staged.reports.append(report)
    return staged
