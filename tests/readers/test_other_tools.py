"""Tables as R, databases and scrapers write them, where a misreading would be silent."""

import json

import pytest

from graphevent.errors import InputError
from graphevent.graph.server.folder import create_workspace

WHEN = "2024-03-01 10:30:00"
TWEET = 1500000000000000001


def test_the_text_of_a_post_is_preferred_to_its_authors_biography(load):
    assert load(f"id,text,description,date\n1,post,bio,{WHEN}\n").column("description") == ["post"]
    assert load(f"id,content,description,date\n1,<x/>,photo,{WHEN}\n").column("description") == ["photo"]


@pytest.mark.parametrize("mark", ["NA", "NULL", "\\N", "None", "nan"])
def test_a_tables_mark_for_missing_is_no_author_tag_or_event(load, mark):
    loaded = load(f"id,user,title,tags,event,date\n1,{mark},{mark},{mark},{mark},{WHEN}\n2,b,t,x,e,{WHEN}\n")
    rows = loaded.documents.select("author", "title", "tags", "label").rows()
    assert rows == [(None, None, None, None), ("b", "t", ["x"], "e")]
    assert f"just {mark} is read as empty" in loaded.notes


def test_such_a_mark_is_a_name_in_a_table_that_does_not_use_it(load):
    loaded = load(f"id,user,title,tags,lat,lon,date\n1,NA,null,nan,,,{WHEN}\n")
    assert loaded.documents.select("author", "title", "tags").rows() == [("NA", "null", ["nan"])]


@pytest.mark.parametrize(
    ("account", "author"),
    [({"id": 7, "name": "Ann"}, "7"), ({"username": "a", "name": "Ann"}, "a"), ({"login": "a"}, "a")],
)
def test_an_author_may_be_an_object(load, account, author):
    rows = [{"id": number, "author": one, "date": WHEN} for number, one in enumerate([account, "bob"], 1)]
    assert load(json.dumps(rows)).column("author") == [author, "bob"]


def test_a_printed_account_is_one_author_whatever_its_follower_count(load):
    rows = [f"{n},\"{{'username': 'a', 'id': 5, 'followersCount': {n}}}\",{WHEN}\n" for n in (1, 2)]
    assert load("id,user,date\n" + "".join(rows)).column("author") == ["5", "5"]


def test_a_key_that_first_comes_late_is_a_column(load, use_tiny_pieces):
    use_tiny_pieces()
    rows = [{"id": number, "user": None, "date": WHEN} for number in range(10, 30)]
    rows[12]["user"], rows[-1]["title"] = {"id": "u"}, "late"
    loaded = load("".join(f"{json.dumps(row)}\n" for row in rows))
    assert (loaded.column("author")[12], loaded.column("title")[-1]) == ("u", "late")


@pytest.mark.parametrize(
    ("header", "cells", "field"),
    [
        ("upload_date,upload_time", "2024-03-01,10:30", "uploaded_at"),
        ("created_date,created_time", "2024-03-01,10:30:00", "uploaded_at"),
        ("created_date,created_time", "2024-03-01,1709289000", "uploaded_at"),
        ("date,time", "2024-03-01,10.30", "uploaded_at"),
        ("date,time", f"2024-03-01,{WHEN}", "uploaded_at"),
        ("Date Taken,Time Taken", "1 March 2024,10:30 AM", "taken_at"),
    ],
)
def test_a_time_in_two_columns_is_joined(load, header, cells, field):
    assert load(f"id,text,{header}\n1,x,{cells}\n").column(field) == [WHEN]


def test_a_short_year_that_may_come_first_is_asked_about(load):
    table = "id,text,date\n1,x,24-03-15\n2,x,24-03-16\n"
    with pytest.raises(InputError, match="--date-order ymd"):
        load(table)
    assert load(table, date_order="ymd").column("uploaded_at")[0] == "2024-03-15 00:00:00"
    assert (
        load("id,text,date\n1,x,15-03-24\n2,x,16-03-24\n").column("uploaded_at")[0] == "2024-03-15 00:00:00"
    )


def test_another_platforms_long_ids_are_not_dated_decades_ahead(load):
    with pytest.raises(InputError, match="no time"):
        load("id,text\n7212345678901234567,a video\n")


def test_replies_name_the_tweet_id_and_not_the_row_number(load):
    loaded = load(f"id,tweet_id,text,in_reply_to_status_id\n1,'{TWEET},x,\n2,'{TWEET + 1}',y,'{TWEET}\n")
    assert loaded.documents.select("id", "parent").rows() == [
        (str(TWEET), None),
        (str(TWEET + 1), str(TWEET)),
    ]


def test_a_table_of_reddit_comments_names_its_threads(load):
    loaded = load("id,author,body,created_utc,parent_id,link_id\nkc00002,a,x,1709287200,t1_kc00001,t3_p1\n")
    assert loaded.documents.select("parent", "root").rows() == [("kc00001", "p1")]


def test_a_label_column_and_a_rejected_row_are_mentioned(load):
    loaded = load(f"id,text,date,label\n1,x,{WHEN},a\n2,x,{WHEN},a\n3,x,,a\n")
    assert "--map event=label" in loaded.notes
    assert "1 rejected, first line 4: it has no time" in loaded.notes


def test_a_workspace_inside_a_loaded_folder_is_not_read(load, write):
    folder = write("data/posts.csv", f"id,text,date\n1,x,{WHEN}\n").parent
    create_workspace(folder / "workspace")
    write("data/workspace/neo4j/logs/log.json", json.dumps({"time": WHEN, "message": "Started."}))
    assert [report.source for report in load(folder).reports] == [str(folder / "posts.csv")]


@pytest.mark.parametrize("slashes", range(5))
def test_backslashes_before_a_quote_do_not_move_the_end_of_a_record(load, use_tiny_pieces, slashes):
    use_tiny_pieces()
    texts = ["a" + "\\" * slashes + end for end in ("", '"', '"}, {"', '\\"]')]
    rows = [{"id": number, "text": text, "date": WHEN} for number, text in enumerate(texts)]
    assert load(json.dumps(rows)).column("description") == texts


@pytest.mark.parametrize(
    "row",
    [
        {"subreddit": "s", "created_utc": 1709289000, "text": "words", "author": "ann"},
        {"content": "words", "date": WHEN, "account": {"id": "ann"}},
    ],
)
def test_a_table_that_resembles_a_platform_is_read_as_a_table(load, row):
    loaded = load(json.dumps([{"id": "a", **row}]))
    assert loaded.documents.select("author", "description").rows() == [("ann", "words")]


def test_a_photo_keeps_its_description_and_a_missing_author_is_mentioned(load):
    loaded = load(f"id,title,text,description,date\n1,t,,photo,{WHEN}\n")
    assert loaded.column("description") == ["photo"]
    assert "--map author=COLUMN" in loaded.notes


def test_telethon_gives_a_channels_threads_and_no_private_chat(load):
    def message(id, peer, text, **more):
        return {"_": "Message", "id": id, "peer_id": peer, "date": WHEN, "message": text, **more}

    channel = {"_": "PeerChannel", "channel_id": 7}
    messages = [
        message(1, channel, "news"),
        message(2, channel, "reply", from_id={"user_id": 5}, reply_to={"reply_to_msg_id": 1}),
        message(3, None, "old reply", to_id=channel, from_id=6, reply_to_msg_id=1),
        {"_": "MessageService", "id": 4, "peer_id": channel, "date": WHEN},
        message(5, {"_": "PeerChat", "chat_id": 8}, "group"),
        message(6, {"_": "PeerUser", "user_id": 9}, "direct"),
    ]
    loaded = load(json.dumps(messages))
    assert loaded.documents.select("id", "author", "parent").rows() == [
        ("7/1", "channel7", None),
        ("7/2", "user5", "7/1"),
        ("7/3", "user6", "7/1"),
    ]
    assert (loaded.count("private"), loaded.count("not_posts")) == (2, 1)
    assert load(json.dumps(messages), include_private=True).column("description")[3:] == ["group"]


def test_private_content_of_other_tools_stays_out(load):
    video = {
        "id": "1",
        "text": "mine",
        "createTimeISO": WHEN,
        "webVideoUrl": "https://www.tiktok.com/@a/video/1",
    }
    assert (
        load(json.dumps([video | {"authorMeta": {"name": "a", "privateAccount": True}}])).count("private")
        == 1
    )
    chat = {
        "channel": {"type": "DirectTextChat"},
        "messages": [{"id": 1, "timestamp": WHEN, "content": "hi"}],
    }
    with pytest.raises(InputError, match="private messages"):
        load(json.dumps(chat, indent=2))


def test_academictwitter_keeps_a_pages_authors_and_originals_in_a_second_file(load, write):
    original = {"id": str(TWEET), "text": "first", "author_id": "1", "conversation_id": str(TWEET)}
    reply = original | {"id": str(TWEET + 1), "author_id": "2", "entities": {"urls": {}}}
    users = [{"id": id, "username": name, "public_metrics": {}} for id, name in (("1", "ann"), ("2", "bo"))]
    write("pages/users_9.json", json.dumps({"users": users, "tweets": [original]}))
    loaded = load(write("pages/data_9.json", json.dumps([reply])).parent)
    assert loaded.documents.select("handle", "parent").rows() == [("ann", None), ("bo", str(TWEET))]
