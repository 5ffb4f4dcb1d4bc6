"""X/Twitter: API v1.1 and v2, the web site's own records, an account archive, and snscrape."""

import html
import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Final

from graphevent.readers.formats.shape import Format, Record, Shape, at, beside, having, objects, part
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source

# An archive's tweets and the web site's are those of v1.1, with some more keys.
_V1_PATHS = """
    id: id_str rest_id id; uploaded_at: created_at; reposts: retweet_count; likes: favorite_count
    author: user.id_str user_id_str user.{rest_id,id,screen_name}
    handle: user.{,core.,legacy.}screen_name; display_name: user.{,core.,legacy.}name
    private: user.{,privacy.,legacy.}protected {trusted_friends_info_result,exclusivityInfo}.__typename
    description: note.text extended_tweet.full_text full_text text
    more_text: {extended_tweet.,}entities.urls.unwound.{title,description}
        {extended_tweet.,}extended_entities.media.ext_alt_text
    tags: {note.entity_set,extended_tweet.entities,entities}.hashtags.text
    links: {note.entity_set,extended_tweet.entities,entities}.urls.expanded_url
    mentions: {note.entity_set,extended_tweet.entities,entities}.user_mentions.screen_name
    picture: {extended_tweet.,}{extended_entities,entities}.media.media_url_https
    lon_lat: coordinates.coordinates; box: place.bounding_box.coordinates; place_type: place.place_type
    parent: in_reply_to_status_id{_str,}; root: conversation_id_str
    quoted: quoted_status_id_str quoted_status.id_str quoted_status_id
    repost_of: retweeted_status{.id_str,.id,_id_str} retweeted_status_result.result.{,tweet.}rest_id
    versions: {edit_history,edit_control.edit_control_initial}.edit_tweet_ids
        edit_info.edit.editControlInitial.editTweetIds
    deleted_author: user_delete.id; private_author: user_{protect,suspend}.id
    deleted: delete.status.{id_str,id}; inner: statuses {retweeted,quoted}_status{,_result.result}
"""
# Without the references, only the conversation shows that a tweet is a reply.
_V2_PATHS = """
    id: id; uploaded_at: created_at; parent: conversation_id; root: conversation_id
    author: author_id author.id; handle: {author.,}username; display_name: author.name
    description: {note_post.,note_tweet.,}text; private: author.protected
    more_text: article.title entities.urls.{title,description} attachments.media.alt_text
    tags: {note_post.,note_tweet.,}entities.hashtags.tag
    links: {note_post.,note_tweet.,}entities.urls.expanded_url
    mentions: {note_post.,note_tweet.,}entities.mentions.username
    picture: attachments.media.{url,preview_image_url}; place_type: geo.place_type
    lon_lat: geo.coordinates.coordinates; box: geo.geo.bbox; place_id: geo.place_id
    reposts: public_metrics.{repost,retweet}_count; likes: public_metrics.like_count
    versions: edit_history_{post,tweet}_ids; deleted: delete.{tweet,post}.id
    deleted_author: user_delete.user.id; private_author: user_{protect,suspend}.user.id
    inner: data {includes.,}{posts,tweets} referenced_{posts,tweets}
"""
_SNSCRAPE_PATHS = """
    id: id_str id; uploaded_at: date; url: url; reposts: retweetCount; likes: likeCount
    author: user.{id_str,id,username}; handle: user.username; display_name: user.displayname
    description: rawContent content; more_text: card.{title,description} media.altText
    tags: hashtags; links: links.url outlinks; mentions: mentionedUsers.username; private: user.protected
    picture: media.{fullUrl,thumbnailUrl,photos.url,videos.thumbnailUrl}
    latitude: coordinates.latitude; longitude: coordinates.longitude; outlined: place.type
    parent: inReplyToTweetId conversationId; root: conversationId; versions: editState.editTweetIds
    quoted: quotedTweet.id; repost_of: retweetedTweet.id; inner: retweetedTweet quotedTweet
"""
_STATUS = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/.*status/([0-9]+)(/photo|/video)?")
_ARCHIVE_PART = re.compile(rb"\s*window\.YTD\.(\w+)\.")


def _finish(post: Record, tweet: Record) -> None:
    post.setdefault("url", f"https://x.com/{post.get('handle') or 'i'}/status/{post.get('id')}")
    # snscrape gives a corner of a tagged place's outline as the coordinates.
    if post.get("place_type") == "country" or post.get("outlined") in ("country", "admin"):
        post["box"] = post["latitude"] = None
    if "links" in post or tweet.keys() & {"entities", "links", "outlinks"}:
        # A tweet links to its own pictures and full text, and to the tweet that it quotes.
        own = str(post.get("id")), str(post.get("quoted"))
        links = ((link, _STATUS.match(str(link))) for link in post.get("links", ()))
        post["links"] = [link for link, status in links if not (status and (status[2] or status[1] in own))]


def _as_v1(record: Record) -> Record:
    tweet = part(record, "tweet") or record
    if "legacy" not in tweet:
        return tweet
    user, note = at(tweet, "core.user_results.result"), at(tweet, "note_tweet.note_tweet_results.result")
    return {"user": user, "note": note} | tweet | part(tweet, "legacy")


def _finish_v1(post: Record, tweet: Record) -> None:
    for entry in objects(tweet, "card.legacy.binding_values") if "card" in tweet else ():
        if entry.get("key") in ("title", "description"):
            post.setdefault("more_text", []).append(at(entry, "value.string_value") or "")
    if "id" in post and "uploaded_at" in post:
        post.setdefault("description", "")
    if "direct_message" in tweet:
        post |= {"description": "", "visibility": "direct"}
    if post.get("is_deleted"):
        post |= {"deleted": post.get("id"), "description": None}
    elif post.get("notes") and "description" in post:
        post["description"] = _long_text(post)
    _finish(post, tweet)


def _included(includes: Record) -> dict[str, Record]:
    listed = (one for kind in ("users", "places", "media") for one in objects(includes, kind))
    return {str(one.get("media_key") or one.get("id")): one for one in listed}


def _finish_v2(post: Record, tweet: Record) -> None:
    if "includes" in tweet or "users" in tweet:
        post["shared"] = {"included": _included(part(tweet, "includes") or tweet)}
    if included := post.get("included"):
        # What the page lists apart goes where twarc's flattened lines have it.
        keys = at(tweet, "attachments.media_keys")
        media = [included.get(str(key)) for key in keys] if isinstance(keys, list) else None
        author, place = included.get(str(post.get("author"))), included.get(str(post.get("place_id")))
        more = _V2.fields({"author": author, "geo": place, "attachments": {"media": media}})
        post |= more | {"more_text": post.get("more_text", []) + more.get("more_text", [])}
    fields = {"retweeted": "repost_of", "replied_to": "parent", "quoted": "quoted"}
    for reference in post.get("inner", ()):
        post[fields.get(str(reference.get("type")), "other")] = reference.get("id")
    # A batch compliance job lists ids, with what to do about each.
    if tweet.get("action") == "delete" and tweet.get("reason") != "scrub_geo":
        post["deleted"] = post.get("id")
    _finish(post, tweet)


_V1, _V2 = Shape(_V1_PATHS, _finish_v1, _as_v1), Shape(_V2_PATHS, _finish_v2)
_knows_v1 = having(
    "{text,full_text} {user.screen_name,id_str user.{id_str,id}}",
    "{search_metadata,statuses.user.screen_name statuses.{text,full_text},delete.status,limit.track}",
    "{scrub_geo,disconnect,warning.code,status_withheld,user_{withheld,delete,protect}} !id !text",
)
_is_v2 = having(
    "text {edit_history_{tweet,post}_ids,referenced_{tweets,posts},public_metrics,reply_settings,__twarc}",
    "{text author_id conversation_id,data.{delete,user_delete,user_protect,user_suspend}.event_at}",
    "{data.id data.text {includes,matching_rules,__twarc,data.author_id},id action reason created_at}",
    "{meta.result_count,users.username users.public_metrics} !data",
)


def _knows_v2(record: Record) -> bool:
    first = objects(record, "data")[:1]
    return _is_v2(record) or any(one.keys() == {"id", "text"} or _is_v2(one) for one in first)


def _read_v2(source: Source, sink: Sink) -> None:
    """academictwitteR keeps a page's data and its includes in two files."""
    page = re.search(r"data_([0-9]+\.json)$", source.name)
    includes = next(beside(source, f"users_{page[1]}"), {}) if page else {}
    _V2.read(source, sink, included=_included(includes))


def _is_archive(source: Source) -> bool:
    return bool(_ARCHIVE_PART.match(source.head))


def _read_archive(source: Source, sink: Sink) -> None:
    name = found[1].decode() if (found := _ARCHIVE_PART.match(source.head)) else "tweets"
    if not re.fullmatch(r"(deleted_|community_|twitter_circle_)?tweets?", name):
        raise NoPostsError(source.name, "is a part of an X archive that is not read. Load its tweets.js.")
    account = Shape("author: accountId; handle: username; display_name: accountDisplayName")
    if not (shared := account.fields(part(next(beside(source, "account.js"), {}), "account"))):
        sink.note("There is no account.js beside the tweets, so they have no author.")
    changes = [part(one, "protectedHistory") for one in beside(source, "protected-history.js")]
    latest = max(changes, key=lambda change: str(change.get("protectedAt")), default={})
    shared["visibility"] = "private" if "circle" in name or latest.get("action") == "Protect" else None
    notes: dict[str, list[tuple[object, str]]] = defaultdict(list)
    for note in (part(one, "noteTweet") for one in beside(source, "note-tweet.js")):
        # Unlike tweets, notes are not escaped.
        if text := html.escape(str(at(note, "core.text") or at(note, "noteTweetResults.text") or ""), False):
            notes[str(note.get("tweetId") or _start_of(text))].append((note.get("createdAt"), text))
    _V1.read(source, sink, notes=notes, is_deleted="deleted" in name, **shared)


def _start_of(text: object) -> str:
    """The first letters that a tweet and its note share. Mentions and links differ between the two."""
    return re.sub(r"https?://\S+|@\w+|\s", "", str(text)[:1000])[:20]


def _long_text(post: Record) -> object:
    """Most notes do not name their tweet. They share their first words and, to a second or so, their time."""
    for _, text in post["notes"].get(str(post.get("id")), ()):
        return text
    with suppress(ValueError, TypeError):
        sent = parsedate_to_datetime(str(post.get("uploaded_at")))
        notes = post["notes"].get(_start_of(post["description"]), ())
        gap, text = min((abs(datetime.fromisoformat(time) - sent), text) for time, text in notes)
        return text if gap.total_seconds() <= 5 else post["description"]
    return post["description"]


_X: Final = "twitter", "escaped"
_is_snscrape = having("date user.username conversationId retweetCount")
FORMATS = (
    Format("twitter-archive", *_X, _read_archive, _is_archive, having("tweet.full_text")),
    Format("twitter-web", *_X, _V1.read, knows_record=having("{,tweet.}legacy.full_text")),
    Format("twitter-v1", *_X, _V1.read, knows_record=_knows_v1),
    Format("twitter-v2", *_X, _read_v2, knows_record=_knows_v2),
    Format("snscrape", *_X, Shape(_SNSCRAPE_PATHS, _finish).read, knows_record=_is_snscrape),
)
