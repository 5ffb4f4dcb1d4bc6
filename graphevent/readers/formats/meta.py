"""Instagram and Threads as their web sites send them, and Instagram's and Facebook's account downloads."""

import re
from contextlib import suppress
from hashlib import blake2b

from graphevent.readers.formats.shape import Format, Record, Shape, at, beside, having, part
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source

_MEDIA_PATHS = """
    id: code shortcode; number: pk id; uploaded_at: taken_at{,_timestamp}; inner: node items
    author: {user,owner}.{pk,id} user.username; handle: {user,owner}.username
    private: {user,owner}.is_private user.text_post_app_is_private; visibility: audience
    description: caption.text edge_media_to_caption.edges.node.text caption
    more_text: accessibility_caption text_post_app_info.link_preview_attachment.title
    picture: {,carousel_media.}image_versions2.candidates.url display_{url,uri}
    latitude: {location.,}lat; longitude: {location.,}lng; reposts: text_post_app_info.repost_count
    likes: like_count edge_{media_preview_like,liked_by}.count; display_name: {user,owner}.full_name
"""
_INSTAGRAM_PATHS = """
    file: media.uri uri path; description: string_map_data.Comment.value title media.title caption
    uploaded_at: {,media.}creation_timestamp string_map_data.Time.timestamp taken_at
    latitude: {media.,}media_metadata.{photo,video}_metadata.exif_data.latitude
    longitude: {media.,}media_metadata.{photo,video}_metadata.exif_data.longitude
    inner: ig_{reels_media,igtv_media,stories,archived_post_media} comments_{media,reels}_comments
        photos videos
"""
_FACEBOOK_PATHS = """
    file: attachments.data.media.uri; uploaded_at: timestamp; private: data.comment.group
    description: data.{post,comment.comment}; links: attachments.data.external_context.url
    more_text: attachments.data.{media.description,external_context.name,event.name}
    taken_at: attachments.data.media.media_metadata.photo_metadata.exif_data.taken_timestamp
    latitude: attachments.data.{place.coordinate,media.media_metadata.photo_metadata{,.exif_data}}.latitude
    longitude: attachments.data.{place.coordinate,media.media_metadata.photo_metadata{,.exif_data}}.longitude
    inner: status_updates comments {comments,group_posts,group_comments}_v2
"""
_OWNER = ("author", "handle", "display_name")
_INSTAGRAM_EPOCH_MS = 1314220021721
# Alt text that Instagram wrote, which would make unrelated posts look alike.
_STOCK_ALT_TEXT = re.compile(r"(?:Photo|Video)(?: shared)? by |May be |No photo description")


def _finish_media(post: Record, media: Record) -> None:
    post["url"] = f"https://www.instagram.com/p/{post.get('id')}/"
    if "text_post_app_info" in media:
        post["platform"] = "threads"
        post["url"] = f"https://www.threads.com/@{post.get('handle')}/post/{post.get('id')}"
    post["more_text"] = [text for text in post.get("more_text", ()) if not _STOCK_ALT_TEXT.match(str(text))]
    # A profile's grid sends posts without their time, which their number holds to a minute or so.
    if "uploaded_at" not in post and (number := re.search(r"[0-9]{17,19}", str(post.get("number")))):
        post["uploaded_at"] = (int(number[0]) >> 23) + _INSTAGRAM_EPOCH_MS


def _mended(text: object) -> object:
    """The downloads write each byte of UTF-8 as a letter of its own."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode() if isinstance(text, str) else text
    return text


def _finish_entry(post: Record, entry: Record) -> None:
    # Stories may be for close friends, and groups may be closed. A download does not say which were.
    if entry.keys() & {"ig_stories", "ig_archived_post_media", "group_posts_v2", "group_comments_v2"}:
        post["shared"] = {field: post.get(field) for field in _OWNER} | {"private": [True]}
    for field in ("description", *_OWNER):
        post[field] = _mended(post.get(field))
    post["more_text"] = [_mended(text) for text in post.get("more_text", ())]
    post["links"] = [*post.get("links", ()), post["description"] or ""]
    # There are no ids. The time and the first picture's name are the same in each download.
    own = str(post.get("file", "")).rpartition("/")[2] or f"{post['links']!a} {post.get('latitude')}"
    post["id"] = f"{post.get('uploaded_at')}-{blake2b(own.encode(), digest_size=6).hexdigest()}"


_MEDIA = Shape(_MEDIA_PATHS, _finish_media, needs="id")
_INSTAGRAM = Shape(_INSTAGRAM_PATHS, _finish_entry, needs="uploaded_at")
_FACEBOOK = Shape(_FACEBOOK_PATHS, _finish_entry, needs="uploaded_at")
_is_media = having(
    "code {taken_at,pk,__typename} user.username",
    "{shortcode taken_at_timestamp,node.shortcode node.taken_at_timestamp,items.code items.taken_at}",
)
_is_instagram = having(
    "{media.uri media.creation_timestamp,string_map_data.Comment,photos.path photos.taken_at}",
    "{ig_{reels_media,igtv_media,stories,archived_post_media},comments_{media,reels}_comments}",
)
_is_facebook = having(
    "timestamp {data.{post,update_timestamp,comment.comment},attachments.data}",
    "{status_updates.timestamp,comments.data.comment,{comments,group_posts,group_comments}_v2}",
)


def _read_instagram(source: Source, sink: Sink) -> None:
    profile = part(next(beside(source, "personal_information.json"), {}), "profile_user.string_map_data")
    handle, is_private = at(profile, "Username.value"), at(profile, "Private Account.value") == "True"
    owner = {"author": handle, "handle": handle, "display_name": at(profile, "Name.value")}
    _INSTAGRAM.read(source, sink, private=[is_private], **owner)


def _read_facebook(source: Source, sink: Sink) -> None:
    found = next(beside(source, "profile_information.json"), {})
    profile = part(found, "profile_v2") or part(found, "profile")
    handle, name = profile.get("username"), at(profile, "name.full_name")
    _FACEBOOK.read(source, sink, author=handle or name, handle=handle, display_name=name)


FORMATS = (
    Format("instagram", "instagram", "plain", _MEDIA.read, knows_record=_is_media),
    Format("instagram-download", "instagram", "plain", _read_instagram, knows_record=_is_instagram),
    Format("facebook-download", "facebook", "plain", _read_facebook, knows_record=_is_facebook),
)
