"""The checks that every tool's table passes, on one small thread written in each tool's columns."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest

from graphevent.readers.formats.tools import TOOLS, recognise

START = datetime(2024, 5, 18, 18, 0, 7, tzinfo=UTC)
# Each column's template. One with a value that the row lacks is empty. `local` is two hours ahead of UTC.
TABLES = {
    "reddit-table": """id={id} subreddit=lisbon author={handle} body={text} date={utc}_UTC
    permalink=/r/a/{id}/ link=https://www.reddit.com/r/a/comments/{parent}/x/ url={link}""",
    "4cat x": """id={id} thread_id={root} timestamp={local} unix_timestamp={epoch} link={tweet} body={rt_text}
        author={handle} author_fullname={name} author_id={author} retweet_count={reposts} like_count={likes}
        is_retweet={is_repost} quote_tweet_id={quoted} urls={link} images={picture} mentions={mention}
        long_lat={lon},{lat}""",
    "4cat instagram": """id={id} timestamp={local} thread_id={id} parent_id={id} body={text} author={handle}
        url=https://www.instagram.com/p/{id} author_id={author} image_urls={picture} num_likes={likes}
        location_latlong={lat},{lon} unix_timestamp={epoch}""",
    "4cat tiktok": """id={id} thread_id={id} author={handle} author_full={name} body={text} timestamp={utc}
        unix_timestamp={epoch} tiktok_url=https://www.tiktok.com/@a/video/{id} thumbnail_url={picture}
        likes={likes} shares={reposts}""",
    "4cat tiktok comments": """id={id} thread_id={root} post_id={root} author={handle} body={text}
        timestamp={local} unix_timestamp={epoch} is_comment_on_comment=no""",
    "4cat bluesky": """id={id} thread_id={root} created_at={iso} author={handle} author_id={author}
    body={text} link=https://bsky.app/profile/a/post/{id} replied_to_post=x links={link}
    author_display_name={name} timestamp={epoch}""",
    "4cat telegram": """id={chat}-{id} thread_id={chat} chat=Harbour author={author} author_username={handle}
        author_name={name} body={text} reply_to={parent} timestamp={local} unix_timestamp={epoch}""",
    "4cat tumblr": """id={id} author={handle} thread_id=key reblog_key=key timestamp={local} body={own_text}
        unix_timestamp={epoch} parent_post_url=https://www.tumblr.com/a/{original} link_urls={link}""",
    "4cat douyin": """id={id} thread_id=7 body={text} timestamp={local} digg_count={likes}
    unix_timestamp={epoch} author_user_id={author} author_nickname={name}""",
    "4cat 4chan": "thread_id={root} id={id} timestamp={utc} board=news body={text} author={handle}",
    "4cat vk": """id={id} thread_id={root} timestamp={local} unix_timestamp={epoch} body={text}
    author_id={author} author_screen_name={handle} in_reply_to_comment_id=""",
    "twarc-csv": """id={id} conversation_id={root} referenced_tweets.replied_to.id={parent} author_id={author}
        referenced_tweets.retweeted.id={original} referenced_tweets.quoted.id={quoted} created_at={iso}
        text={text} public_metrics.like_count={likes} entities.mentions=["@{mention}"] author.name={name}
        entities.urls=[{{"url":"https://t.co/a","expanded_url":"{link}"}}] author.username={handle}
        attachments.media=[{{"url":"{picture}"}}] geo.geo.bbox=[{lon},{lat},{lon},{lat}]""",
    "twitter-csv-archive": """tweet_id={id} in_reply_to_status_id={parent} retweeted_status_id={original}
        retweeted_status_user_id= timestamp={utc}_+0000 text={text} expanded_urls={link}""",
    "rtweet": """user_id=x{author} status_id=x{id} created_at={utc} screen_name={handle} text={text}
    name={name} reply_to_status_id=x{parent} favorite_count={likes} urls_expanded_url={link}
    media_url={picture} quoted_status_id=x{quoted} retweet_status_id=x{original} description=Biography
    protected=FALSE bbox_coords={lon}_{lon}_{lon}_{lon}_{lat}_{lat}_{lat}_{lat}""",
    "twint": """id={id} conversation_id={root} created_at={local}_Romance_Daylight_Time timezone=+0200
    name={name} user_id={author} username={handle} tweet={text} urls=['{link}'] photos=['{picture}']
    link={tweet} place={{'type':'Point','coordinates':[{lat},{lon}]}} retweet_id={original}
    likes_count={likes} quote_url=https://twitter.com/a/status/{quoted}
    mentions=[{{'screen_name':'{mention}','name':'Cy'}}]""",
    "snscrape": """url={tweet} date={iso} rawContent={text} id={id} conversationId={root} likeCount={likes}
        user={{'username':'{handle}','id':{author},'displayname':'{name}'}} inReplyToTweetId={parent}
        links=[{{'text':'a','url':'{link}','tcourl':'https://t.co/a'}}] retweetedTweet={{'id':{original}}}
        media=[Photo(previewUrl='a',fullUrl='{picture}')]
    coordinates={{'longitude':{lon},'latitude':{lat}}}""",
    "nodexl": """Vertex_1={handle} Vertex_2=cy Visibility=Show ID=3 Tweet={rt_text} URLs_in_Tweet={link}
        Tweet_Date_(UTC)={utc} Latitude={lat} Longitude={lon} Imported_ID={id}
    In-Reply-To_Tweet_ID={parent}""",
    "brandwatch": """Date={local} Title={text} Url={tweet} Page_Type=twitter Author={handle} Full_Text={text}
        Full_Name={handle}_({name}) Expanded_URLs={link} Latitude={lat} Longitude={lon} X_Author_ID={author}
        X_Reply_to=http://twitter.com/a/statuses/{parent} X_Repost_of=http://twitter.com/a/statuses/{original}
        X_Likes={likes} Mentioned_Authors=@{mention}""",
    "talkwalker": """url={tweet} published={local} content={text} parent_url=https://x.com/a/status/{either}
        tags_internal={marks} images.url={picture} extra_author_attributes.id=tw:{author}
        extra_author_attributes.name={name} extra_author_attributes.short_name={handle}""",
    "crowdtangle": """Page_Name={name} User_Name={handle} Facebook_Id={author} Post_Created={local}_CEST
        URL=https://www.facebook.com/a/posts/{id} Message={text} Final_Link=http://a.co:=:{link}
    Likes={likes}""",
    "meta-content-library facebook": """creation_time={iso} id={id} post_owner.id={author} text={own_text}
        post_owner.name={name} post_owner.username={handle} shared_post_id={original}
        link_attachment.link={link} statistics.share_count={reposts}""",
    "meta-content-library instagram": """creation_time={iso} id={id} owner.id={author} text={text}
        post_id={parent} statistics.like_count={likes}""",
    "tiktok-research videos": "id={id} create_time={epoch} username={handle} video_description={text}",
    "tiktok-research comments": "id={id} create_time={epoch} video_id={root} parent_comment_id= text={text}",
    "youtube-data-tools videos": """channelId={author} channelTitle={name} videoId={id} publishedAt={iso}
        videoTitle=Lanterns videoDescription={text} caption=false thumbnail_maxres={picture} latitude={lat}
        longitude={lon}""",
    "youtube-data-tools comments": """id={id} likeCount={likes} publishedAt={utc} authorName=@{handle}
        text={text} authorChannelId={author} isReplyTo={parent}""",
    "minet twitter": """id={id} timestamp_utc={epoch} local_time={local} user_screen_name={handle} text={text}
        to_tweetid={parent} lat={lat} lng={lon} user_id={author} user_name={name} retweeted_id={original}
        quoted_id={quoted} links={link} media_urls={picture} mentioned_names={mention}""",
    "minet bluesky": """did=a uri={id} timestamp_utc={epoch} user_did={author} user_handle={handle}
    text={text} to_post_uri={parent} quoted_uri={quoted} card_title=""",
    "minet comments": """video_id={root} comment_id={id} author_name={name} author_channel_id={author}
        text={text} published_at={iso}""",
    "minet videos": """video_id={id} published_at={iso} description={text} channel_id={author}
        channel_title={name}""",
    "minet instagram": "username={handle} id=5 shortcode={id} caption={text} taken_at_timestamp={epoch}",
    "minet tiktok": """id={id} description={text} timestamp={epoch} author_id=5 author_unique_id={handle}
        author_nickname={name} digg_count={likes}""",
    "crowdtangle api": """platformId=1_2 date={utc} title= description= message={text} postUrl={id} id=5
        account.id=6 account.platformId={author} account.name={name} statistics.actual.likeCount={likes}""",
    "meltwater": """Date={utc} Document_ID={id} Keywords=search Author_Handle={handle} Title=
        Opening_Text={text} Hit_Sentence= URL=https://www.reddit.com/r/a/{id}""",
    "apify": """id={id} text={text} createTimeISO={iso} authorMeta/name={handle} authorMeta/nickName={name}
        webVideoUrl=https://www.tiktok.com/@a/video/{id} diggCount={likes}""",
    "minet telegram": "link_to_message={id} could_be_displayed=true user={name} text={text} datetime={iso}",
}


class Post(dict):
    def __init__(self, minutes, handle, text, **more):
        time = START + timedelta(minutes=minutes)
        id = str((int(time.timestamp()) * 1000 - 1288834974657) << 22)
        local = f"{time + timedelta(hours=2):%d/%m/%y %H:%M:%S}"
        super().__init__(id=id, root=id, time=time, utc=f"{time:%F %T}", iso=time.isoformat(), local=local)
        self.update(epoch=int(time.timestamp()), handle=handle, name=handle.title(), author=str(minutes + 90))
        self.update(
            text=text, rt_text=text, own_text=text, tweet=f"https://x.com/{handle}/status/{id}", chat="c"
        )
        self.update(more)


FIRST = Post(
    0, "ann", "Lanterns, café #pier", lat=47.25, lon=-3.5, likes=12, reposts=3, quoted="1790000000000000001"
)
FIRST.update(link="https://example.org/a?b=1", picture="https://example.org/p.jpg", mention="cy")
REPLY = Post(
    5, "bo", "Which end?", parent=FIRST["id"], root=FIRST["id"], either=FIRST["id"], marks="isComment"
)
REPOST = Post(
    9, "di", "", original=FIRST["id"], either=FIRST["id"], marks="isComment,isRepost", is_repost="yes"
)
REPOST["rt_text"] = f"RT @ann: {FIRST['text']}"


def cells(name, post):
    for column, _, template in (pair.partition("=") for pair in TABLES[name].split()):
        parts = template.split("{")
        spaced = "{".join([parts[0].replace("_", " "), *(one.replace("}_", "} ") for one in parts[1:])])
        try:
            yield column, spaced.replace("Romance_Daylight_", "Romance Daylight ").format_map(post)
        except KeyError:
            yield column, ""


def written(name, posts):
    rows = [dict(cells(name, post)) for post in posts]
    writer = csv.DictWriter(file := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


def test_every_tool_is_checked():
    assert {id(recognise(list(dict(cells(name, FIRST))))) for name in TABLES} == set(map(id, TOOLS))


@pytest.mark.parametrize("name", TABLES)
def test_a_tools_table_loads_with_no_options(load, name):
    def has(*fields):
        return any(f"{{{field}}}" in TABLES[name] for field in fields)

    has_reposts = has("original", "either", "rt_text")
    loaded = load(written(name, [REPOST] * has_reposts + [REPLY, FIRST]))
    first, reply = loaded.documents.sort("uploaded_at").to_dicts()
    assert loaded.reports[0].format == name.split()[0]
    assert first["id"].endswith(FIRST["id"])
    assert (first["uploaded_at"], reply["uploaded_at"]) == (FIRST["time"], REPLY["time"])
    assert (first["description"], first["tags"], first["parent"]) == (FIRST["text"], ["pier"], None)
    assert first["platform"] is not None
    assert reply["parent"] == (first["id"] if has("parent", "root", "either") else None)
    assert loaded.comments.select("parent", "kind").rows() == [(first["id"], "repost")] * has_reposts
    expected = {
        **{field: FIRST[field] for field in ("author", "handle", "quoted", "picture", "likes", "reposts")},
        **{
            "display_name": "Ann",
            "latitude": 47.25,
            "longitude": -3.5,
            "links": [FIRST["link"]],
            "mentions": ["cy"],
        },
    }
    written_as = {
        "display_name": "name",
        "latitude": "lat",
        "longitude": "lon",
        "links": "link",
        "mentions": "mention",
    }
    expected = {field: value for field, value in expected.items() if has(written_as.get(field, field))}
    assert {field: first[field] for field in expected} == expected
    assert "is not read" not in loaded.notes


def test_a_tools_table_may_be_nested_json(load):
    post = {
        "id": "1",
        "creation_time": FIRST["iso"],
        "text": "a",
        "post_owner": {"id": "7", "username": "ann"},
    }
    for content in ([post], {"data": [post], "paging": {"next": "x"}}):
        assert load(json.dumps(content)).documents.select("author", "handle").rows() == [("7", "ann")]


def test_the_users_mapping_wins_over_a_tools(load):
    loaded = load(written("crowdtangle", [FIRST]), mapping={"author": "User Name", "links": ""})
    assert loaded.documents.select("author", "links").rows() == [("ann", None)]


def test_a_link_card_is_text(load):
    table = "Account,URL,Post Created,Total Interactions,Description,Image Text\n"
    loaded = load(f"{table}Ann,https://www.instagram.com/p/a/,{FIRST['iso']},1,Lanterns,Pier closed\n")
    assert loaded.column("description") == ["Lanterns\nPier closed"]


def test_a_videos_picture_is_its_preview_and_a_tweets_link_to_it_is_no_link(load):
    media = [{"variants": [{"url": "https://a.org/v.mp4"}], "preview_image_url": "https://a.org/p.jpg"}]
    post = {"tweet_id": "1", "text": "a https://t.co/a", "date": FIRST["iso"], "images": json.dumps(media)}
    loaded = load(json.dumps([{**post, "urls": "https://twitter.com/ann/status/1/video/1"}]))
    assert loaded.documents.select("picture", "links").rows() == [("https://a.org/p.jpg", None)]


def test_twitters_old_archive_leaves_off_or_repeats_its_last_column(load):
    header = "tweet_id,retweeted_status_user_id,timestamp,text,expanded_urls\n"
    loaded = load(f"{header}1,,{FIRST['iso']},a\n2,,{FIRST['iso']},b,http://a.org/,http://b.org/\n")
    assert loaded.column("links") == [None, ["http://a.org/", "http://b.org/"]]


def test_a_repost_whose_original_is_unknown_stays_a_post(load):
    loaded = load(written("4cat x", [REPOST]))
    assert loaded.documents.height == 1
    assert "neither named nor in the file" in loaded.notes
