import zipfile
from datetime import UTC, datetime

import fastexcel
import polars as pl

from graphevent.explore import workbooks
from graphevent.readers import stage
from tests.explore.sample import AWKWARD, AWKWARD_IDS
from tests.stages.affairs import affair

WHEN = datetime(2020, 12, 8, 18, 30, 5, tzinfo=UTC)


def sheets(path):
    book = fastexcel.read_excel(path)
    return {name: book.load_sheet(name).to_polars() for name in book.sheet_names}


def test_text_stays_text_and_rows_go_on_in_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "SHEET_ROWS", 10)
    texts = [*AWKWARD, *AWKWARD_IDS, "{=1+1}", "1e5", "<r><t>markup</t></r>", "_x0041_"]
    table = pl.LazyFrame({"id": texts}).with_columns(at=WHEN, old=datetime(1850, 1, 2, tzinfo=UTC), likes=3)
    workbooks.write_workbook({"documents": table, "events": table.clear()}, path := tmp_path / "a.xlsx")
    read = sheets(path)
    assert list(read) == ["documents", "documents 2", "documents 3", "events"]
    rows = pl.concat(list(read.values())[:3])
    assert rows["id"].to_list() == texts
    assert rows.row(0)[1:] == (WHEN.replace(tzinfo=None), "1850-01-02T00:00:00Z", 3)
    with zipfile.ZipFile(path) as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


def test_a_long_text_goes_on_in_further_columns_and_loads_whole(tmp_path):
    texts = ["word " * 7_000 + "end", "🎆" * 17_000, "x" * 32_767]
    table = pl.LazyFrame({"id": ["a", "b", "c"], "cluster_id": "c", "event_id": "e", "event_name": "n"})
    table = table.with_columns(description=pl.Series(texts), uploaded_at=WHEN)
    workbooks.write_workbook({"documents": table}, path := tmp_path / "a.xlsx")
    cells = sheets(path)["documents"].select("^description.*$")
    assert max(len(cell.encode("utf-16-le")) for row in cells.rows() for cell in row if cell) == 2 * 32_767
    assert pl.read_parquet(stage([path], tmp_path / "staged").documents)["description"].to_list() == texts


def test_no_sheet_tells_of_another_events_private_posts(workspace, tmp_path):
    posts = affair().with_columns(private=pl.col("text").str.contains("Osric"))
    workspace.run(posts, include_private=True)
    wreck = workspace.documents().filter(id="oil-3")["event_id"].item()
    for include_private in (False, True):
        written = workspace.export(tmp_path / "a.xlsx", only=wreck, include_private=include_private)
        assert (written.counts["events"], written.counts["stories"]) == (1, include_private)
