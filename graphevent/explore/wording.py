"""People, lists, gaps, distances and probabilities, in words."""

import math
import re
from collections.abc import Sequence

from graphevent.counting import counted
from graphevent.explore.lookup import Row
from graphevent.units import EARTH_KM

_UNITS = (("year", 31_557_600), ("month", 2_629_800), ("day", 86_400), ("hour", 3_600), ("minute", 60))


def person(id: str | None, handle: str | None = None, display_name: str | None = None) -> str:
    """As in "Ana Lima (@ana)". It always holds a handle or an id, by which `author` finds them."""
    key = f"@{handle}" if handle else id or ""
    return f"{display_name} ({key})" if display_name and display_name not in (handle, key) else key


def telling_headline(event: Row) -> str:
    """The event's headline, or nothing if its name already has those words."""
    name, headline = (re.findall(r"\w+", (event.get(key) or "").casefold()) for key in ("name", "headline"))
    return "" if set(headline) <= set(name) else event["headline"]


def with_and(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def some(names: Sequence[str], shown: int = 5) -> str:
    return ", ".join(names[:shown]) + f" and {len(names) - shown:,} more" * (len(names) > shown)


def gap(seconds: float) -> str:
    unit, length = next(((unit, length) for unit, length in _UNITS if seconds >= 2 * length), ("second", 1))
    return counted(round(seconds / length), unit)


def distance(km: float) -> str:
    return f"{km * 1000:.0f} m" if km < 1 else f"{km:.1f} km" if km < 10 else f"{km:,.0f} km"


def chance(probability: float) -> str:
    """Never rounded to certainty."""
    if probability > 0.999:
        return "over 0.999"
    return "under 0.001" if probability < 0.001 else f"{probability:.3f}"


def km_between(one: Row, other: Row) -> float | None:
    """The haversine distance, or None unless both have a place."""
    if one["latitude"] is None or other["latitude"] is None:
        return None
    north, other_north = math.radians(one["latitude"]), math.radians(other["latitude"])
    east = math.radians(one["longitude"] - other["longitude"])
    half = (
        math.sin((north - other_north) / 2) ** 2
        + math.cos(north) * math.cos(other_north) * math.sin(east / 2) ** 2
    )
    return 2 * EARTH_KM * math.asin(min(1, math.sqrt(half)))
