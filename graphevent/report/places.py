"""Places for the report: to about 250 m where several people were, and else to about a kilometre."""

import math
from collections import Counter
from typing import Any

from graphevent.explore.places import to_a_kilometre

# A quarter of the coarse step, so that no square lies across two coarse ones.
SQUARE_DEGREES = 0.0025
_CROWD = 3
_MOST_GEOTAGS = 80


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
