"""Encodings, JSON as collectors write it, and workbooks with a stray cell."""

import io
import json
import zipfile

import pytest
import xlsxwriter

from graphevent.errors import InputError

WHEN = "2024-03-01 10:30:00"


def rows(*texts):
    return "id,text,date\n" + "".join(f"{n:03},{text},{WHEN}\n" for n, text in enumerate(texts))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "cp1252") for text in ("Fête à Noël", "mañana será", "it’s", "Größe", "è così", "£5 – ok")),
        ("Пожар в порту сегодня", "cp1251"),
        ("港で火事がありました", "cp932"),
        ("Pożar w Łodzi zaczął się wczoraj, straż już gasi".replace(",", ""), "cp1250"),
        ("café", "utf-16-le"),
        *((text, "utf-8") for text in ("é", "Ã©", "🎆", "charset=windows-1251 é")),
    ],
)
def test_text_loads_with_its_accents(load, text, encoding):
    loaded = load(rows(*[text] * 5).encode(encoding))
    assert loaded.column("description") == [text] * 5
    assert ("--encoding" in loaded.notes) == encoding.startswith("cp")


def test_the_first_accent_may_come_late(load):
    for encoding in ("cp1252", "utf-8"):
        loaded = load(rows(*["x" * 3000] * 100, "it’s here").encode(encoding))
        assert loaded.column("description")[-1] == "it’s here"


def test_damaged_utf8_costs_a_row_and_is_never_another_encoding(load):
    loaded = load(rows("café", "Noël", "b?d", "ok").encode().replace(b"?", b"\xff"))
    assert loaded.column("description") == ["café", "Noël", "ok"]
    assert "not utf-8 text" in loaded.rejects[0]["reason"]


def test_xml_may_declare_an_encoding_and_a_namespace(load):
    photos = f'<photos xmlns="urn:a"><photo id="1" dateTaken="{WHEN}"><title>Łódź</title></photo></photos>'
    declared = f'<?xml version="1.0" encoding="ISO-8859-2"?>{photos}'
    assert load(declared.encode("latin2")).column("title") == ["Łódź"]
    assert load(declared.replace("ISO-8859-2", "UTF-8")).column("title") == ["Łódź"]


def test_the_encoding_can_be_named(load):
    assert load(rows("Fête").encode("mac_roman"), encoding="mac_roman").column("description") == ["Fête"]


@pytest.mark.parametrize("pack", [json.dumps, lambda posts: json.dumps({"a": {"b": posts}}, indent=1)])
def test_nan_and_half_an_emoji_are_mended_but_text_is_not(load, use_tiny_pieces, pack):
    use_tiny_pieces()
    texts = ['a": NaN, }', "\\ud83d }, ]", "cut \ud83d"]
    posts = [
        {"id": 2**64 + n, "text": text, "date": WHEN, "x": ["a", float("nan")]}
        for n, text in enumerate(texts)
    ]
    loaded = load(pack(posts))
    assert loaded.column("description") == [*texts[:2], "cut \ufffd"]
    assert loaded.column("id")[0] == str(2**64)


def test_an_array_may_end_in_a_comma(load):
    assert not load(f'[{{"id": 1, "text": "a", "date": "{WHEN}"}},\n]').rejects


def test_brackets_in_text_are_no_nesting(load):
    post = json.dumps({"id": 1, "text": "[" * 300, "date": WHEN})
    assert load(post).documents.equals(load(f"[{post}]").documents)
    with pytest.raises(InputError, match="nested deeper"):
        load('[{"a": ' + '["]", ' * 300 + "1" + "]" * 300 + "}]")


def test_map_takes_a_path_of_any_depth(load):
    post = {"id": 1, "a": {"b": {"c": {"d": {"words": "deep"}}}}, "media": [{"at": WHEN, "tag": "x y"}]}
    mapping = {"description": "a.b.c.d.words", "uploaded_at": "media[0].at", "tags": "media.tag"}
    loaded = load(f"{json.dumps(post)}\n" * 2, mapping=mapping)
    assert [loaded.column(field) for field in mapping] == [["deep"], [WHEN], [["x y"]]]


def _xlsx(cell):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write(cell, "x")
    return file.getvalue()


def _ods():
    cell = '<table:table-cell office:value-type="string"><text:p>x</text:p></table:table-cell>'
    gap = '<table:table-cell table:number-columns-repeated="50"/>'
    lines = [("", cell), (' table:number-rows-repeated="900000"', gap), ("", gap + cell)]
    body = "".join(f"<table:table-row{repeat}>{cells}</table:table-row>" for repeat, cells in lines)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<d><table:table table:name="S">{body}</table:table></d>')
    return file.getvalue()


@pytest.mark.parametrize("content", [_xlsx("AU1000000"), _ods()], ids=["xlsx", "ods"])
def test_a_small_workbook_with_a_far_cell_is_refused(load, content):
    with pytest.raises(InputError, match="stray cells"):
        load(content)


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_is_cut_only_between_its_records(load, use_tiny_pieces, indent):
    use_tiny_pieces()
    text = 'like a cut: }, {"id": 1'
    posts = [{"id": n, "text": text, "date": WHEN, "media": [{"id": 0}] * (n % 4)} for n in range(10, 60)]
    posts[30]["media"] = float("nan")
    loaded = load(json.dumps(posts, indent=indent))
    assert loaded.documents.select("id", "description").rows() == [(str(n), text) for n in range(10, 60)]
    assert not loaded.count("repeated")


def test_json_that_a_script_wrote_by_hand_loads(load):
    posts = [
        {"id": n, "text": f"one }}\ntwo {n}", "date": WHEN, "media": [{"id": 0, "date": WHEN}]}
        for n in range(3)
    ]
    joined = ",\n".join(json.dumps(post, indent=2) for post in posts)
    for content in (joined, joined + ",\n", json.dumps(posts, indent=1).replace("\\n", "\n")):
        loaded = load(content)
        assert loaded.column("description") == [post["text"] for post in posts]
        assert not loaded.rejects and "ends early" not in loaded.notes


def test_a_field_of_several_lines_may_have_a_space_after_its_quote(load):
    loaded = load(rows('"one\ntwo ""x"" , y" ', "three"))
    assert loaded.column("description") == ['one\ntwo "x" , y', "three"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_line_ends_of_windows_may_lie_across_chunks(load, use_tiny_pieces, encoding):
    use_tiny_pieces()
    texts = [f"é{'x' * (n % 7)}\ny" for n in range(150)]
    content = rows(*(f'"{text}"' for text in texts)).replace("\n", "\r\n").encode(encoding)
    assert load(content, encoding=encoding).column("description") == texts
