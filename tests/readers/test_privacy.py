"""What is not public stays out, direct messages never load, and deletions are honoured."""

import io
import json
import zipfile

import pytest

from benchmarks.exports import WRITERS, lines, posts
from graphevent.errors import InputError
from graphevent.readers import ReadOptions, stage

NOW, SECONDS = "2024-03-15T10:00:00.000Z", 1710496800
ANN = "https://a.example/users/ann"


def tweet(id="1", **user):
    return {"id_str": id, "created_at": NOW, "text": "SECRET", "user": {"id_str": f"u{id}", **user}}


def status(visibility, id="1"):
    return {
        "id": id,
        "created_at": NOW,
        "visibility": visibility,
        "content": "SECRET",
        "account": {"id": "a"},
    }


def activity(to, type="Create", object=None):
    return {
        "type": type,
        "actor": ANN,
        "published": NOW,
        "to": to,
        "object": object or {"id": "1", "content": "SECRET"},
    }


def chat(type, id=7):
    message = {"id": 1, "type": "message", "date_unixtime": SECONDS, "from_id": "user1", "text": "SECRET"}
    return {"name": "A", "type": type, "id": id, "messages": [message]}


def thing(kind, **more):
    return {"kind": kind, "data": {"id": "abc", "body": "SECRET", "created_utc": SECONDS, **more}}


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else json.dumps(content))
    return file.getvalue()


V2 = {"id": "1", "author_id": "u1", "created_at": NOW, "text": "SECRET"}
PHOTO = {"id": "1", "name": "SECRET", "date_imported": "2024-03-15 10:00:00"}
MEDIA = {"code": "1", "taken_at": SECONDS, "user": {"username": "a"}}
STORY = {"uri": "media/1.jpg", "creation_timestamp": SECONDS, "title": "SECRET"}
FACEBOOK_POST = {"timestamp": SECONDS, "data": [{"post": "SECRET"}]}
NOT_PUBLIC = {
    "protected v1": tweet(protected=True),
    "protected v2": {"data": [V2], "includes": {"users": [{"id": "u1", "protected": True}]}},
    "circle": {
        "legacy": {"id_str": "1", "created_at": NOW, "full_text": "a"},
        "trusted_friends_info_result": {"__typename": "A"},
    },
    "followers": status("private"),
    "one server": status("local"),
    "followers in an outbox": activity([f"{ANN}/followers"]),
    "subreddit": thing("t1", subreddit_type="private"),
    "flickr export": {**PHOTO, "privacy": "friend & family"},
    "flickr api": {"photos": {"photo": [{"id": "1", "dateupload": SECONDS, "ispublic": 0}]}},
    "telegram": chat("private_supergroup"),
    "tiktok": {"id": "1", "desc": "a", "createTime": SECONDS, "forFriend": True},
    "instagram account": {**MEDIA, "user": {"username": "a", "is_private": True}},
    "close friends": {**MEDIA, "audience": "besties"},
    "story": {"ig_stories": [STORY]},
    "facebook group": {"group_posts_v2": [FACEBOOK_POST]},
}
DIRECT = {
    "mastodon": status("direct"),
    "conversation": {"id": "2", "last_status": status("direct")},
    "stream": {"event": "update", "payload": json.dumps(status("direct"))},
    "outbox": activity(["https://b.example/users/bob"]),
    "reddit": thing("t4"),
    "telegram": chat("personal_chat"),
    "notes to oneself": chat("saved_messages"),
}


@pytest.mark.parametrize("name", NOT_PUBLIC)
def test_what_is_not_public_loads_only_on_request(load, name):
    content = lines([NOT_PUBLIC[name]])
    left_out, included = load(content), load(content, include_private=True)
    assert (left_out.documents.height, left_out.count("private")) == (0, 1)
    assert (included.column("private"), included.notices) == ([True], [])
    assert left_out.notices == [("private", included.column("id")[0])]


@pytest.mark.parametrize("name", DIRECT)
def test_direct_messages_never_load_nor_reach_the_rejects(load, name):
    content = lines([DIRECT[name]] * 3)
    loaded = load(content + content[: content.index(b"SECRET") + 6], include_private=True)
    assert (loaded.documents.height, loaded.count("private")) == (0, 3)
    assert "SECRET" not in str(loaded.rejects)


@pytest.mark.parametrize("record", [*DIRECT.values(), NOT_PUBLIC["followers"]])
def test_private_posts_cannot_be_read_as_a_table(load, record):
    with pytest.raises(InputError, match="Leave out --format"):
        load(lines([record]), format="jsonl")


def test_comments_on_a_private_photo_are_private(load):
    photo = {**PHOTO, "privacy": "private", "comments": [{"id": "c", "user": "b", "comment": "SECRET"}]}
    assert load(lines([photo])).count("private") == 2
    assert load(lines([photo]), include_private=True).comments["private"].to_list() == [True]


def test_a_post_is_private_if_any_copy_says_so(load):
    assert load(lines([tweet(), tweet(protected=True), tweet("2")])).column("id") == ["2"]


def test_each_chat_of_a_telegram_export_has_its_own_audience(load):
    chats = [chat("public_channel"), chat("personal_chat", 8), chat("private_group", 9)]
    account = {"about": "From Telegram", "chats": {"list": chats[:2]}, "left_chats": {"list": chats[2:]}}
    for content in (json.dumps(account, indent=1), "".join(json.dumps(one, indent=1) for one in chats)):
        assert load(content).column("id") == ["7/1"]
        assert load(content, include_private=True).column("id") == ["7/1", "9/1"]


TABLE = f"id,date,text\n77,{NOW},SECRET\n"
MESSAGES = {
    "chat_history.csv": "message_id,created_at,username,message,channel_url,subreddit\n"
    f"m1,{NOW},bob,SECRET,x,\n",
    "messages_archive.csv": f"id,permalink,thread_id,date,ip,from,to,subject,body\nm2,,,{NOW},,a,b,,SECRET\n",
    "drafts.csv": f"id,title,body,kind,created\nm3,a,SECRET,markdown,{NOW}\n",
}
CONVERSATION = {"participants": [{"name": "A"}], "messages": [{"timestamp": SECONDS, "content": "SECRET"}]}
OWNER = {"Username": {"value": "ann"}, "Private Account": {"value": "False"}}
DOWNLOADS = {
    "reddit": {
        "posts.csv": f"id,permalink,date,ip,subreddit,gildings,title,url,body\na,,{NOW},,s,0,T,,public\n",
        "post_headers.csv": TABLE,
        **MESSAGES,
    },
    "flickr": {"photo_1.json": {**PHOTO, "name": "public"}, "group_discussions.json": TABLE},
    "instagram": {
        "your_instagram_activity/media/posts_1.json": [{"media": [{**STORY, "title": "public"}]}],
        "your_instagram_activity/messages/inbox/bob_1/message_1.json": CONVERSATION,
        "personal_information/personal_information/personal_information.json": {
            "profile_user": [{"string_map_data": OWNER}]
        },
        "logged_information/searches.csv": TABLE,
    },
    "facebook": {
        "your_facebook_activity/posts/your_posts__check_ins__photos_and_videos_1.json": [
            {**FACEBOOK_POST, "data": [{"post": "public"}]}
        ],
        "your_facebook_activity/posts/trash.json": [FACEBOOK_POST | {"timestamp": SECONDS + 1}],
    },
    "telegram": {
        "result.json": json.dumps(chat("public_channel")).replace("SECRET", "public"),
        "files/sent.csv": TABLE,
    },
}


@pytest.mark.parametrize("name", DOWNLOADS)
def test_a_download_loads_only_its_posts(load, write, tmp_path, name):
    archive = write("download.zip", zipped(DOWNLOADS[name]))
    zipfile.ZipFile(archive).extractall(tmp_path / "in" / "unpacked")
    write("in/mine.csv", f"id,date,text\n5,{NOW},mine\n")
    for path, count in ((archive, 1), (tmp_path / "in", 2)):
        loaded = load(path, include_private=True)
        assert loaded.documents.height == count
        assert "SECRET" not in str([loaded.documents.rows(), loaded.rejects])
        assert ("ann" in loaded.column("author")) == (name == "instagram")


def test_a_private_accounts_download_is_private(load):
    files = {
        name: json.dumps(value).replace("False", "True") for name, value in DOWNLOADS["instagram"].items()
    }
    assert load(zipped(files)).count("private") == 1
    history = [
        {"protectedHistory": {"protectedAt": f"202{n}", "action": action}}
        for n, action in enumerate(["Unprotect", "Protect"])
    ]
    archive = {"tweets.js": WRITERS["twitter-archive"](posts(2)), "protected-history.js": history}
    assert load(zipped(archive)).count("private") == 2


def test_a_file_of_messages_named_on_its_own(load):
    loaded = load(*MESSAGES.values(), format="csv", include_private=True)
    assert (loaded.documents.height, loaded.notices) == (0, [("private", f"m{n}") for n in (1, 2, 3)])
    for messages in (CONVERSATION, {"flickrmail": [{"id": "1", "message": "SECRET", "date": NOW}]}):
        with pytest.raises(InputError, match="private messages"):
            load(json.dumps(messages))


def commit(operation, collection="post", **record):
    return {
        "did": "d",
        "time_us": SECONDS * 10**6,
        "commit": {
            "operation": operation,
            "collection": f"app.bsky.feed.{collection}",
            "rkey": "1",
            "record": record or None,
        },
    }


PUBLIC = ["https://www.w3.org/ns/activitystreams#Public"]
BOOST = {"id": "1", **activity(PUBLIC, "Announce", "9")}
# A post, the notice that takes it back, and the notice that is staged for earlier loads.
DELETIONS = {
    "jetstream": (commit("create", text="a"), commit("delete"), ("deleted", "a-at://d/app.bsky.feed.post/1")),
    "jetstream like": (
        commit("create", "like", subject={"uri": "p"}),
        commit("delete", "like"),
        ("deleted", "a-at://d/app.bsky.feed.like/1"),
    ),
    "jetstream account": (
        commit("create", text="a"),
        {"did": "d", "time_us": 1, "account": {"active": False, "status": "deleted"}},
        ("deleted_author", "d"),
    ),
    "twitter v1": (tweet(), {"delete": {"status": {"id_str": "1"}}}, ("deleted", "a-1")),
    "compliance stream": (
        {"data": V2},
        {"data": {"delete": {"tweet": {"id": "1"}, "event_at": NOW}}},
        ("deleted", "a-1"),
    ),
    "compliance account": (
        {"data": V2},
        {"data": {"user_delete": {"user": {"id": "u1"}, "event_at": NOW}}},
        ("deleted_author", "u1"),
    ),
    "compliance job": (
        {"data": V2},
        {"id": "1", "action": "delete", "reason": "deleted", "created_at": NOW},
        ("deleted", "a-1"),
    ),
    "mastodon": (status("public"), {"event": "delete", "payload": "1"}, ("deleted", "a-1")),
    "activitypub": (
        activity(PUBLIC),
        activity(PUBLIC, "Delete", {"id": "1", "type": "Tombstone"}),
        ("deleted", "a-1"),
    ),
    "activitypub boost": (BOOST, activity(PUBLIC, "Undo", BOOST), ("deleted", "a-1")),
    "activitypub account": (
        activity(PUBLIC),
        activity(PUBLIC, "Delete", ANN),
        ("deleted_author", "ann@a.example"),
    ),
}


@pytest.mark.parametrize("name", DELETIONS)
def test_a_deleted_post_never_loads(load, name):
    post, notice, staged = DELETIONS[name]
    kept = load(lines([post]))
    assert kept.documents.height + kept.comments.height == 1
    for loaded in (
        load(lines([post, notice]), prefix="a-"),
        load(lines([notice]), lines([post]), prefix="a-"),
    ):
        assert (loaded.documents.height, loaded.comments.height, loaded.count("deleted")) == (0, 0, 2)
        assert loaded.notices == [staged]


def test_a_notice_holds_only_on_its_own_platform(load):
    assert load(lines([tweet()]), lines([{"event": "delete", "payload": "1"}])).column("id") == ["1"]


def test_an_account_that_became_protected(load):
    content = lines([{"data": V2}, {"data": {"user_protect": {"user": {"id": "u1"}, "event_at": NOW}}}])
    assert load(content).documents.is_empty()
    assert load(content, include_private=True).column("private") == [True]


def test_mastodons_event_stream(load):
    events = [("update", json.dumps(status("public", id))) for id in "12"] + [("delete", "1")]
    loaded = load(":)\n" + "".join(f"event: {event}\ndata: {data}\n\n:thump\n" for event, data in events))
    assert (loaded.column("id"), loaded.count("deleted")) == (["2"], 2)


def test_every_file_that_was_read_is_listed(write, tmp_path):
    paths = [
        write("a.csv", TABLE),
        write("b.csv", "document,author\n77,b\n"),
        write("c.csv", "id,event\n77,x\n"),
    ]
    options = ReadOptions(comments=[paths[1]], labels=paths[2])
    assert stage([paths[0]], tmp_path / "staged", options).files == paths
