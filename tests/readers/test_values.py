"""What times, places, tags, text and ids mean."""

import json
import random
import time
from datetime import UTC, datetime, timedelta, timezone

import polars as pl
import pytest

from graphevent.errors import InputError

DAY = "2024-03-15"


def table(**columns):
    count = len(next(iter(columns.values())))
    return pl.DataFrame({"id": [f"{n:04}" for n in range(count)], "created_at": [DAY] * count, **columns})


def test_spellings_of_one_moment(load):
    spellings = [
        *("2024-03-15 18:30:00", "2024-03-15T18:30:00Z", "2024-03-15T20:30:00.0+02:00", "2024-03-15 18:30"),
        *("2024-03-15 13:30:00 -0500", "2024-03-15 18:30:00 UTC", "2024/3/15 18:30", "2024:03:15 18:30:00"),
        *("Fri Mar 15 18:30:00 +0000 2024", "Fri Mar 15 18: 30: 00 +0000 2024", "2024-03-15 19:30:00+01"),
        *(
            "Fri, 15 Mar 2024 14:30:00 EDT",
            "March 15th, 2024 at 6:30 PM",
            "15-Mar-24 18:30",
            "15.03.2024 18:30",
        ),
        *("Fri Mar 15 2024 19:30:00 GMT+0100 (Central European Standard Time)", "6:30 p.m. · 15 Mar 2024"),
        *("20240315T183000Z", "20240315183000", "45366.7708333333", "1710527400", "1710527400.0"),
        *("1710527400000", "1710527400000000", "1710527400000000000", "2024年3月15日 18:30"),
    ]
    loaded = load(table(created_at=spellings))
    assert dict(zip(spellings, loaded.column("uploaded_at"), strict=False)) == dict.fromkeys(
        spellings, f"{DAY} 18:30:00"
    )


@pytest.mark.parametrize(
    "layout", ["%Y-%m-%dT%H:%M:%S%z", "%d/%m/%Y %H:%M:%S %z", "%b %d, %Y %I:%M:%S %p %z"]
)
def test_random_times_agree_with_the_standard_library(load, layout):
    draw = random.Random(1)
    zones = [timezone(timedelta(minutes=minutes)) for minutes in (-570, 0, 60, 345)]
    moments = [
        datetime.fromtimestamp(draw.randrange(10**8, 2 * 10**9), draw.choice(zones)) for _ in range(300)
    ]
    loaded = load(table(created_at=[moment.strftime(layout) for moment in moments]))
    assert loaded.documents["uploaded_at"].to_list() == [moment.astimezone(UTC) for moment in moments]


def test_timezone_covers_only_times_without_an_offset(load):
    times = ["2024-07-01 12:00", "2024-07-01T12:00Z", "1719835200", "2024-03-31 02:30", "2024-10-27 02:30"]
    assert load(table(created_at=times), timezone="Europe/Paris").column("uploaded_at") == [
        *("2024-07-01 10:00:00", "2024-07-01 12:00:00", "2024-07-01 12:00:00"),
        *("2024-03-31 01:30:00", "2024-10-27 00:30:00"),
    ]
    typed = table(created_at=[datetime(2024, 7, 1, 12)])
    assert load(typed, timezone="-05:30").column("uploaded_at") == ["2024-07-01 17:30:00"]
    with pytest.raises(InputError, match="not a time zone"):
        load(typed, timezone="Mars/Olympus")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="needs tzset")
def test_the_machines_zone_never_matters(load, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Asia/Tokyo")
        time.tzset()
        loaded = load(table(created_at=["2024-07-01 12:00:00", "1719835200"]))
    time.tzset()
    assert loaded.column("uploaded_at") == ["2024-07-01 12:00:00"] * 2


def test_day_and_month(load, use_tiny_pieces):
    with pytest.raises(InputError, match=r"could be swapped in '01/02/2024' \(row 1\).*--date-order"):
        load(table(created_at=["01/02/2024"]))
    with pytest.raises(InputError, match=r"day first in '13/02/2024'.*month first in '02/13/2024'"):
        load(table(created_at=["13/02/2024", "02/13/2024"]))
    assert load(table(created_at=["01/02/2024"]), date_order="mdy").column("uploaded_at") == [
        "2024-01-02 00:00:00"
    ]
    use_tiny_pieces()
    settled_late = load(table(created_at=["01/02/2024"] * 6 + ["13/02/2024"]))
    assert settled_late.column("uploaded_at")[0] == "2024-02-01 00:00:00"


def test_impossible_times_taken_are_missing_and_the_document_stays(load):
    taken = [
        "0000-00-00 00:00:00",
        "unknown",
        "2012-02-30 10:00:00",
        "1970-01-01 00:00:00",
        "0",
        "2037-01-01",
    ]
    taken += ["9999-12-31 23:59:59", "0001-01-01 00:00:00", "2012-01-01 25:61:00", "last week", "1935-01-01"]
    loaded = load(table(date_taken=taken))
    assert loaded.column("taken_at") == [None] * 10 + ["1935-01-01 00:00:00"]
    assert "'last week' (row 10)" in loaded.notes


def test_an_epoch_rounded_by_a_spreadsheet_is_no_time(load):
    with pytest.raises(InputError, match=r"1\.71053E\+12"):
        load(table(created_at=["1.71053E+12"]))


def test_date_and_time_in_two_columns(load):
    assert load("id,Date,Time\n1,2024-03-15,18:30\n").column("uploaded_at") == [f"{DAY} 18:30:00"]


def test_a_tweet_takes_its_time_from_its_id(load):
    for header in ("Tweet ID, Tweet Text", "id,text"):
        loaded = load(f"{header}\n1212092628029698048,hello\n")
        assert (loaded.column("uploaded_at"), loaded.column("platform")) == (
            ["2019-12-31 19:26:16"],
            ["twitter"],
        )


def test_places(load):
    latitudes = ["0", "0", "45,5", "−12.5", "45°30'S", "91", "n/a", "1e1"]
    loaded = load(table(lat=latitudes, long=["0", "9", "4,25", "1", "3 W", "1", "1", "2"]))
    assert loaded.documents.select("latitude", "longitude").rows() == [
        *((None, None), (0, 9), (45.5, 4.25), (-12.5, 1), (-45.5, -3), (None, None), (None, None), (10, 2))
    ]
    with pytest.raises(InputError, match="'lat' has values that are not latitudes"):
        load(table(lat=[139.7] * 3, lon=[35.6] * 3))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["a, b c,,d", "new york", None], [["a", "b c", "d"], ["new york"], None]),
        (["a b", 'c "new york"'], [["a", "b"], ["c", "new york"]]),
        (["a b"] * 6 + ["c,d e"], [["a", "b"]] * 6 + [["c", "d", "e"]]),
        (["a b;c", "#d #e"], [["a b", "c"], ["d", "e"]]),
        (["['a b', \"it's\"]", "[]", json.dumps(["é🎆", "x,y"])], [["a b", "it's"], None, ["é🎆", "x,y"]]),
        (["[{'text': 'a', 'indices': [0, 1]}]", 'c("a", "b")', "{a,b}"], [["a"], ["a", "b"], ["a", "b"]]),
        ([[" a ", "", None, "#b", "c,d"], []], [["a", "b", "c,d"], None]),
    ],
)
def test_tags_split_as_the_file_has_them(load, cells, expected):
    assert load(table(tags=cells)).column("tags") == expected


def test_hashtags_are_tags(load):
    text = "#Fête at https://a.org/#top, #2024 (#lyon2024) a#b &#39;"
    assert load(table(text=[text, "none", None])).column("tags") == [["Fête", "lyon2024"], None, None]


def test_event_machine_tags_become_the_label_and_nothing_else(load):
    rows = table(
        tags=["a,upcoming:event=12", "lastfmevent7", "b", "upcoming:event=1"],
        machine_tags=[None, None, "geo:lat=1 lastfm:event=9", None],
        description=["see upcoming:event=12", None, None, None],
        event=[None, None, None, "given"],
        label=["no"] * 4,
        cluster=["no"] * 4,
    )
    loaded = load(rows)
    assert loaded.column("label") == ["upcoming:event=12", "lastfm:event=7", "lastfm:event=9", "given"]
    assert (loaded.column("tags"), loaded.column("description")[0]) == ([["a"], None, ["b"], None], "see")
    assert load(rows.select("id", "created_at", "label", "cluster")).column("label") == [None] * 4


def test_html_becomes_text_and_text_stays_text(load):
    texts = [
        '<p>a <a href="x?a=>">b</a></p><p>c<br>&lt;d&gt; &amp;amp;</p>',
        "1 <2 & a<b",
        "e\u0301\x00\x1b[31m",
    ]
    assert load(table(text=texts)).column("description") == ["a b\nc\n<d> &amp;", "1 <2 & a<b", "é"]


def test_ids_are_text(load):
    loaded = load(f'id,user,date\n007,NA,{DAY}\n9223372036854775809,null,{DAY}\n"=""01""",1e5,{DAY}\n')
    assert loaded.documents.select("id", "author").rows() == [
        *(("007", "NA"), ("01", "1e5"), ("9223372036854775809", "null"))
    ]
    assert load(table(id=["1.0", "2.0"])).column("id") == ["1", "2"]
    assert load(table(id=["1.0", "1.1"])).column("id") == ["1.0", "1.1"]


@pytest.mark.parametrize("column", ["id", "user_id"])
@pytest.mark.parametrize("value", ["9.06E+17", "9,06123E+17", 9.061234567890123e17])
def test_ids_that_lost_digits_are_refused(load, column, value):
    with pytest.raises(
        InputError, match=rf"row 1: .* column '{column}' has lost digits, because a spreadsheet"
    ):
        load(table(**{column: [value]}))


def test_rounded_ids_are_refused_only_if_rows_differ(load):
    header, row = "Tweet ID,text\n", "906123456789012000,{}\n"
    with pytest.raises(InputError, match=r"line 2 and 3: different rows share the id .* rounded"):
        load(header + row.format("one") + row.format("two"))
    assert load(header + row.format("one") * 2).count("repeated") == 1


def test_ids_from_content_are_stable(load):
    rows = table(user=["a", "b"], text=["x", "y"]).drop("id")
    ids = load(rows).column("id")
    assert load(rows.reverse().write_csv()).column("id") == ids
    # Graphs hold these ids, so no release may change them.
    assert ids == ["2fa3215d2e906ee0d5f7", "9008ae1677576cf2a3ad"]
