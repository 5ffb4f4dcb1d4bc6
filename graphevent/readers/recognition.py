"""Which format a file is in, from its content."""

from graphevent.readers.containers import json_values
from graphevent.readers.formats import bluesky, flickr, mastodon, meta, reddit, telegram, tiktok, twitter
from graphevent.readers.formats.shape import Format, unwrapped
from graphevent.readers.source import Source

_PLATFORMS = (flickr, twitter, mastodon, bluesky, reddit, telegram, tiktok, meta)
PLATFORM_FORMATS = {format.name: format for platform in _PLATFORMS for format in platform.FORMATS}


def platform_format(source: Source) -> Format | None:
    """None for a plain table, and for anything unknown."""
    for format in PLATFORM_FORMATS.values():
        if format.knows_file(source):
            return format
    if not json_values.recognises(source):
        return None
    sample = [unwrapped(one) for one in json_values.Records(source).sample()]
    votes = {format: sum(map(format.knows_record, sample)) for format in PLATFORM_FORMATS.values()}
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] and 4 * votes[best] >= len(sample) else None
