"""What is particular to each platform's files."""

import json
import zipfile

import pytest

from benchmarks.exports import lines

NOW, V1_NOW = "2024-03-15T10:00:00.000Z", "Fri Mar 15 10:00:00 +0000 2024"


def documents(loaded, *fields):
    return loaded.documents.select("id", *fields).rows()


def comments(loaded):
    return sorted(loaded.comments.select("parent", "author", "kind").rows())


def v1(id, **more):
    return {"id_str": id, "created_at": V1_NOW, "text": "cut…", "user": {"id_str": f"u{id}"}, **more}


def v2(id, **more):
    return {"id": id, "created_at": NOW, "text": "cut…", "author_id": f"u{id}", **more}


def test_twitter_v1(load):
    original = v1(
        "1", extended_tweet={"full_text": "whole #a &lt;b&gt;"}, coordinates={"coordinates": [4.5, 45]}
    )
    stream = [v1("2", retweeted_status=original), {"delete": {}}, v1("3", in_reply_to_status_id_str="1")]
    loaded = load(lines([*stream, {"statuses": [v1("4", quoted_status=v1("5")), v1("6", text=[])]}]))
    assert documents(loaded, "parent") == [("1", None), ("3", "1"), ("4", None), ("5", None)]
    assert documents(loaded, "description", "tags", "latitude")[0] == ("1", "whole #a <b>", ["a"], 45)
    assert comments(loaded) == [("1", "u2", "repost")]
    assert (loaded.count("not_posts"), loaded.count("rejected")) == (1, 1)


def test_twitter_v2_pages_and_flattened_lines_agree(load):
    original = v2("1", note_tweet={"text": "whole"}, conversation_id="1")
    reply = v2("3", conversation_id="1", referenced_tweets=[{"type": "replied_to", "id": "9"}])
    retweet = v2("2", referenced_tweets=[{"type": "retweeted", "id": "1"}])
    page = load(lines([{"data": [retweet, reply], "includes": {"tweets": [original]}}, {"errors": []}]))
    flat = load(lines([{**retweet, "referenced_tweets": [{"type": "retweeted", **original}]}, reply]))
    for loaded in (page, flat):
        assert documents(loaded, "description", "parent", "root") == [
            ("1", "whole", None, None),
            ("3", "cut…", "9", "1"),
        ]
        assert comments(loaded) == [("1", "u2", "repost")]


def test_twarc_csv(load):
    header = "id,conversation_id,referenced_tweets.replied_to.id,referenced_tweets.retweeted.id,author_id,"
    rows = f'1,1,,,a,{NOW},x\\ny,"[4.5, 45.0]"\n2,2,,1,b,{NOW},x,\n3,1,1,,c,{NOW},z,\n'
    loaded = load(f"{header}created_at,text,geo.coordinates.coordinates\n{rows}")
    assert documents(loaded, "description", "latitude", "parent") == [
        ("1", "x\ny", 45, None),
        ("3", "z", None, "1"),
    ]
    assert comments(loaded) == [("1", "b", "repost")]


def test_twitter_archive(load, tmp_path):
    start = "The first words of a long tweet"
    parts = {
        "tweets": [
            {"tweet": {"id_str": "1", "created_at": V1_NOW, "full_text": f"@b {start}… https://t.co/x"}}
        ],
        "account": [{"account": {"accountId": "7", "username": "ann"}}],
        "note_tweet": [{"noteTweet": {"createdAt": NOW, "core": {"text": f"{start} & the rest"}}}],
        "deleted_tweets": [{"tweet": v1("2")}],
        "direct_messages": [{"id": "3", "text": "private", "createdAt": NOW}],
    }
    with zipfile.ZipFile(path := tmp_path / "archive.zip", "w") as archive:
        for name, records in parts.items():
            archive.writestr(
                f"data/{name.replace('_', '-')}.js", f"window.YTD.{name}.part0 = {json.dumps(records)}"
            )
    assert documents(load(path), "author", "description") == [("1", "7", f"{start} & the rest")]


def test_mastodon(load):
    def status(id, **more):
        account = {"acct": "ann", "url": "https://a.example/@ann"}
        return {
            "id": id,
            "created_at": NOW,
            "content": "<p>#<span>Fair</span></p>",
            "account": account,
            **more,
        }

    thread = {"ancestors": [status(1)], "descendants": [status("2", in_reply_to_id=1)]}
    loaded = load(lines([thread, status("3", reblog=status(1)), status("4", visibility="direct")]))
    assert documents(loaded, "description", "tags", "parent") == [
        ("1", "#Fair", ["Fair"], None),
        ("2", "#Fair", ["Fair"], "1"),
    ]
    assert comments(loaded) == [("1", "ann@a.example", "repost")]


def test_mastodon_outbox_leaves_direct_messages_out(load):
    def activity(type, object, to="https://www.w3.org/ns/activitystreams#Public"):
        return {
            "type": type,
            "actor": "https://a.example/users/ann",
            "published": NOW,
            "to": [to],
            "object": object,
        }

    items = [
        activity("Create", {"id": "s/1", "content": "<p>a</p>", "inReplyTo": "s/0"}),
        activity("Create", {"id": "s/2", "content": "<p>secret</p>"}, to="https://b.example/users/bob"),
        activity("Announce", "s/9"),
    ]
    loaded = load(
        json.dumps({"@context": ["x", {"a": "b"}], "orderedItems": items, "totalItems": 3}, indent=1)
    )
    assert documents(loaded, "author", "parent") == [("s/1", "ann@a.example", "s/0")]
    assert (comments(loaded), loaded.count("private")) == ([("s/9", "ann@a.example", "repost")], 1)


def test_bluesky(load):
    def view(key, **record):
        uri = f"at://did:a/app.bsky.feed.post/{key}"
        return {
            "uri": uri,
            "author": {"did": "did:a"},
            "record": {"text": "<b>x</b>", "createdAt": NOW, **record},
        }

    root = view("3l3qo2vuowo2b", createdAt="0000-01-01T00:00:00Z")
    reply = view("r", reply={"root": {"uri": root["uri"]}, "parent": {"uri": root["uri"]}})
    feed = {"feed": [{"post": reply, "reason": {"by": {"did": "did:b"}, "indexedAt": NOW}}]}
    loaded = load(lines([feed, {"thread": {"post": root, "replies": [{"post": reply}]}}]))
    assert documents(loaded, "description", "root") == [
        (root["uri"], "<b>x</b>", None),
        (reply["uri"], "<b>x</b>", root["uri"]),
    ]
    assert loaded.column("uploaded_at")[0] == "2024-09-09 19:46:02"
    assert comments(loaded) == [(reply["uri"], "did:b", "repost")]


def test_jetstream(load):
    def event(collection, subject=None):
        record = subject and {"subject": subject}
        return {
            "did": "d",
            "time_us": 17 * 10**14,
            "commit": {"collection": f"app.bsky.{collection}", "rkey": "k", "record": record},
        }

    events = [
        event("feed.like", {"uri": "p"}),
        event("feed.repost", {"uri": "p"}),
        event("graph.follow", "did:b"),
    ]
    loaded = load(lines([*events, event("feed.post"), {"did": "d", "time_us": 1, "kind": "identity"}]))
    assert (comments(loaded), loaded.count("not_posts")) == (
        [("p", "d", "favourite"), ("p", "d", "repost")],
        3,
    )


def test_reddit_keeps_comments_and_submissions_apart(load):
    common = {"created_utc": 1.7e9, "subreddit": "a", "author": "[deleted]"}
    submission = {"id": "c2abc", "title": "Q&amp;A", "selftext": "[removed]", **common}
    early = {"id": "c2abc", "body": "x", "link_id": "t3_c2abc", "parent_id": "t3_c2abc", **common}
    late = {**early, "id": "kod0bkd", "parent_id": "t1_c2abc"}
    listing = {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": late}, {"kind": "more"}]}}
    assert documents(
        load(lines([submission, early, listing])), "author", "title", "description", "parent"
    ) == [
        ("c2abc", None, "Q&A", None, None),
        ("kod0bkd", None, None, "x", "t1_c2abc"),
        ("t1_c2abc", None, None, "x", "c2abc"),
    ]


def test_flickr_api(load):
    listed = {"id": "1", "owner": "a", "dateupload": 1.7e9, "datetaken": "2020-01-01 00:00:00", "title": 2020}
    info = {
        **{
            "id": 2,
            "owner": {"nsid": "b"},
            "dates": {"posted": "1700000000", "taken": "2020-01-01 00:00:00"},
        },
        **{
            "tags": {"tag": [{"raw": "New York", "_content": "newyork"}]},
            "location": {"latitude": 1, "longitude": 2},
        },
    }
    responses = [
        {"photos": {"photo": [{**listed, "datetakenunknown": "1", "latitude": 0, "longitude": "0"}]}},
        {"photo": info},
        {"photo": {"id": "1", "person": [{"nsid": "c", "favedate": "1700000001"}]}},
        {"comments": {"photo_id": "2", "comment": [{"id": "x", "author": "d", "_content": "nice"}]}},
    ]
    loaded = load(lines({**response, "stat": "ok"} for response in responses))
    assert documents(loaded, "author", "title", "tags", "latitude") == [
        ("1", "a", "2020", None, None),
        ("2", "b", None, ["New York"], 1),
    ]
    assert loaded.column("taken_at") == [None, "2020-01-01 00:00:00"]
    assert comments(loaded) == [("1", "c", "favourite"), ("2", "d", "reply")]


@pytest.mark.parametrize(
    "response",
    [
        '<rsp stat="ok"><photos><photo id="1" owner="a" dateupload="1700000000" tags="x y">'
        "<description>d</description></photo></photos></rsp>",
        'jsonFlickrApi({"photos": {"photo": [{"id": "1", "owner": "a", "dateupload": "1700000000", '
        '"tags": "x y", "description": {"_content": "d"}}]}, "stat": "ok"})',
    ],
)
def test_flickr_default_response_formats(load, response):
    loaded = load(response)
    assert (documents(loaded, "author", "description", "tags"), loaded.rejects) == (
        [("1", "a", "d", ["x", "y"])],
        [],
    )


@pytest.mark.parametrize("in_list", [False, True])
def test_flickr_export(load, write, in_list):
    geo = {"latitude": "45500000", "longitude": "-4250000"}
    photo = {"id": "1", "date_imported": "2020-01-01 00:00:00", "geo": [geo] if in_list else geo}
    write("in/account_profile.json", json.dumps({"nsid": "7@N00", "path_alias": "ann", "join_date": ""}))
    write("in/faves_part001.json", json.dumps({"faves": [{"photo_id": "9", "photo_url": ""}]}))
    path = write(
        "in/photo_1.json", json.dumps({**photo, "comments": [{"id": "c", "user": "8@N00"}]}, indent=1)
    )
    loaded = load(path.parent)
    assert documents(loaded, "author", "latitude", "longitude") == [("1", "7@N00", 45.5, -4.25)]
    assert comments(loaded) == [("1", "8@N00", "reply"), ("9", "7@N00", "favourite")]


@pytest.mark.parametrize("width", [23, 25])
def test_yfcc100m(load, width):
    def row(id, longitude, latitude):
        start = [id] if width == 23 else ["0", id, "hash"]
        text = ["F%C3%AAte+%3D+100%+a%2Bb%0Ac", "", "new+york,a%2Cb", "upcoming%3Aevent%3D5"]
        return "\t".join(
            [*start, "7@N00", "n", "null", "1700000000", "", *text, longitude, latitude, *[""] * 11]
        )

    loaded = load(row("1", "4.5", "45.0") + "\n" + row("2", "-1.0", "-1.0"))
    assert documents(loaded, "latitude", "longitude") == [("1", 45, 4.5), ("2", None, None)]
    assert documents(loaded, "title", "tags", "label")[0] == (
        "1",
        "Fête = 100% a+b\nc",
        ["new york", "a,b"],
        "upcoming:event=5",
    )
