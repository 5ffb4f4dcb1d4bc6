"""Places for the report: to about 250 m where several people were, and else to about a kilometre."""

import math
import re
from collections import Counter
from typing import Any

# A quarter of the coarse step, so that no square lies across two coarse ones.
SQUARE_DEGREES = 0.0025
_CROWD = 3
_MOST_GEOTAGS = 80
# Flickr's machine tags, as typed and as Flickr flattens them: geo:lat=45.764043, geolat45764043.
_GEOTAG = re.compile(r"\bgeo\W?(?:lat|lon)[a-z]*\W*\d[\d.,]*", re.IGNORECASE)


def place_event(event: dict[str, Any], squares: list[list[int]]) -> None:
    """Round the event's point, and add `geotags` as [latitude, longitude, documents], largest first."""
    crowded = {(row, column) for row, column, _, people in squares if people >= _CROWD}

    def point(row: int, column: int) -> tuple[float, float]:
        latitude, longitude = (row + 0.5) * SQUARE_DEGREES, (column + 0.5) * SQUARE_DEGREES
        if (row, column) in crowded:
            return round(latitude, 3), round(longitude, 3)
        return to_a_kilometre(latitude, longitude)

    event["latitude"], event["longitude"] = point(
        *(math.floor(event[axis] / SQUARE_DEGREES) for axis in ("latitude", "longitude"))
    )
    geotags: Counter[tuple[float, float]] = Counter()
    for row, column, documents, _ in sorted(squares):
        geotags[point(row, column)] += documents
    event["geotags"] = [[*place, documents] for place, documents in geotags.most_common(_MOST_GEOTAGS)]


def to_a_kilometre(latitude: float, longitude: float) -> tuple[float, float]:
    latitude = round(latitude, 2)
    # Meridians close up towards the poles, so the step grows there.
    step = 0.01 * round(1 / max(math.cos(math.radians(latitude)), 0.001))
    return latitude, round(round(longitude / step) * step, 2)


def without_geotags(text: str) -> str:
    return _GEOTAG.sub("", text)
