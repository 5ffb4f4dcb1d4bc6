"""Reddit submissions and comments, from Pushshift-style dumps or from the API's listings."""

import re

from graphevent.readers.formats.shape import Format, Record, Shape, having, part

_PATHS = """
    id: id; author: author; handle: author; uploaded_at: created_utc; url: permalink
    title: title; description: body selftext; picture: preview.images.source.url
    parent: parent_id; root: link_id; quoted: crosspost_parent; reposts: num_crossposts; likes: score
    visibility: subreddit_type; inner: data children replies
"""
_REMOVAL_NOTICE = re.compile(r"(?i)\[ ?(?:deleted|removed)(?: by .*)? ?\]")
_MENTION = re.compile(r"u/(?<!\wu/)(?<![\w/]/u/)([\w-]{3,20})")


def _comment_id(id: str) -> str:
    """Comments and submissions are numbered apart. Since 2007 no comment's number can be a submission's."""
    return id if len(id) > 7 or (len(id) == 7 and id >= "c") else f"t1_{id}"


def _reference(fullname: object) -> str | None:
    if not isinstance(fullname, str):
        return None
    return _comment_id(fullname[3:]) if fullname.startswith("t1_") else fullname.removeprefix("t3_")


def _finish(post: Record, thing: Record) -> None:
    if "title" not in post and "description" not in post:
        return
    if thing.get("body") is not None and "id" in post:
        post["id"] = _comment_id(str(post["id"]))
    if str(thing.get("name")).startswith("t4_") or thing.get("was_comment") is False:
        post["visibility"] = "direct"
    text = str(post.get("description", ""))
    post["description"] = "" if _REMOVAL_NOTICE.fullmatch(text) else text
    root, page, link = _reference(post.get("root")), str(post.get("url", "")), str(thing.get("url"))
    post |= {"root": root, "parent": _reference(post.get("parent")) or root}
    post["quoted"] = _reference(post.get("quoted"))
    post["url"] = f"https://www.reddit.com{page}" if page.startswith("/") else page
    post["links"] = [link * (f"/comments/{post.get('id')}" not in link), post["description"]]
    # On Reddit # starts a heading.
    post |= {"tags": [], "mentions": _MENTION.findall(post["description"])}
    # Nothing is left of a submission that has lost its title too.
    if _REMOVAL_NOTICE.fullmatch(str(post.get("title"))):
        post |= {"description": None, "deleted": post.get("id")}


def _bare(thing: Record) -> Record:
    """The API wraps each thing as {kind, data}, and Pushshift's a page as {data: [...]}."""
    return thing["data"] | {"name": f"{thing.get('kind')}_"} if part(thing, "data") else thing


_THING = Shape(_PATHS, _finish, _bare)
_knows_record = having(
    "kind={Listing,t1,t3,t4} data",
    "created_utc {title,body} {subreddit,selftext,link_id}",
    "data.created_utc data.{title,body} data.{subreddit,selftext,link_id}",
)
FORMATS = (Format("reddit", "reddit", "escaped", _THING.read, knows_record=_knows_record),)
