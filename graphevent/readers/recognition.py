"""Which format a file is in, from its content."""

from graphevent.readers.containers import json_values
from graphevent.readers.formats import (
    bluesky,
    flickr_api,
    flickr_export,
    jetstream,
    mastodon,
    mastodon_outbox,
    reddit,
    sed,
    twarc_csv,
    twitter_archive,
    twitter_v1,
    twitter_v2,
    yfcc100m,
)
from graphevent.readers.formats.base import Format
from graphevent.readers.source import Source

_MODULES = (
    *(flickr_api, flickr_export, sed, yfcc100m, twitter_archive, twitter_v1, twitter_v2, twarc_csv),
    *(mastodon, mastodon_outbox, bluesky, jetstream, reddit),
)
PLATFORM_FORMATS: dict[str, Format] = {module.FORMAT.name: module.FORMAT for module in _MODULES}


def platform_format(source: Source) -> Format | None:
    """None for a plain table, and for anything unknown."""
    for format in PLATFORM_FORMATS.values():
        if format.knows_file(source):
            return format
    if not json_values.recognises(source):
        return None
    sample = [record for record in json_values.Records(source).sample() if isinstance(record, dict)]
    votes = {name: sum(map(format.knows_record, sample)) for name, format in PLATFORM_FORMATS.items()}
    best = max(votes, key=lambda name: votes[name])
    return PLATFORM_FORMATS[best] if votes[best] and 4 * votes[best] >= len(sample) else None
