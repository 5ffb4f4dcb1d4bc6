"""One post with everything on it, as each platform writes it, gives the same details."""

import json
import random
import re

import pytest

from benchmarks.exports import WRITERS, lines, posts

NOW, V1_NOW, SECONDS = "2024-03-15T10:00:00.000Z", "Fri Mar 15 10:00:00 +0000 2024", 1710496800
LINK, PICTURE = "https://news.example/a?b=1&c=2", "https://img.example/1.jpg"
RIGHT = {
    **{"handle": "ann", "display_name": "Ann Lee", "links": [LINK], "mentions": ["bob"], "quoted": "5"},
    **{"picture": PICTURE, "reposts": 3, "likes": 4, "latitude": 45.25, "longitude": 4.5},
    "description": "Hi @bob\nA <card>\nAlt text",
}
BOX = [[[4.25, 45], [4.75, 45], [4.75, 45.5], [4.25, 45.5]]]
OWN_LINKS = [{"expanded_url": f"https://twitter.com/x/status/{end}"} for end in ("5", "9/photo/1")]
V1 = {
    **{"id_str": "9", "created_at": V1_NOW, "full_text": "Hi @bob", "quoted_status_id_str": "5"},
    **{"retweet_count": 3, "favorite_count": "4", "place": {"bounding_box": {"coordinates": BOX}}},
    "entities": {
        "urls": [{"expanded_url": LINK, "unwound": {"title": "A <card>"}}, *OWN_LINKS],
        "user_mentions": [{"screen_name": "bob"}],
    },
    "extended_entities": {"media": [{"media_url_https": PICTURE, "ext_alt_text": "Alt text"}]},
}
V1_USER = {"id_str": "1", "screen_name": "ann", "name": "Ann Lee"}
V2 = {
    **{"id": "9", "created_at": NOW, "text": "Hi @bob", "author_id": "1", "geo": {"place_id": "p"}},
    **{"referenced_posts": [{"type": "quoted", "id": "5"}], "attachments": {"media_keys": ["m"]}},
    "public_metrics": {"repost_count": 3, "like_count": 4},
    "entities": {"urls": [{"expanded_url": LINK, "title": "A <card>"}], "mentions": [{"username": "bob"}]},
}
INCLUDES = {
    "users": [{"id": "1", "username": "ann", "name": "Ann Lee"}],
    "media": [{"media_key": "m", "url": PICTURE, "alt_text": "Alt text"}],
    "places": [{"id": "p", "place_type": "city", "geo": {"bbox": [4.25, 45, 4.75, 45.5]}}],
}
MENTION = '<a href="https://b.example/@bob" class="u-url mention">@bob</a>'
HTML = f'<p>Hi {MENTION}<a href="{LINK.replace("&", "&amp;")}"></a></p>'
ON_MASTODON = {"handle": "ann@a.example", "mentions": ["bob@b.example"], "latitude": None, "longitude": None}
NOWHERE = {"latitude": None, "longitude": None}
SHORT = {"description": "Hi @bob", "links": None, "quoted": None}
# Format -> the record, and where its details differ from RIGHT because the platform has no such thing.
CASES = {
    "twitter-v1": ({**V1, "user": V1_USER}, {}),
    "twitter-web": (
        {"tweet": {"rest_id": "9", "legacy": V1, "core": {"user_results": {"result": {"core": V1_USER}}}}},
        {},
    ),
    "twitter-v2": ({"data": [V2], "includes": INCLUDES}, {}),
    "snscrape": (
        {
            **{"id": 9, "conversationId": 9, "date": NOW, "rawContent": "Hi @bob", "links": [{"url": LINK}]},
            **{"retweetCount": 3, "likeCount": 4, "quotedTweet": {"id": 5}, "card": {"title": "A <card>"}},
            "user": {"id": 1, "username": "ann", "displayname": "Ann Lee"},
            "media": [{"fullUrl": PICTURE, "altText": "Alt text"}],
            "coordinates": {"latitude": 45.25, "longitude": 4.5},
        },
        {},
    ),
    "mastodon": (
        {
            **{"id": "9", "created_at": NOW, "content": HTML, "reblogs_count": 3, "favourites_count": 4},
            **{"card": {"url": LINK, "title": "A <card>"}, "quote": {"quoted_status_id": "5"}},
            "account": {"url": "https://a.example/@ann", "display_name": "Ann Lee"},
            "mentions": [{"acct": "bob", "url": "https://b.example/@bob"}],
            "media_attachments": [{"url": PICTURE, "description": "Alt text"}],
        },
        ON_MASTODON,
    ),
    "mastodon-outbox": (
        {
            **{"type": "Create", "actor": "https://a.example/users/ann", "published": NOW},
            "object": {
                **{
                    "id": "9",
                    "content": HTML,
                    "quote": "5",
                    "attachment": [{"url": PICTURE, "name": "Alt text"}],
                },
                **{"shares": {"totalItems": 3}, "likes": {"totalItems": 4}},
                "tag": [{"type": "Mention", "href": "https://b.example/users/bob", "name": "@bob"}],
            },
        },
        {**ON_MASTODON, "display_name": None, "description": "Hi @bob\nAlt text"},
    ),
    "bluesky": (
        {
            **{"uri": "at://d/app.bsky.feed.post/9", "repostCount": 3, "likeCount": 4},
            "author": {"did": "d", "handle": "ann", "displayName": "Ann Lee"},
            "embed": {"media": {"images": [{"fullsize": PICTURE}]}},
            "record": {
                **{"text": "Hi @bob", "createdAt": NOW},
                "embed": {
                    "record": {"record": {"uri": "5"}},
                    "media": {
                        "external": {"uri": LINK, "title": "A <card>"},
                        "images": [{"alt": "Alt text"}],
                    },
                },
            },
        },
        NOWHERE,
    ),
    "reddit": (
        {
            **{"id": "9", "author": "ann", "created_utc": SECONDS, "title": "T", "selftext": "Hi u/bob"},
            **{"url": LINK, "score": 4, "num_crossposts": 3, "crosspost_parent": "t3_5"},
            "preview": {"images": [{"source": {"url": PICTURE}}]},
        },
        {**NOWHERE, "display_name": None, "description": "Hi u/bob"},
    ),
    "tiktok": (
        {
            **{"id": "9", "desc": "Hi @bob", "createTime": SECONDS, "video": {"cover": PICTURE}},
            **{"stats": {"shareCount": 3, "diggCount": 4}, "duetInfo": {"duetFromId": "0"}},
            "author": {"uniqueId": "ann", "nickname": "Ann Lee"},
        },
        NOWHERE | SHORT,
    ),
    "instagram": (
        {
            **{"code": "C9", "taken_at": SECONDS, "caption": {"text": "Hi @bob"}, "like_count": 4},
            **{
                "location": {"lat": 45.25, "lng": 4.5},
                "accessibility_caption": "Photo by Ann Lee on March 15",
            },
            "user": {"pk": "1", "username": "ann", "full_name": "Ann Lee"},
            "carousel_media": [{"image_versions2": {"candidates": [{"url": PICTURE}, {"url": LINK}]}}],
        },
        SHORT | {"reposts": None},
    ),
    "telegram": (
        {
            **{"id": 9, "type": "message", "date": "2024-03-15T13:00:00", "date_unixtime": str(SECONDS)},
            **{"from": "Ann Lee", "from_id": "user1", "reactions": [{"count": 1}, {"count": 3}]},
            "text": [{"type": "text_link", "text": "Hi ", "href": LINK}, {"type": "mention", "text": "@bob"}],
            "location_information": {"latitude": 45.25, "longitude": 4.5},
        },
        {"description": "Hi @bob", "handle": None, "quoted": None, "picture": None, "reposts": None},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_details(load, name):
    record, differences = CASES[name]
    loaded = load(lines([record]))
    assert (loaded.reports[0].format, loaded.column("uploaded_at")) == (name, ["2024-03-15 10:00:00"])
    assert loaded.documents.select(*RIGHT).to_dicts() == [RIGHT | differences]


def test_the_web_sites_own_name_for_an_account_is_not_the_author(load):
    user = {"id": "VXNlcjox", "rest_id": "1", "core": {"screen_name": "ann"}}
    assert load(lines([{"legacy": V1, "core": {"user_results": {"result": user}}}])).column("author") == ["1"]


def spoiled(value, draw):
    """The value with one of its parts replaced by something of another type."""
    if value and isinstance(value, dict | list) and draw.random() < 0.85:
        copy = value.copy()
        key = draw.choice(list(value) if isinstance(value, dict) else range(len(value)))
        copy[key] = spoiled(value[key], draw)
        return copy
    return draw.choice(
        [None, True, -1, 1.5, 10**30, "", "x", "\ud800", [], [None], [[1]], [{}], {}, {"a": {}}]
    )


@pytest.mark.parametrize("name", CASES)
def test_a_detail_of_the_wrong_type_breaks_nothing(load, name):
    draw, record = random.Random(0), json.dumps(CASES[name][0])
    records = [json.loads(re.sub(r'(?<=[ "/C])9(?=[",])', str(number), record)) for number in range(100, 500)]
    whole = load(lines(records[:200])).documents
    loaded = load(lines([*records[:200], *(spoiled(one, draw) for one in records[200:])]))
    assert whole.height == 200
    assert loaded.documents.join(whole, on="id", how="semi").equals(whole)


def test_details_that_a_file_lacks_come_from_the_text(load):
    text = f"@bob, (see {LINK}). Write to ann@a.example or @cy@c.example!"
    loaded = load(WRITERS["tiktok"]([posts(1)[0]._replace(text=text)]), prefix="a-")
    assert loaded.documents.select("links", "mentions").rows() == [([LINK], ["bob", "cy@c.example"])]


@pytest.mark.parametrize(
    "place",
    [
        {"place_type": "admin", "bounding_box": {"coordinates": [[[-5, 42], [8, 42], [8, 51], [-5, 51]]]}},
        {"place_type": "country", "bounding_box": {"coordinates": BOX}},
    ],
)
def test_a_large_place_gives_no_point(load, place):
    assert load(lines([{**V1, "user": V1_USER, "place": place}])).column("latitude") == [None]


def test_an_edited_tweet_is_its_last_version(load):
    def version(id, text, *history, **more):
        return {"id": id, "text": text, "created_at": NOW, "edit_history_tweet_ids": history, **more}

    tweets = [
        version("10", "Harbour", "9", "10"),
        version("9", "The longer habour", "9", "10"),
        version("11", "Reply", "11", conversation_id="9"),
    ]
    for order in (tweets, tweets[::-1]):
        loaded = load(lines(order), prefix="a-")
        rows = loaded.documents.select("id", "description", "parent").rows()
        assert rows == [("a-10", "Harbour", None), ("a-11", "Reply", "a-10")]
        assert (loaded.notices, loaded.count("repeated")) == ([("deleted", "a-9")], 1)


def test_one_status_from_two_servers_is_one_document(load):
    def status(id, number, **more):
        uri = f"https://a.example/users/ann/statuses/{number}"
        return {**CASES["mastodon"][0], "id": id, "uri": uri, **more}

    here = lines([status("1", 1)])
    there = lines([status("901", 1, favourites_count=8), status("902", 2, in_reply_to_id="901")])
    assert load(there).column("id") == ["901", "902"]
    for loaded in (load(here, there), load(there, here)):
        assert loaded.documents.select("id", "parent", "likes").rows() == [("1", None, 8), ("902", "1", 4)]
    assert load(here, there, lines([{"event": "delete", "payload": "901"}])).column("id") == ["902"]


def test_an_outbox_may_write_its_list_twice(load):
    outbox = WRITERS["mastodon-outbox"](posts(3)).replace(
        b'"orderedItems"', b'"orderedItems": [], "orderedItems"'
    )
    assert load(outbox).documents.height == 3


def test_bluesky_list_records(load):
    image = {"alt": "Smoke", "image": {"ref": {"$link": "blob"}}}
    post = {"uri": "at://d/app.bsky.feed.post/1", "value": {"createdAt": NOW, "embed": {"images": [image]}}}
    like = {"uri": "at://e/app.bsky.feed.like/2", "value": {"subject": {"uri": post["uri"]}}}
    follow = {"uri": "at://e/app.bsky.graph.follow/3", "value": {"subject": "d"}}
    loaded = load(json.dumps({"records": [post, like, follow], "cursor": "x"}, indent=1))
    assert loaded.documents.select("author", "description", "picture").rows() == [
        ("d", "Smoke", "https://cdn.bsky.app/img/feed_fullsize/plain/d/blob@jpeg")
    ]
    assert loaded.comments.select("author", "parent", "kind").rows() == [("e", post["uri"], "favourite")]


def test_tiktok_research_pages(load):
    video = {"id": 7370400992196744840, "create_time": SECONDS, "username": "ann", "video_description": "Hi"}
    comment = {"video_id": video["id"], "create_time": SECONDS, "text": "Yes"}
    comments = [
        {**comment, "id": 1, "parent_comment_id": video["id"]},
        {**comment, "id": 2, "parent_comment_id": 1},
    ]
    loaded = load(lines([{"data": {"videos": [video]}}, {"data": {"comments": comments}}]))
    assert loaded.documents.select("id", "author", "parent").rows() == [
        ("1", None, "7370400992196744840"),
        ("2", None, "1"),
        ("7370400992196744840", "ann", None),
    ]


def test_an_instagram_post_from_a_grid_is_dated_by_its_number(load):
    grid = {"code": "C", "pk": "3828926743789355062", "user": {"username": "ann"}}
    assert load(lines([grid])).column("uploaded_at")[0].startswith("2026-02-09")
    both = load(lines([grid, {**grid, "taken_at": 1770663600, "caption": {"text": "Whole"}}]))
    assert both.column("uploaded_at") == ["2026-02-09 19:00:00"]


def test_reddits_removal_notices_are_not_text(load):
    by_reddit = "[ Removed by Reddit on account of [policy](/help). ]"
    texts = [("[deleted by user]", "[removed]"), ("[Removed tiles] help", by_reddit)]
    things = [{"id": a[1], "created_utc": SECONDS, "title": a, "selftext": b} for a, b in texts]
    loaded = load(lines(things))
    assert loaded.documents.select("title", "description").rows() == [("[Removed tiles] help", None)]
    assert loaded.notices == [("deleted", "d")]


def test_a_reloaded_table_of_comments_gains_no_short_links(load):
    table = """id,parent,document_id,event_id,author,text,platform,links
2,1,1,e1,ann,See https://t.co/picture,twitter,
3,1,1,e1,bob,See https://t.co/page,twitter,https://news.example/a
4,1,1,e1,cy,See https://blog.example/b,mastodon,
"""
    links = load(table).comments["links"].to_list()
    assert links == [None, ["https://news.example/a"], ["https://blog.example/b"]]
