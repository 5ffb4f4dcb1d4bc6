"""TikTok: videos and comments, from the Research API or as the web site sends them."""

import re

from graphevent.readers.formats.shape import Format, Record, Shape, having

# The Research API knows an account only by its user name, so that is the author for every tool.
_PATHS = """
    id: cid id; uploaded_at: createTime create_time; picture: video.cover
    author: author.uniqueId user.unique_id username author user.uid; display_name: {author.,user.,}nickname
    private: secret forFriend privateItem author.{privateAccount,secret}
    description: desc video_description text; tags: textExtra.hashtagName hashtag_names
    mentions: textExtra.userUniqueId video_mention_list; quoted: duetInfo.duetFromId
    parent: reply_id parent_comment_id; root: aweme_id video_id
    reposts: stats.shareCount share_count; likes: stats.diggCount digg_count like_count
    inner: data videos comments itemList reply_comment
"""


def _finish(post: Record, record: Record) -> None:
    post["handle"] = post.get("author")
    if post.get("parent") in (0, "0", None):
        post["parent"] = post.get("root")
    if "root" not in post:
        post["url"] = f"https://www.tiktok.com/@{post['handle'] or ''}/video/{post.get('id')}"
    if "uploaded_at" not in post and re.fullmatch("[0-9]{19}", str(post.get("id"))):
        post["uploaded_at"] = int(post["id"]) >> 32


_VIDEO = Shape(_PATHS, _finish, needs="id")
_knows_record = having(
    "{id {desc createTime,video_description,create_time region_code},cid aweme_id text}",
    "id video_id parent_comment_id create_time text like_count",
    "{data.{videos.create_time,comments.video_id,search_id},itemList.createTime,comments.aweme_id}",
)
FORMATS = (Format("tiktok", "tiktok", "plain", _VIDEO.read, knows_record=_knows_record),)
