"""A table as CSV, Parquet or GeoJSON, written in pieces."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl
import polars.selectors as cs

from graphevent.formulas import inert
from graphevent.graph.batches import BATCH_SIZE

ISO_TIME = "%Y-%m-%dT%H:%M:%S%.fZ"


def pieces_of(table: pl.LazyFrame) -> Iterator[pl.DataFrame]:
    return iter(table.collect_batches(chunk_size=BATCH_SIZE))


def joined_lists(table: pl.LazyFrame) -> pl.LazyFrame:
    # An address may hold a comma, but no space.
    links = cs.by_name("links", require_all=False)
    return table.with_columns(
        links.list.join(" ").replace("", None),
        (cs.list() - links).list.join(",").replace("", None),
    )


def flattened(table: pl.LazyFrame) -> pl.LazyFrame:
    """For formats that have no lists and no times."""
    return joined_lists(table).with_columns(cs.datetime().dt.strftime(ISO_TIME))


def write_csv(table: pl.LazyFrame, path: Path) -> None:
    flat = flattened(table)
    texts = cs.expand_selector(flat, cs.string())
    safe = flat.with_columns(inert(pl.col(name)).alias(name) for name in texts)
    # All text is quoted, since a spreadsheet may also split cells at semicolons or tabs.
    with path.open("wb") as file:
        file.write(",".join(flat.collect_schema()).encode() + b"\n")
        for piece in pieces_of(safe):
            piece.write_csv(file, include_header=False, quote_style="non_numeric")


def write_parquet(table: pl.LazyFrame, path: Path) -> None:
    table.sink_parquet(path)


def write_geojson(table: pl.LazyFrame, path: Path) -> None:
    """One point for each row, all of which have a place."""
    others = cs.expand_selector(table, cs.exclude("latitude", "longitude"))
    feature = pl.struct(
        pl.lit("Feature").alias("type"),
        *{"id"}.intersection(others),
        geometry=pl.struct(type=pl.lit("Point"), coordinates=pl.concat_list("longitude", "latitude")),
        properties=pl.struct(others) if others else pl.lit(None, pl.String),
    )
    features = table.with_columns(cs.datetime().dt.strftime(ISO_TIME)).select(feature.struct.json_encode())
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write('{"type":"FeatureCollection","features":[')
        separator = "\n"
        for piece in pieces_of(features):
            if len(piece):
                file.write(separator + ",\n".join(piece.to_series()))
                separator = ",\n"
        file.write("\n]}\n")
