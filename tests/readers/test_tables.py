"""Tables as people save them, and what happens to the rows that cannot be used."""

import csv
import gzip
import io
import json
import random

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from graphevent.errors import InputError
from graphevent.readers.containers import delimited

CLEAN = 'id,user,text,date,lat,lon\n1,ann,"a, b",2024-03-15,1.5,2\n2,bob,é,2024-03-16,3,4\n'


def workbook(**sheets):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "ID;User;Text;Date;Lat;Lon\r1;ann;a, b;15/03/2024;1,5;2\r2;bob;é;16/03/2024;3;4",
        "Posts, March\nAuthor,Ann\n\n" + CLEAN.replace("\n2,", "\n\n  \n,,,,,\n2,"),
        "sep=,\n" + CLEAN.replace("\n", ",\n"),
        'id, user, text, date, lat, lon\n1, ann, "a, b", 2024-03-15, 1.5, 2\n2, bob, é, 2024-03-16, 3, 4,,\n',
        CLEAN.replace("\n2,", "\nid,user,text,date,lat,lon\n2,"),
        "// posts\n" + pl.read_csv(CLEAN.encode()).write_json(),
        json.dumps({"count": 2, "posts": pl.read_csv(CLEAN.encode()).to_dicts()}, indent=1),
        "\n".join(json.dumps(row, indent=1) for row in pl.read_csv(CLEAN.encode()).to_dicts()),
        workbook(About=[["Notes"]], Posts=[["Title"], [], *csv.reader(io.StringIO(CLEAN))]),
    ],
    ids=range(9),
)
def test_untidy_files_read_as_clean_ones(load, content):
    loaded = load(content)
    assert loaded.documents.equals(load(CLEAN).documents)
    assert not loaded.rejects


@pytest.mark.parametrize("separator", [",", "\t", ";"])
def test_random_tables_agree_with_the_csv_module(load, separator, use_tiny_pieces, monkeypatch):
    draw = random.Random(5)
    texts = ["x" + "".join(draw.choices('ab ,;\t"\n\\é🎆', k=draw.randrange(9))) + "x" for _ in range(60)]
    file = io.StringIO()
    rows = [(f"{number:03}", text, "2024-03-15", "ann") for number, text in enumerate(texts)]
    csv.writer(file, delimiter=separator).writerows([("id", "text", "date", "user"), *rows])
    assert load(file.getvalue()).column("description") == texts
    use_tiny_pieces()
    monkeypatch.setattr(delimited, "_LOOKAHEAD", 80)
    assert load(file.getvalue()).column("description") == texts


def test_bare_quotes_swallow_no_rows(load):
    texts = ['"opens', 'closes"', '5" disk', '"a" and "b" too', '"never closed', "last"]
    rows = "".join(f"{number}\t{text}\t2024-03-15\n" for number, text in enumerate(texts))
    assert load("id\ttext\tdate\n" + rows).column("description") == texts
    assert load('id,text,date\n1,"say "hi", ok",2024-03-15\n2,5" x,2024-03-15\n').column("description") == [
        *('say "hi", ok', '5" x')
    ]


def test_lone_surrogates_load(load):
    row = {"id": "1", "text": "a\ud83d b", "date": "2024-03-15"}
    xml = (
        '<photos><photo id="1" dateTaken="2024-03-15"><description>a&#55357; b</description></photo></photos>'
    )
    frame = pd.DataFrame([row], dtype=object)
    for source in (json.dumps(row), "id,text,date\n" + ",".join(row.values()), xml, frame):
        assert load(source).column("description") == ["a\ufffd b"]


def test_bad_rows_go_to_a_file_with_place_and_reason(load):
    good = "".join(f'{number},"two\nlines",2024-03-15\n' for number in range(5))
    loaded = load(f'id,text,date\n{good}\n=6,a,b,c\n7,x,soon\n,x,2024-03-15\n9,x,"2024-03-1')
    assert sorted((row["place"], row["reason"]) for row in loaded.rejects) == [
        ("line 13", "it has 4 fields where the header has 3"),
        ("line 14", "its time 'soon' is not a usable date"),
        ("line 15", "it has no id"),
        ("line 16", "it is cut off inside a quoted field"),
    ]
    assert loaded.rejects[0]["content"] == "'=6,a,b,c"


def test_an_interrupted_download_keeps_its_whole_rows(load):
    packed = gzip.compress(b"id,date,text\n" + b"".join(b"%d,2024-03-15,whole\n" % n for n in range(5000)))
    loaded = load(packed[: len(packed) // 2])
    assert loaded.documents.height > 2000
    assert set(loaded.column("description")) == {"whole"}
    assert "ends early" in loaded.notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,date\n", "has no rows"),
        ("Dear reader\n", "not a table"),
        ("id,text,when\n1,a,2024-03-15\n", r"no column of times.*'when'.*--map uploaded_at=COLUMN"),
        ("id,date\n1,x\n2,y\n3,2024-03-15\n", r"2 of 3 rows cannot be used.*line 2: its time 'x'"),
        ('[{"id": 1, "date": "2024-03-15}, {"id": 2}, {"id": 3}, {"id": "4"}]', "record 1: .*not valid JSON"),
        ("<photos><photo>a & b</photo></photos>", r"not well-formed XML .*line 1"),
        ('{"a": [{"id": 1, "date": 1710527400}], "b": [{"id": 2}]}', "more than one list"),
        (b"PAR1 and nothing else", "cannot be read"),
        (b"PK\x03\x04 and nothing else", "damaged zip"),
        (workbook(S=[["id", "date"], [906123456789012345, "2024-03-15"]]), "row 2: .* has lost digits"),
    ],
    ids=range(11),
)
def test_refusals_name_the_file_and_the_cause(load, content, message):
    with pytest.raises(InputError, match=f"input0.*{message}"):
        load(content)


def test_mapping(load, write):
    content = "photo_id,Who,when,user,kind of thing\n1,ann,2024-03-15,other,fair\n"
    comments = write("comments.csv", "photo_id,who\n1,bob\n")
    mapping = {"id": "photo_id", "author": "who", "taken_at": "when", "event": "kind of thing"}
    loaded = load(content, mapping=mapping, comments=[comments])
    assert loaded.reports[0].understood == {
        **{"id": "photo_id", "author": "Who", "taken_at": "when", "label": "kind of thing"}
    }
    assert loaded.comments.select("parent", "author", "kind").rows() == [("1", "bob", "reply")]
    assert load(CLEAN, mapping={"author": ""}).column("author") == [None, None]
    with pytest.raises(InputError, match="no column 'heading'"):
        load(CLEAN, mapping={"title": "heading"})
    with pytest.raises(InputError, match="'colour' is not a field"):
        load(CLEAN, mapping={"colour": "text"})


def test_json_keys_may_be_nested_or_late(load):
    rows = [{"id": n, "user": {"id": 7}, "date": "2024-03-15"} for n in range(1, 300)]
    loaded = load(
        "\n".join(map(json.dumps, [*rows, {**rows[0], "id": 0, "title": "late", "lat": float("nan")}]))
    )
    assert (loaded.column("title")[0], set(loaded.column("author"))) == ("late", {"7"})


def test_frames(load):
    frame = pd.DataFrame(
        {
            "user": pd.Series([7, None], dtype="Int64"),
            "tags": [["a b"], float("nan")],
            "date": pd.to_datetime(["2024-03-15 12:00"] * 2).tz_localize("Europe/Paris"),
            "parent": [float("nan"), 1.0],
        }
    ).set_index(pd.Index([1, 2], name="id"))
    loaded = load(frame)
    assert loaded.documents.select("id", "author", "tags", "parent").rows() == [
        *(("1", "7", ["a b"], None), ("2", None, None, "1"))
    ]
    assert loaded.column("uploaded_at") == ["2024-03-15 11:00:00"] * 2
    assert load(pl.scan_csv(CLEAN.encode())).documents.equals(load(CLEAN).documents)


def test_comments_without_ids_keep_their_number(load):
    content = "document,author,kind\n1,a,\n1,a,\n1,b,Like\n1,,\n1,c,shrug\n"
    loaded = load(content)
    assert sorted(loaded.comments.select("author", "kind").rows()) == [("a", "reply")] * 2 + [
        ("b", "favourite")
    ]
    assert loaded.count("rejected") == 2
    assert load(content, content).comments.equals(loaded.comments)


def test_a_hidden_sheet_is_not_read_and_one_rounded_id_among_whole_ones_is_found(load):
    def book(last_id):
        with xlsxwriter.Workbook(file := io.BytesIO()) as book:
            for name, ids in (("Shown", ["9061234567890123", last_id]), ("Old", ["1"])):
                sheet = book.add_worksheet(name)
                for number, row in enumerate([["id", "date"], *([one, "2024-03-15"] for one in ids)]):
                    sheet.write_row(number, 0, row)
            sheet.hide()
        return file.getvalue()

    assert load(book("9061234567890124")).column("id") == ["9061234567890123", "9061234567890124"]
    with pytest.raises(InputError, match=r"row 3: .* has lost digits"):
        load(book(9061234567890124))
