"""The map's background, offline: countries' outlines from countryinfo, and the towns around the events."""

from typing import Any

import numpy as np
import polars as pl
from countryinfo import all_countries
from scipy.spatial import Delaunay, KDTree

from graphevent.summaries.places import read_towns

_CITIES = 400
_TOWNS_AROUND_EACH = 40
_MAX_TOWNS = 3_000
_PATCH_DEGREES = 3.2


def atlas(latitude: np.ndarray, longitude: np.ndarray) -> dict[str, Any]:
    """Rings of [longitudes, latitudes], and towns as [name, latitude, longitude], the largest first."""
    towns = read_towns()
    points = towns.select("longitude", "latitude").to_numpy()
    outlines, undrawn = _outlines()
    patches = _patches(points[towns["code"].is_in(undrawn).to_numpy()], np.concatenate(outlines))

    # Ordered so that, at the limit, each event keeps its nearest towns.
    nearest = KDTree(points).query(np.column_stack([longitude, latitude]), _TOWNS_AROUND_EACH)[1].T.ravel()
    around = towns[pl.Series(nearest).unique(maintain_order=True).head(_MAX_TOWNS)]
    named = pl.concat([towns.top_k(_CITIES, by="population"), around]).unique()
    named = named.sort("population", "town", "latitude", descending=True)
    return {
        "outlines": [ring.T.round(2).tolist() for ring in outlines],
        "patches": [ring.T.round(2).tolist() for ring in patches],
        "towns": named.select("town", pl.col("latitude", "longitude").round(3)).rows(),
    }


def _outlines() -> tuple[list[np.ndarray], list[str]]:
    """Outer rings, and the codes of the sizeable mainland countries that have none."""
    rings, undrawn = [], []
    for country in sorted(all_countries(), key=lambda country: country.name()):
        features = country.geo_json().get("features", [])
        if not features and country.borders() and (country.area() or 0) > 5_000:
            undrawn.append(country.info()["ISO"]["alpha2"])
        for shape in (feature["geometry"] for feature in features):
            polygons = shape["coordinates"] if shape["type"] == "MultiPolygon" else [shape["coordinates"]]
            rings += [np.array(polygon[0]) for polygon in polygons]
    return rings, undrawn


def _patches(towns: np.ndarray, borders: np.ndarray) -> np.ndarray:
    """Triangles of land for countries with no outline, such as Hungary, which would look like sea."""
    towns = np.unique((towns * 2).round() / 2, axis=0)
    near = borders[KDTree(towns).query(borders)[0] < _PATCH_DEGREES]
    points = np.concatenate([towns, near])
    corners = Delaunay(points).simplices
    triangles = points[corners]
    longest = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2).max(axis=1)
    return triangles[(longest < _PATCH_DEGREES) & (corners.min(axis=1) < len(towns))]
