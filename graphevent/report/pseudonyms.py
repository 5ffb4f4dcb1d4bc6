"""The report's finished contents under pseudonyms. Any string that is not known here is treated as text."""

from collections import Counter
from dataclasses import is_dataclass, replace
from typing import Any

from graphevent.explore.highlights import POST_LISTS
from graphevent.explore.places import to_a_kilometre
from graphevent.explore.pseudonyms import DROPPED, Pseudonyms
from graphevent.report.contents import Document

# The parts whose rows hold a person, and the place where they do.
_PERSON_AT = {"replies": 2, "authors": 0, "others": 0}


def pseudonymised(value: Any, names: Pseudonyms, field: str = "") -> Any:
    def inner(items: dict[str, Any]) -> dict[str, Any]:
        return {key: pseudonymised(item, names, key) for key, item in items.items()}

    if isinstance(value, str):
        if field in DROPPED:
            return ""
        change = (
            names.caption
            if field.endswith("author")
            else names.for_field("id" if field in POST_LISTS else field)
        )
        return change(value)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **inner(vars(value)))
    if isinstance(value, Document):
        return Document(**inner(value._replace(links=[])._asdict()))
    if isinstance(value, dict):
        return _coarsened(inner(value | ({"links": [], "domains": []} if field == "highlights" else {})))
    if not isinstance(value, list | tuple):
        return value
    if field in _PERSON_AT:
        return [
            [
                pseudonymised(cell, names, "author" * (place == _PERSON_AT[field]))
                for place, cell in enumerate(row)
            ]
            for row in value
        ]
    return [pseudonymised(item, names, field) for item in value]


def _coarsened(entry: dict[str, Any]) -> dict[str, Any]:
    if entry.get("latitude") is not None:
        entry["latitude"], entry["longitude"] = to_a_kilometre(entry["latitude"], entry["longitude"])
    if "geotags" in entry:
        geotags: Counter[tuple[float, float]] = Counter()
        for latitude, longitude, documents in entry["geotags"]:
            geotags[to_a_kilometre(latitude, longitude)] += documents
        entry["geotags"] = [[*place, documents] for place, documents in geotags.most_common()]
    # In milliseconds, the time of an event's first tweet is most of its id.
    for side, sign in (("start", 1), ("end", -1)):
        if isinstance(entry.get(side), int):
            entry[side] -= sign * (sign * entry[side] % 1000)
    return entry
