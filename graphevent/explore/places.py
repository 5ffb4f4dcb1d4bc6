"""Places in files that are handed on."""

import math
import re

# Flickr's machine tags, as typed and as Flickr flattens them: geo:lat=45.764043, geolat45764043.
_GEOTAG = re.compile(r"\bgeo\W?(?:lat|lon)[a-z]*\W*\d[\d.,]*", re.IGNORECASE)


def to_a_kilometre(latitude: float, longitude: float) -> tuple[float, float]:
    latitude = round(latitude, 2)
    # Meridians close up towards the poles, so the step grows there.
    step = 0.01 * round(1 / max(math.cos(math.radians(latitude)), 0.001))
    return latitude, round(round(longitude / step) * step, 2)


def without_geotags(text: str) -> str:
    return _GEOTAG.sub("", text)
