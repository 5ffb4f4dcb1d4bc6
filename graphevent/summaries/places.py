"""Names for points and points for names, offline, from the towns of GeoNames."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.files import cache_folder, replacing, writing_cache
from graphevent.summaries.town_list import COLUMNS, MIN_POPULATION, VERSION, town_rows
from graphevent.units import EARTH_KM

_CANDIDATES = 24
_NEAR_KM = 100


class Place(NamedTuple):
    name: str
    latitude: float
    longitude: float


def read_towns() -> pl.DataFrame:
    """Towns of 5,000 or more: town, country, its two-letter code, latitude, longitude and population."""
    return pl.scan_parquet(_gazetteer(), glob=False).drop("names", "regions").collect()


def nearest_towns(latitude: np.ndarray, longitude: np.ndarray) -> pl.DataFrame:
    """For each point: its `town`, `country` and `place`, the two in words. Null for NaN, or far from any."""
    from scipy.spatial import KDTree

    from graphevent.core.context import on_sphere

    known = np.flatnonzero(~np.isnan(latitude + longitude))
    if not len(known):
        return pl.DataFrame(schema=dict.fromkeys(("town", "country", "place"), pl.String)).clear(
            len(latitude)
        )
    towns = read_towns()
    tree = KDTree(on_sphere(towns["latitude"].to_numpy(), towns["longitude"].to_numpy()), balanced_tree=False)
    chords, nearby = tree.query(on_sphere(latitude[known], longitude[known]), _CANDIDATES)
    km = chords * EARTH_KM
    # A town reaches further the more people it has, so a city wins over its own districts.
    radius = np.sqrt(np.maximum(towns["population"].to_numpy(), MIN_POPULATION))[nearby] / 100
    best = np.arange(len(known)), np.argmin((km + 3) / radius + 1000 * (km > _NEAR_KM), axis=1)
    row, distance, outside = np.full((3, len(latitude)), np.nan)
    row[known], distance[known], outside[known] = nearby[best], km[best], km[best] > 2 * radius[best] + 5
    row[distance > _NEAR_KM] = np.nan
    found = towns.select(pl.col("town", "country").gather(pl.Series(row).fill_nan(None).cast(pl.UInt32)))
    near = pl.when(pl.Series(outside == 1)).then(pl.lit("near ")).otherwise(pl.lit(""))
    return found.with_columns(place=near + pl.col("town") + ", " + pl.col("country"))


def find_place(text: str) -> Place | None:
    """The largest town of that name, in any language, as in "Köln" or "Paris, US" or "Portland, Maine"."""
    name, *regions = pl.select(_folded(pl.lit(pl.Series(text.split(","))))).to_series()
    found = (
        pl.scan_parquet(_gazetteer(), glob=False)
        .filter(pl.col("names").str.contains(f"|{name}|", literal=True) & bool(name))
        .filter(True, *(pl.col("regions").str.contains(f"|{region}|", literal=True) for region in regions))
        # Another town's nickname must not beat a town's own name, unless that town is far larger.
        .sort(pl.col("population") * (1 + 9 * (_folded(pl.col("town")) == name)), descending=True)
        .select(pl.col("town") + ", " + pl.col("country"), "latitude", "longitude")
        .head(1)
        .collect()
    )
    return Place(*found.row(0)) if len(found) else None


def _folded(text: pl.Expr) -> pl.Expr:
    plain = text.str.normalize("NFKD").str.replace_all(r"\p{Mn}", "").str.to_lowercase()
    return plain.str.replace_all(r"[\s.'’-]+", " ").str.strip_chars()


@cache
def _gazetteer() -> Path:
    """The towns as Parquet, which loads far faster than the packed list."""
    path = cache_folder() / f"towns-2-{VERSION}.parquet"
    if not path.exists():
        with writing_cache():
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as partial:
                towns = pl.DataFrame(town_rows(), COLUMNS, orient="row")
                towns.with_columns(_folded(pl.col("names", "regions"))).write_parquet(partial)
    return path
