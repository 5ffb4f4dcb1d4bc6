"""Several sources in one load: shared ids, folders, labels; the limits; and the sample data."""

import gzip
import io
import json
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from benchmarks.exports import WRITERS, posts
from graphevent.errors import InputError
from graphevent.readers import limits

DATA = Path(__file__).parents[3] / "shared" / "data"
HEADER = "id,user,date,text,event\n"
ANN = HEADER + "1,ann,2024-03-15,a,\n2,ann,2024-03-16,b,\n"
BOB = HEADER + "1,bob,2024-04-15,c,\n2,bob,2024-04-16,d,\n"


def test_copies_of_a_post_merge_the_same_way_in_any_order(load):
    copies = [HEADER + "1,ann,2024-03-15,cut,fair\n", HEADER + "1,,2024-03-15,cut no more,\n"]
    for loaded in (load(*copies), load(*copies[::-1])):
        assert loaded.documents.select("author", "description", "label").rows() == [
            ("ann", "cut no more", "fair")
        ]


def test_equal_ids_in_two_files_overwrite_nothing(load):
    with pytest.raises(InputError, match=r"'1' is in .*input0, line 2 .*another author.*input1.*--prefix"):
        load(ANN, BOB)
    with pytest.raises(InputError, match="another platform"):
        load(WRITERS["mastodon"](posts(1)), WRITERS["twitter-v1"](posts(1)))


@pytest.mark.parametrize("header", ["id,text,date", "id,text,date,document,author"])
def test_tables_that_count_from_one_on_the_same_day_are_not_merged(load, header):
    end = ",2025-06-15" + ",9,ann" * ("author" in header) + "\n"
    morning, evening = f"{header}\n1,Fire at the harbour{end}", f"{header}\n1,Concert tonight{end}"
    with pytest.raises(InputError, match=r"another text.*--prefix"):
        load(morning, evening)
    assert load(morning, morning.replace("harbour", "harbour now")).count("repeated") == 1


def test_equal_ids_in_one_file_are_all_rejected(load):
    loaded = load(ANN + "3,ann,2024-03-17,e,\n1,ann,2025-01-01,f,\n")
    assert loaded.column("id") == ["2", "3"]
    assert [row["place"] for row in loaded.rejects] == ["line 2", "line 5"]


def test_tables_in_a_folder_that_each_count_from_one(load, write):
    folder = write("in/ann.csv", ANN).parent
    write("in/bob.csv", BOB)
    assert load(folder).column("id") == ["1", "2", "bob.csv:1", "bob.csv:2"]
    write("in/comments.csv", "document,author\n1,cy\n")
    with pytest.raises(InputError, match="--prefix"):
        load(folder)


def test_a_folder_loads_its_posts_comments_and_labels(load, write):
    folder = write("in [1]/deep/posts.csv", ANN).parent.parent
    write("in [1]/comments.csv", "document,author\n1,cy\n")
    write("in [1]/truth.csv", "id,event\n2,fair\n")
    write("in [1]/LICENSE", "Permission is granted, free of charge, to all.\n")
    write("in [1]/README.md", "Columns:\nid, author, date\nSee above.\n")
    write("in [1]/app.js", "a," * 9000)
    write("in [1]/photo.jpg", b"\xff\xd8\xff\xe0\x00")
    loaded = load(folder)
    assert (loaded.column("label"), loaded.comments.height) == ([None, "fair"], 1)
    assert [report.format for report in loaded.reports].count("skipped") == 4


def test_many_small_files_are_reported_as_one(load, write):
    paths = [write(f"in/{post.id}.json", WRITERS["twitter-v1"]([post])) for post in posts(40)]
    (report,) = load(paths[0].parent).reports
    assert (report.documents, report.source.endswith("(40 files)")) == (40, True)


@pytest.mark.parametrize("labels", ["cluster\tdocument_id\n7\t1\n8\t2\n", "7\t1\n8\t2\n", "1,7\n2,8\n9,9\n"])
def test_label_files(load, write, labels):
    assert load(ANN, labels=write("labels", labels)).column("label") == ["7", "8"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [("id,event\n9,a\n", "names no document"), ("id,event\n1,a\n1,b\n", "several events")],
)
def test_useless_labels_are_refused(load, write, labels, message):
    with pytest.raises(InputError, match=message):
        load(ANN, labels=write("labels", labels))


def test_long_ids_and_fields_reject_their_row(load):
    rows = f"{'9' * 1001},a,2024-03-15,x,\n4,a,2024-03-15,{'x' * (limits.FIELD_BYTES + 1)},\n"
    assert [row["reason"] for row in load(ANN + rows).rejects] == [
        *("its id is over the limit of 1,000 bytes", "its description is over the limit of 1 MB")
    ]


def _zip_of(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("posts.csv", content)
    return file.getvalue()


def _far_corner():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", "x")
    return file.getvalue()


LONG = "x" * 3 * 2**20
DEEP = '{"id": "1", "a": ' + "[" * 5000 + "]" * 5000 + "}"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ANN + LONG, "longer than the limit"),
        (LONG, "longer than the limit"),
        (json.dumps({"id": 1, "text": LONG}), "longer than the limit"),
        (json.dumps([{"id": 1, "text": LONG}]), "longer than the limit"),
        (f"<photos><photo><title>{LONG}</title></photo></photos>", "longer than the limit"),
        (DEEP + "\n" + DEEP, "nested deeper"),
        (f"[{DEEP}]", "nested deeper"),
        ("<photos>" + "<a>" * 5000, "nested deeper"),
        (gzip.compress(ANN.encode() + b"\n" * 2**23), "expands"),
        (_zip_of(b"\n" * 2**23), "expands"),
        ("id," * 6000 + "\n", "columns"),
        (_far_corner(), "stray cells"),
        ('<!DOCTYPE photos [<!ENTITY a "b">]><photos><photo id="&a;"/></photos>', "entities"),
    ],
    ids=range(13),
)
def test_input_past_a_limit_is_refused(load, monkeypatch, content, message):
    for name in ("RECORD_BYTES", "EXPANSION_ALLOWANCE", "CHUNK_BYTES"):
        monkeypatch.setattr(limits, name, 2**20)
    with pytest.raises(InputError, match=message):
        load(content)


@pytest.mark.skipif(not DATA.is_dir(), reason="needs the sample data")
@pytest.mark.parametrize(
    ("path", "documents", "comments", "labelled"),
    [
        ("real/sed2013", 1799, 0, 1799),
        ("real/pheme", 5802, 96638, 5802),
        ("real/unlabelled", 5417 + 7977, 0, 58),
        ("real/verifying-multimedia", 15629, 0, 0),
        ("formats", 5996, 124, 58),
    ],
)
def test_sample_data_loads_with_no_options(load, path, documents, comments, labelled):
    loaded = load(DATA / path)
    assert (loaded.documents.height, loaded.comments.height) == (documents, comments)
    assert loaded.documents["label"].count() == labelled


def test_a_missing_file_is_named(load, tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv does not exist"):
        load(tmp_path / "absent.csv")
