"""The driver's values as plain Python."""

from datetime import UTC
from typing import Any

from neo4j import graph, spatial, time


def plain(value: Any) -> Any:
    """Times become datetimes, points and graph elements become dicts, through any nesting."""
    match value:
        case None | str() | int() | float() | bytes():
            return value
        case time.DateTime():
            moment = value.to_native()
            return moment.astimezone(UTC) if moment.tzinfo else moment
        case time.Date() | time.Time():
            return value.to_native()
        case time.Duration():
            return value.iso_format()
        case spatial.WGS84Point():
            return {"latitude": value.latitude, "longitude": value.longitude}
        case spatial.Point():
            return dict(zip("xyz", value, strict=False))
        case graph.Path():
            return {"nodes": plain(value.nodes), "relationships": plain(value.relationships)}
        case graph.Relationship():
            return {"type": value.type, **plain(dict(value))}
        case graph.Node() | dict():
            return {key: plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case bytearray():
            return bytes(value)
    return str(value)
