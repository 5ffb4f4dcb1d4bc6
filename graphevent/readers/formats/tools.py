"""Tools whose export is a table: how each is known, and which of its columns hold which fields."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from polars import Expr, coalesce, col, when

from graphevent.readers.columns import simplified


class Tool(NamedTuple):
    name: str
    # None where the platform is that of each post's address.
    platform: str | None
    # Columns that give it away. Of a|b, either will do.
    signs: str
    # See columns.described. A row's first filled column counts. Other fields go by their usual names.
    columns: str = ""
    # What is peculiar to it, as new values for fields.
    then: Mapping[str, Expr] = {}


def _without(pattern: str, *fields: str) -> dict[str, Expr]:
    return {field: col(field).str.replace(pattern, "").replace("", None) for field in fields}


def _where(field: str, pattern: str, then: str) -> Expr:
    return when(col(field).str.contains(pattern)).then(then)


_4CAT = """author: author_id author_user_id account_id author; handle: author account_username; root:
    thread_id; display_name: author_fullname author_full author_display_name author_nickname
    account_display_name author_name; url: tiktok_url comment_url post_url url link; links: urls links
    link_url link_urls; tags: hashtags tags; description: body; more_text: link_title link_description
    link_titles; likes: likes like_count num_likes digg_count favourites_count reactions upvotes;"""
_NAMELESS = _without("^(?:REDACTED|Anonymous)$", "author", "handle", "display_name")
_META = """id: id; author: post_owner.id owner.id; handle: post_owner.username owner.username; url: mcl_url;
    display_name: post_owner.name owner.name; parent: parent_id; root: post_id; share_of: shared_post_id;
    tags:; links: link_attachment.link; more_text: link_attachment.name link_attachment.description
    text_in_image; likes: statistics.like_count statistics.reaction_count; reposts: statistics.share_count"""
_YOUTUBE = """id: videoId; author: channelId; display_name: channelTitle; title: videoTitle title;
    description: videoDescription description; picture: thumbnail_maxres"""
_WATCH = {"url": "https://www.youtube.com/watch?v=" + col("id")}
# Before version 0.5 of twarc-csv, the references were one column of JSON.
_TWARC = {
    field: coalesce(field, col("references").str.extract(rf'"type": ?"{kind}", ?"id": ?"([0-9]+)"'))
    for field, kind in (("parent", "replied_to"), ("repost_of", "retweeted"), ("quoted", "quoted"))
}

# The first that fits is taken.
TOOLS = [
    Tool("reddit-table", "reddit", "subreddit|link_id subreddit|parent_id",
         """description: selftext body text; root: link_id thread_id link; url: permalink; links: url;
         handle: author; likes: score""",
         {**_without("^t[13]_", "id", "parent"), **_without(r"^\[(?:deleted|removed)\]$", "description"),
          "root": col("root").str.extract(r"(?:/comments/|^(?:t3_)?)(\w+)(?:/|$)"),
          "url": coalesce("url", "links").str.replace("^/", "https://www.reddit.com/"),
          **_without(r".*reddit\.com/r/.*", "links")}),
    Tool("4cat", "telegram", "thread_id body chat reply_to",
         f"{_4CAT} handle: author_username; root:; parent: reply_to; chat: thread_id; links: link_attached",
         {"parent": col("chat") + "-" + col("parent")}),
    Tool("4cat", "tumblr", "thread_id body reblog_key", f"{_4CAT} root:; share_of: parent_post_url",
         {"share_of": col("share_of").str.extract(r"/([0-9]{6,})")}),
    Tool("4cat", "douyin", "thread_id body digg_count", f"{_4CAT} root:"),
    Tool("4cat", "4chan", "thread_id body board", _4CAT, _NAMELESS),
    Tool("4cat", "tiktok", "thread_id body is_comment_on_comment",
         f"{_4CAT} parent: thread_id; root: post_id"),
    Tool("4cat", "vk", "thread_id body author_screen_name in_reply_to_comment_id",
         f"{_4CAT} handle: author_screen_name; parent: in_reply_to_comment_id"),
    Tool("4cat", None, "body timestamp unix_timestamp|collected_from_url|replied_to_post", _4CAT, _NAMELESS),
    Tool("twarc-csv", "twitter",
         "id text referenced_tweets.replied_to.id|referenced_tweets.retweeted.id|__twarc.version",
         "references: referenced_tweets; box: geo.geo.bbox; picture: attachments.media",
         {**_TWARC, "description": col("description").str.replace_all(r"\n", "\n", literal=True),
          "url": "https://x.com/" + col("handle").fill_null("i") + "/status/" + col("id")}),
    Tool("twitter-csv-archive", "twitter", "tweet_id retweeted_status_user_id expanded_urls"),
    Tool("rtweet", "twitter", "status_id screen_name reply_to_status_id", """id: status_id; url: status_url;
         display_name: name; links: urls_expanded_url; lon_lat: coords_coords; lat_lon: geo_coords; box:
         bbox_coords""",
         {**_without("^x", "id", "author", "parent", "repost_of", "quoted"),
          # A box is four longitudes, then four latitudes.
          "box": col("box").str.extract_all(r"-?[0-9.]+").list.gather([0, 4, 2, 6], null_on_oob=True)}),
    Tool("twint", "twitter", "conversation_id tweet username timezone", """display_name: name; parent:;
         point:; repost_of: retweet_id; quoted: quote_url; lat_lon: place; likes: likes_count nlikes"""),
    Tool("snscrape", "twitter", "conversationId renderedContent|rawContent|outlinks",
         "description: rawContent content renderedContent; picture: media"),
    Tool("nodexl", "twitter", "vertex_1 vertex_2 tweet imported_id", """id: imported_id; author: vertex_1;
         handle: vertex_1; uploaded_at: tweet_date relationship_date; tags: hashtags_in_tweet; links:
         urls_in_tweet; url: twitter_page_for_tweet; picture: media_in_tweet; repost_of: retweet_id; box:
         place_bounding_box""",
         {"is_no_post": coalesce("description", "id").is_null(), **_without("#!/", "url"),
          "is_repost": col("description").str.starts_with("RT @")}),
    Tool("brandwatch", None, "url thread_entry_type|page_type full_text|snippet", """id: url resource_id;
         author: twitter_author_id x_author_id facebook_author_id author; handle: author; uploaded_at: date;
         description: full_text snippet; parent: twitter_reply_to x_reply_to; root: thread_url;
         repost_of: twitter_retweet_of x_repost_of; mentions: mentioned_authors; entry: thread_entry_type;
         reposts: twitter_retweets x_reposts facebook_shares; likes: twitter_likes x_likes facebook_likes
         instagram_likes""",
         {"title": when(col("description").str.head(30).ne_missing(col("title").str.head(30))).then("title"),
          "root": _where("entry", "(?i)reply|comment", "root"),
          "display_name": col("display_name").str.replace(r"^\w+ \((.*)\)$", "$1")}),
    Tool("talkwalker", None, "url published extra_author_attributes.name|extra_author_attributes.short_name",
         """id: url; author: extra_author_attributes.id extra_author_attributes.name; links: entity_urls;
         handle: extra_author_attributes.short_name; display_name: extra_author_attributes.name; picture:
         images.url; description: content content_snippet; parent: parent_url; marks: tags_internal;
         reposts: article_extended_attributes.twitter_retweets article_extended_attributes.facebook_shares;
         likes: article_extended_attributes.twitter_likes article_extended_attributes.facebook_likes
         article_extended_attributes.instagram_likes article_extended_attributes.youtube_likes""",
         {**_without("^(?:tw|fb|ig|yt):", "author"), "repost_of": _where("marks", "isRepost", "parent"),
          "parent": _where("marks", "isComment", "parent")}),
    Tool("crowdtangle", None, "url post_created|created facebook_id|total_interactions|followers_at_posting",
         """id: url; author: facebook_id user_name account; display_name: page_name group_name account name;
         description: message; more_text: link_text description image_text; links: final_link link; picture:
         photo; uploaded_at: post_created created"""),
    Tool("crowdtangle", None, "postUrl platformId account.name|account.id", """id: postUrl; url: postUrl;
         author: account.platformId account.handle; handle: account.handle; display_name: account.name;
         title:; description: message description; more_text: title imageText; links: link;
         likes: statistics.actual.likeCount; reposts: statistics.actual.shareCount"""),
    Tool("meltwater", None, "hit_sentence opening_text", """description: hit_sentence opening_text;
         tags: hashtags""", {"is_repost": col("description").str.starts_with("RT @")}),
    Tool("apify", "tiktok", "webVideoUrl authorMeta.name", """url: webVideoUrl; uploaded_at: createTimeISO;
         author: authorMeta.name; handle: authorMeta.name; display_name: authorMeta.nickName"""),
    Tool("meta-content-library", "facebook", "creation_time surface.id|shared_post_id|statistics.share_count",
         _META),
    Tool("meta-content-library", "instagram", "creation_time text post_owner.id|owner.id|mcl_url", _META),
    Tool("tiktok-research", "tiktok", "create_time video_description", """id: id video_id; url: video_url;
         description: video_description; tags: hashtag_names hashtags; handle: username author_name"""),
    Tool("tiktok-research", "tiktok", "create_time video_id parent_comment_id",
         "parent: parent_comment_id; root: video_id"),
    Tool("youtube-data-tools", "youtube", "videoId videoTitle publishedAt", _YOUTUBE, _WATCH),
    Tool("youtube-data-tools", "youtube", "isReplyTo authorName publishedAt", """author: authorChannelId
         authorName; display_name: authorName; parent: isReplyTo""",
         {"handle": col("display_name").str.extract("^@(.+)")}),
    Tool("minet", "twitter", "to_tweetid timestamp_utc user_screen_name",
         """display_name: user_name; mentions: mentioned_names; more_text: media_alt_texts; box:
         place_coordinates"""),
    Tool("minet", "bluesky", "uri user_did to_post_uri", """id: uri; author: user_did; parent: to_post_uri;
         root: to_root_post_uri; quoted: quoted_uri; mentions: mentioned_user_handles;
         more_text: card_title card_description media_alt_texts"""),
    Tool("minet", "youtube", "video_id comment_id author_channel_id",
         """id: comment_id; author: author_channel_id; display_name: author_name; parent: parent_comment_id;
         root: video_id"""),
    Tool("minet", "youtube", "video_id channel_id channel_title published_at", _YOUTUBE, _WATCH),
    Tool("minet", "instagram", "shortcode caption taken_at_timestamp",
         "id: shortcode; uploaded_at: taken_at_timestamp; picture: main_thumbnail_url display_url"),
    Tool("minet", "tiktok", "author_unique_id author_nickname digg_count",
         "author: author_unique_id; handle: author_unique_id; picture: video_cover"),
    Tool("minet", "telegram", "link_to_message could_be_displayed",
         "id: link_to_message; url: link_to_message; display_name: user; more_text: link_title"),
]  # fmt: skip


def recognise(columns: Sequence[str]) -> Tool | None:
    names = set(map(simplified, columns))
    fits = (all(names & set(map(simplified, one.split("|"))) for one in tool.signs.split()) for tool in TOOLS)
    return next((tool for tool, fit in zip(TOOLS, fits, strict=True) if fit), None)
