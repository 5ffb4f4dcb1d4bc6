"""What any table could get wrong in silence: its text, times, places, threads and private rows."""

import json
from datetime import date

import polars as pl
import pytest

from graphevent.errors import InputError

WHEN = "2025-06-15 20:01:00"
# Its time is 2024-05-18 18:00:07 UTC.
TWEET = 1791891529397178370


def table(**columns):
    count = len(next(iter(columns.values())))
    return pl.DataFrame({"id": [f"p{n}" for n in range(count)], "text": "x", "date": WHEN, **columns})


def test_text_under_an_unknown_name_is_asked_about(load):
    content = f"id,author,Beitrag,date\n1,a,Feuer im Hafen,{WHEN}\n"
    with pytest.raises(InputError, match="--map description=Beitrag"):
        load(content)
    assert load(content, mapping={"description": "Beitrag"}).column("description") == ["Feuer im Hafen"]
    assert load(content, mapping={"description": ""}).column("description") == [None]
    assert "--map description=Beitrag" in load(content.replace("author", "title")).notes


def test_a_true_or_false_column_is_never_the_text(load):
    content = f"id,caption,desc,date\n1,FALSE,words,{WHEN}\n"
    assert load(content).column("description") == ["words"]
    assert load(f"id,title,caption,date\n1,t,true,{WHEN}\n").column("description") == [None]
    with pytest.raises(InputError, match="true or false"):
        load(content, mapping={"description": "caption"})


def test_a_mapped_field_that_comes_out_empty_is_named(load):
    post = {"id": 1, "text": "x", "date": WHEN, "who": {"nick": "ann"}}
    assert "'who' gives no author" in load(json.dumps([post]), mapping={"author": "who"}).notes


@pytest.mark.parametrize(
    ("column", "field"),
    [("answers_thread", "parent"), ("thread_id", "parent"), ("rt_of", "repost_of"), ("cam_lat", "latitude")],
)
def test_a_likely_column_that_goes_unused_is_named(load, column, field):
    assert f"--map {field}={column}" in load(table(**{column: ["12"]})).notes
    assert "--map" not in load(table(user=["a"], **{column: [""]}, reply_count=["3"])).notes


def test_a_reply_that_names_only_its_thread_answers_its_first_post(load):
    assert load(table(conversation_id=["p0", "p0"])).column("parent") == [None, "p0"]


def test_a_zone_is_understood_by_any_name(load):
    spellings = [
        *("Jun 15, 2025 8:01 PM (PDT)", "2025-06-15 20:01 (UTC-07:00)", "Sun Jun 15 20:01:00 PDT 2025"),
        *("2025-06-16T05:01:00+02:00[Europe/Paris]", "2025-06-16 05:01 Europe/Paris", "2025-06-16 00:01 BRT"),
        *("2025-06-16 10:01:00 SE Asia Standard Time", "2025-06-15 20:01:00 Pacific Daylight Time"),
    ]
    assert load(table(date=spellings)).column("uploaded_at") == ["2025-06-16 03:01:00"] * len(spellings)


def test_a_zone_of_several_meanings_is_named_until_the_user_says_which(load):
    rows = table(date=["Jan 15, 2025 8:01 PM GMT", "Jun 15, 2025 8:01 PM BST"])
    with pytest.raises(InputError, match=r"'BST' has several meanings.*--timezone"):
        load(rows)
    assert load(rows, timezone="Europe/London").column("uploaded_at") == [
        *("2025-01-15 20:01:00", "2025-06-15 19:01:00")
    ]
    assert (
        load(table(date=[f"{WHEN} PST"]), timezone="Asia/Manila").column("uploaded_at")[0][11:] == "12:01:00"
    )


def test_a_zone_column(load):
    loaded = load(table(timezone=["-0700", "2", "Asia/Tokyo", "EDT", "Hawaii (US)", None]))
    assert [time[11:13] for time in loaded.column("uploaded_at")] == ["03", "18", "11", "00", "20", "20"]
    assert "'Hawaii (US)'" in loaded.notes
    utc = table(date_utc=[WHEN]).drop("date")
    assert load(utc, timezone="Asia/Tokyo").column("uploaded_at") == [WHEN]


@pytest.mark.parametrize("day", ["2025-06-15", "15 June 2025", "45823", date(2025, 6, 15)])
def test_a_date_with_no_clock_stays_on_its_day(load, day):
    assert load(table(date=[day]), timezone="Asia/Tokyo").column("uploaded_at") == ["2025-06-15 00:00:00"]


@pytest.mark.parametrize(
    "sure",
    [
        {"unix_timestamp": [1716055207]},
        {"time_utc": ["2024-05-18T20:00:07+02:00"]},
        {"id": [str(TWEET)]},
        {"url": [f"https://x.com/a/status/{TWEET}"]},
    ],
)
def test_an_unambiguous_time_wins_over_a_local_one(load, sure):
    rows = table(date=["2024-05-18 11:00:07"], **sure)
    assert load(rows, timezone="Asia/Tokyo").column("uploaded_at") == ["2024-05-18 18:00:07"]
    assert load(rows.with_columns(date=pl.lit(WHEN))).column("uploaded_at") == [WHEN]


@pytest.mark.parametrize("written", ["2024-05-18 09:00:00", "2024-05-18 09:04:31", "2024-05-18 09:07"])
def test_one_long_id_near_its_rows_time_moves_it_only_if_it_is_known_as_a_tweets(load, written):
    row, stays = table(id=[str(TWEET)], date=written), [f"{written}:00"[:19]]
    assert load(row).column("uploaded_at") == stays
    assert load(row.with_columns(platform=pl.lit("weibo"))).column("uploaded_at") == stays
    assert load(row.with_columns(platform=pl.lit("X"))).column("uploaded_at") == ["2024-05-18 18:00:07"]


def test_three_long_ids_that_agree_to_the_minute_are_tweets(load):
    ids = [str(TWEET + minutes * 60_000 * 2**22) for minutes in range(3)]
    loaded = load(table(id=ids, date=[f"2024-05-18 09:0{minute}" for minute in range(3)]))
    assert loaded.column("uploaded_at") == [f"2024-05-18 18:0{minute}:07" for minute in range(3)]


def test_tweets_show_the_order_of_day_and_month_for_other_rows(load):
    rows = table(id=[str(TWEET), "news"], date=["18/05/24 20:00:07", "03/05/24 09:00:00"])
    assert load(rows).column("uploaded_at") == ["2024-05-18 18:00:07", "2024-05-03 09:00:00"]


def test_comments_follow_the_same_rules_for_times(load):
    rows = table(document=["d", "d"], author=["a", "b"], tz=["+02:00", None], epoch=[None, 1750014060])
    assert load(rows).comments["created_at"].dt.hour().to_list() == [18, 19]


def test_combined_coordinates(load):
    points = [
        *("38.72,-9.13", "(38.72, -9.13)", "38.72 -9.13", "38.72°N 9.13°W", "9.13 W, 38.72 N", "38,72;-9,13"),
        *("POINT (-9.13 38.72)", "[-9.13, 38.72]", '{"type": "Point", "coordinates": [-9.13, 38.72]}'),
        "{'lng': -9.13, 'lat': 38.72}",
    ]
    nested = [{"type": "Point", "coordinates": [-9.13, 38.72]}, {"latitude": 38.72, "longitude": -9.13}]
    features = [{"geometry": nested[0], "properties": {"id": 1, "text": "x", "date": WHEN}}]
    for source in (
        table(coordinates=points),
        table(long_lat=["-9.13,38.72"]),
        *(json.dumps([{"id": 1, "text": "x", "date": WHEN, "location": one}]) for one in nested),
        json.dumps({"type": "FeatureCollection", "features": features}),
    ):
        assert set(load(source).documents.select("latitude", "longitude").rows()) == {(38.72, -9.13)}
    assert load(table(at=["1,2"]), mapping={"lon_lat": "at"}).column("latitude") == [2]


def test_a_named_place_or_a_whole_country_gives_no_point(load):
    assert load(table(location=["Route 66, 12 km north"])).column("latitude") == [None]
    assert load(table(bbox=["[-9, 38, -8.5, 38.5]", "[-9, 37, -6, 42]"])).column("latitude") == [38.25, None]
    assert "--map latitude=coordinates" in load(table(coordinates=["29S MC 88 85"])).notes


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("visibility", ["public", "unlisted", "followers"]),
        ("Privacy", ["EVERYONE", None, "ALL_FRIENDS"]),
        ("ispublic", [1, None, 0]),
        ("user.protected", [False, None, True]),
    ],
)
def test_rows_marked_as_not_public_stay_out(load, column, values):
    rows = table(**{column: values})
    assert (load(rows).column("id"), load(rows).count("private")) == (["p0", "p1"], 1)
    assert load(rows, include_private=True).column("private") == [None, None, True]
    comments = rows.with_columns(document=pl.lit("d"), author=pl.lit("a"))
    assert load(comments).comments["id"].to_list() == ["p0", "p1"]


@pytest.mark.parametrize(
    "marks",
    [{"visibility": [None, "direct"]}, {"Type": ["Post", "Direct Message"]}, {"recipient_id": [None, 7]}],
)
def test_direct_messages_never_load(load, marks):
    assert load(table(**marks), include_private=True, mapping={"private": ""}).column("id") == ["p0"]


def test_numbers_under_a_name_of_two_meanings_change_nothing(load):
    assert load(table(visibility=[1], zone=[3])).column("uploaded_at") == [WHEN]


def test_a_broken_row_that_may_be_private_is_not_kept(load):
    loaded = load(f"id,text,date,visibility\n1,a,{WHEN},public\n2,secret,words,{WHEN},direct\n")
    assert not loaded.rejects[0]["content"]


def test_a_platform_has_one_name(load):
    names = ["X", "Twitter", "X (Twitter)", "twitter.com", "IG", "My Forum"]
    assert load(table(platform=names)).column("platform") == [*["twitter"] * 4, "instagram", "my forum"]


def test_a_plain_table_gives_details(load):
    details = {"screen_name": ["@ann"], "display_name": ["Ann"], "likes": ["1,200"], "mentions": ["bo, cy"]}
    found = load(table(user_id=["7"], **details)).documents
    assert found.select("author", "handle", "display_name", "likes", "mentions").row(0) == (
        *("7", "ann", "Ann", 1200, ["bo", "cy"]),
    )


@pytest.mark.parametrize("written", ["2024-05-18 09:00", "18/05/2024 09:00"])
def test_a_long_id_that_looks_like_a_tweets_by_chance_moves_no_time(load, written):
    ids = [str(TWEET - days * 86_400_000 * 2**22) for days in range(0, 200, 10)]
    loaded = load(table(id=ids, date=written))
    assert (set(loaded.column("uploaded_at")), "replaced" in loaded.notes) == ({"2024-05-18 09:00:00"}, False)


def test_photos_with_no_authors_are_told_how_to_name_their_owner(load):
    photos = pl.DataFrame({"title": ["IMG_1"], "date_taken": [WHEN]})
    assert "one person's photos" in load(photos).notes
    assert "one person's photos" not in load(photos.rename({"date_taken": "created_at"})).notes
