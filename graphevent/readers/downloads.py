"""Account downloads, of which only the files known to hold posts are read; and files of private messages."""

import re
from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from graphevent.readers.containers import tables
from graphevent.readers.containers.table import ROW
from graphevent.readers.formats.shape import Format
from graphevent.readers.formats.telegram import is_export
from graphevent.readers.sink import DIRECT, Sink
from graphevent.readers.source import NoPostsError, Source

# Whose download -> the paths that give it away, and those that hold posts, both from its top folder.
_DOWNLOADS = {
    "Reddit": (
        r"(?:post_headers|comment_headers|messages_archive|post_votes|ip_logs|subscribed_subreddits)\.csv$",
        r"(?:posts|comments)(?:_[0-9]+)?\.csv",
    ),
    "X": (
        r"(?:data/)?(?:direct-messages?|account-creation-ip|js/tweet_index)\.js$",
        r"(?:data/)?(?:deleted-|community-|twitter-circle-)?tweets?(?:-part[0-9]+)?\.(?:js|csv)",
    ),
    "Flickr": (
        r"(?:account_profile|group_discussions|(?:\w+_flickrmail|contacts|followers|sets_comments)_part\d+)\.json$",
        r"(?:photo_|faves_part|photos_comments_part)[0-9]+\.json",
    ),
    "Mastodon": (r"actor\.json$", r"outbox\.json"),
    "Facebook or Instagram (only JSON is read)": (
        r"your_(?:instagram_activity|facebook_activity|activity_across_facebook)/|seen_content\.json$"
        r"|messages/(?:inbox|message_requests|archived_threads)/|(?:security_and_login|ads)_information/"
        r"|(?:personal|account|profile)_information/(?:personal|profile)_information[./]",
        r"(?:.*/)?(?:(?:content|media)/(?:posts_[0-9]+|reels|igtv_videos|stories|archived_posts)|media"
        r"|posts/your_posts\w*|comments\w*/(?:post_|reels_)?comments(?:_[0-9]+)?"
        r"|groups/(?:group_posts_and_comments|your_(?:posts|comments)_in_groups))\.json",
    ),
    # Files that were sent in a chat lie in folders beside the export.
    "Telegram": (r"result\.json$", r"(?!(?:files|chats|contacts|lists)/).*"),
    "Google": (r"Takeout/(?:archive_browser|Mail/|Google Chat/|Hangouts/)", r".*/YouTube.*/comments/.*"),
}
# The header of a table, or the keys of JSON, that holds messages, mail or drafts.
_PRIVATE_TABLE = re.compile(
    rb"(?i)[^\n]*(?:channel_url\W+subreddit|thread_id\W+date\W+ip\W+from\W+to\b|^\W*id\W+title\W+body\W+kind\W+created"
    rb"|scheduled_post_id|conversation id\W+conversation title|^\W*id\W+timestamp\W+contents\W+attachments)"
)
_PRIVATE_JSON = re.compile(
    rb'"(?:flickrmail|dmConversation|dm_conversation_id|message_create|sender_screen_name|ChatHistory|IsSender'
    rb'|thread_path|threadName|trash_v2|archive_v2|ig_recently_deleted_media)":|"Direct\w*TextChat"'
    rb'|"discussions": ?\[\s*\{\s*"type"|"participants": ?\[[^\]]{0,20000}+\],\s*"(?:messages|conversation)"'
    rb'|"chat\.bsky\.convo\.defs#|"event_type": ?"MessageCreate"|"scheduled_at": ?"[^"]*",\s*"params"'
)


def unread_parts(files: Sequence[Source]) -> dict[Source, str]:
    """The files that lie in a download and are not to be read, each with the reason."""
    paths = {file: "/" + file.name.replace("\\", "/") for file in files if file.found_in}
    owners: dict[tuple[str | None, str], set[str]] = defaultdict(set)
    for owner, (mark, _) in _DOWNLOADS.items():
        for file, path in paths.items():
            if (found := re.search(f"/(?={mark})", path)) and (owner != "Telegram" or is_export(file)):
                owners[file.found_in, path[: found.end()]].add(owner)
    unread = {}
    for file, path in paths.items():
        # One download may be unpacked inside another.
        tops = (path[: slash.end()] for slash in re.finditer("/", path))
        within = {(owner, top) for top in tops for owner in owners.get((file.found_in, top), ())}
        known = (re.fullmatch(_DOWNLOADS[owner][1], path[len(top) :]) for owner, top in within)
        if within and not any(known):
            unread[file] = f"is part of a download from {min(within)[0]}, and not known to hold posts."
    return unread


def holds_messages(source: Source) -> bool:
    return bool(_PRIVATE_TABLE.match(source.head) or _PRIVATE_JSON.search(source.head))


def _count_messages(source: Source, sink: Sink) -> None:
    """Only the ids are read, by which an earlier load may have stored these rows as documents."""
    reason = "holds private messages, drafts or the like, which are never loaded."
    if not _PRIVATE_TABLE.match(source.head):
        raise NoPostsError(source.name, reason)
    sink.secret = re.compile("")
    sink.note(f"It {reason}")
    for table in tables.open_tables(source, tables.kind_of(source), {}):
        first = table.columns[0]
        for rows in table.read([first], sink):
            ids = pl.col(first) if first.lower().endswith("id") else pl.lit(None, pl.String)
            sink.add(sink.documents, rows.select(id=ids, row=ROW, audience=pl.lit(DIRECT)))


MESSAGES = Format("messages", None, "plain", _count_messages)
