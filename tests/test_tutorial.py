"""The tutorial's commands, run as they stand."""

import io
import re
import shlex
from pathlib import Path

import polars as pl
from xlsxwriter import Workbook

from tests.stages.affairs import affair

PAGE = Path(__file__).parents[1] / "docs" / "tutorial.md"


def sheets(path):
    return pl.read_excel(path, sheet_id=0, infer_schema_length=0)


def review(path):
    tables = sheets(path)
    tables["documents"] = tables["documents"].with_columns(
        event_id=pl.when(id="oil-3").then(pl.lit("new")).otherwise("event_id"),
        event_name=pl.when(id="oil-4").then(pl.lit("The wreck")).otherwise("event_name"),
    )
    with Workbook(path) as book:
        for name, table in tables.items():
            table.write_excel(book, name)


def test_the_tutorial_ends_in_a_corrected_table_with_no_names(workspace, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    affair().write_csv("posts.csv")
    for line in re.findall(r"^ {4}graphevent (.*)", PAGE.read_text(encoding="utf-8"), re.M):
        if "EVENT" in line:
            line = line.replace("EVENT", workspace.documents().filter(id="oil-4")["event_id"].item())
        if line.startswith("correct "):
            book = sheets("review.xlsx")
            review("review.xlsx")
        outcome = cli(*shlex.split(line))
        assert outcome.status == 0, (line, outcome.err)

    for name, column in (("events", "event_id"), ("stories", "story_id"), ("developments", "development_id")):
        assert set(book[name]["id"]) == set(book["documents"][column].drop_nulls()) != set()
    table, events = pl.read_csv("table.csv"), pl.read_csv("events.csv")
    wreck = events.filter(name="The wreck")["id"].item()
    assert table.filter(event_id=wreck).height == 23
    assert "1 move of documents to another event, 1 renaming and 1 muted word" in outcome.out

    workspace.export("all.xlsx", pseudonymise=True)
    written = "".join(sheet.write_csv() for sheet in [table, *sheets("all.xlsx").values()])
    workspace.report("all.html", pseudonymise=True)
    page = Path("all.html").read_text(encoding="utf-8").partition('id="data"')[2].partition("</script>")[0]
    figure = Path("figure.svg").read_text(encoding="utf-8")
    assert ("story-" in page, "development-" in page, "The wreck" in figure) == (True, True, True)
    assert not re.search(r"by-|oil-\d|\b[cesd][0-9a-f]{12}\b", written + page + figure)
