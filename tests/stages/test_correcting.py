"""`correct`: what a spreadsheet does to an export, and what a person does."""

import csv

import polars as pl
import pytest
from xlsxwriter import Workbook

from graphevent import InputError
from graphevent.explore.table_files import write_csv
from graphevent.readers import stage
from graphevent.readers.edits import is_garbled, marks, read_edited
from graphevent.stages.correcting import Event, identified, plan
from graphevent.stages.moving import NewEvent
from tests.stages.scenes import album, assert_sound, contents, event_node, events_by_author, homes

A, B, C = "e123456789012", "e1234567890ab", "e00000000000c"
NAMES = {A: "Fête à Łódź 🎆", B: "8 December 2012", C: "=1+1"}
HOMES = {
    "552783238415265792": A,
    "552783238415265793": A,
    "007": A,
    "7": B,
    "1-2": B,
    "=id": C,
    "1e5": C,
}
# As Excel shows these, and so saves them.
SHOWN = {
    **dict.fromkeys(list(HOMES)[:2], "5,52783E+17"),
    **{"007": "7", "1-2": "02-Jan", "1e5": "1,00E+05", NAMES[A]: "Fête à Lódz ??", NAMES[B]: "08-Dec-12"},
}


@pytest.fixture
def rows(tmp_path):
    table = pl.LazyFrame({"id": HOMES.keys(), "event_id": HOMES.values()}).with_columns(
        event_name=pl.col("event_id").replace(NAMES), title=pl.lit("t"), taken_at=pl.lit("2020-01-01")
    )
    write_csv(table.with_columns(marks("event_id", "event_name")), tmp_path / "export.csv")
    with (tmp_path / "export.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def saved(path, rows, how="plain"):
    cells = [list(rows[0]), *(list(row.values()) for row in rows)]
    if how == "workbook":
        with Workbook(path, {"strings_to_numbers": True, "strings_to_formulas": False}) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(cells):
                sheet.write_row(
                    number,
                    0,
                    [
                        cell.encode().decode("cp1252", "replace") if cell in NAMES.values() else cell
                        for cell in row
                    ],
                )
        return path
    is_excel = how == "excel"
    with path.open("w", encoding="cp1252" if is_excel else "utf-8", newline="") as file:
        shown = [[SHOWN.get(cell, cell) if is_excel else cell for cell in row] for row in cells]
        csv.writer(file, delimiter=";" if is_excel else ",").writerows(shown)
    return path


def planned(path, homes=HOMES, names=NAMES, former=None):
    def read_homes(ids):
        found = [(id, homes[id], names[homes[id]]) for id in ids if id in homes]
        return pl.DataFrame(found, dict.fromkeys(("document", "now", "now_name"), pl.String), orient="row")

    def find(id):
        id = (former or {}).get(id, id)
        return Event(id, names[id], list(homes.values()).count(id)) if id in names else None

    return plan(identified(read_edited(path), read_homes, lambda: list(homes)), find)


@pytest.mark.parametrize("how", ["plain", "excel", "workbook"])
def test_only_a_persons_edits_count(rows, tmp_path, how):
    assert planned(saved(tmp_path / "a", rows, how)).lines == []
    rows[1]["event_id"] = f" {B.upper()}"
    rows[2] |= {"event_id": "New", "event_name": "Crème brûlée"}
    rows[4] |= {"event_id": A, "event_name": rows[0]["event_name"]}
    rows[5]["event_name"] = "'-Sums"
    wanted = planned(saved(tmp_path / "a", rows[:0:-1], how))
    assert wanted.moves == {"552783238415265793": B, "007": NewEvent(), "1-2": A}
    assert wanted.names == {NewEvent(): "Crème brûlée", C: "-Sums"}


def test_what_the_graph_has_done_since_is_no_edit(rows, tmp_path):
    rows[0]["event_id"], rows[1]["event_id"], rows[3]["event_id"] = "new", C, C
    now = HOMES | {"552783238415265792": "e1", "007": B, "=id": B, "1e5": B}
    wanted = planned(saved(tmp_path / "a", rows), now, {A: "Renamed", B: "Joined", "e1": "Alone"}, {C: B})
    assert (wanted.moves, wanted.names) == ({"552783238415265793": B}, {})


def test_the_marks_alone_say_which_documents_are_meant(rows, tmp_path):
    rows[2]["event_id"] = C
    kept = [{name: row[name] for name in ("event_id", "as_exported")} for row in rows]
    assert planned(saved(tmp_path / "a", kept)).moves == {"007": C}


def test_a_table_with_no_marks_is_compared_with_the_graph(tmp_path):
    path = saved(tmp_path / "a", [{"ID": "007", "Event ID": B}, {"ID": "7", "Event ID": B}])
    assert (planned(path).moves, len(planned(path).notes)) == ({"007": B}, 1)
    with pytest.raises(InputError, match="lost digits"):
        planned(saved(path, [{"id": "552783238415265792", "event_id": B}], "excel"))


@pytest.mark.parametrize(
    ("edits", "fault"),
    [
        (
            {0: {"event_id": "e123456789013"}, 3: {"event_id": ""}},
            "(?s)line 2: .*Dragging.*line 5: .*no event ''",
        ),
        ({0: {"event_name": "One"}, 1: {"event_name": "Two"}}, "Keep one"),
        ({0: {"event_name": NAMES[B]}}, "change event_id too"),
        ({0: {"event_name": "x" * 501}}, "at most 500"),
        ({0: {"id": "1-2"}, 4: {"id": "552783238415265792"}}, "sorting only some columns"),
        ({0: {"as_exported": "k12"}}, "was changed"),
    ],
)
def test_a_doubtful_edit_is_refused(rows, tmp_path, edits, fault):
    with pytest.raises(InputError, match=fault):
        planned(saved(tmp_path / "a", [row | edits.get(number, {}) for number, row in enumerate(rows)]))


@pytest.mark.parametrize(
    ("was", "cell"),
    [
        ("Lyon 2012", "Nice 2012"),
        ("Fête", "Fete"),
        ("Пожар в Москве", "Пожар в Питере"),
        ("fire", "Fire"),
        ("2012", ""),
    ],
)
def test_a_small_edit_is_an_edit(was, cell):
    assert not is_garbled(cell, was)


def test_load_points_to_correct(rows, tmp_path):
    def notes():
        return " ".join(stage([saved(tmp_path / "a.csv", rows)], tmp_path / "staged").reports[0].notes)

    assert "correct" not in notes()
    rows[0]["event_id"] = "new"
    assert "graphevent correct" in notes()


def test_an_edited_workbook_is_applied_once(albums, store, cli, tmp_path, monkeypatch):
    was = events_by_author(store)
    albums.rename(was["ana"], "Kites")
    albums.export(path := tmp_path / "review.xlsx")
    albums.rename(was["cy"], "Named since")
    albums.run(album("snow", "eve", 9))
    documents, events = (
        pl.read_excel(path, sheet_name=name, infer_schema_length=0) for name in ("documents", "events")
    )
    # All of bo's go, and some come in their place.
    edits = {f"bo-jazz-{n}": was["di"] for n in range(4)} | {"cy-race-0": was["bo"], "ana-kite-0": "new"}
    documents = documents.with_columns(
        event_id=pl.col("id").replace_strict(edits, default=pl.col("event_id")),
        event_name=pl.col("id").replace_strict({"ana-kite-0": "One kite"}, default=pl.col("event_name")),
    )
    events = events.with_columns(
        name=pl.col("id").replace_strict({was["di"]: "Snow"}, default=pl.col("name"))
    )
    with Workbook(path) as book:
        documents.write_excel(book)
        events.write_excel(book)
    before = contents(store)
    monkeypatch.setattr("sys.stdin.readline", lambda: "n")
    asked = cli("correct", path)
    assert (asked.status, "Move 4 documents" in asked.err, contents(store)) == (1, True, before)

    assert "Moved 6 documents and named 2 events" in cli("correct", path, "--yes").out
    now = {document: event for document, (_, event) in homes(store).items()}
    assert [now[id] for id in ("bo-jazz-3", "di-snow-0", "cy-race-0")] == [was["di"], was["di"], was["bo"]]
    names = [
        event_node(store, now[id])["name"] for id in ("ana-kite-0", "ana-kite-1", "cy-race-1", "di-snow-0")
    ]
    assert names == ["One kite", "Kites", "Named since", "Snow"]
    assert_sound(store)
    assert albums.correct(path).events == []
