from graphevent.cli.load import describe_sources
from graphevent.readers.report import SourceReport
from graphevent.stages.load_summary import LoadSummary


def test_every_skipped_file_is_named_however_many_files_came_before():
    loaded = [SourceReport(f"{number}.csv", "csv") for number in range(9)]
    skipped = [SourceReport(name, "skipped", notes=["It is empty."]) for name in ("a.csv", "b.csv")]
    lines = list(describe_sources(LoadSummary(sources=loaded + skipped)))
    assert lines[8:] == [
        *("a.csv: skipped", "  It is empty.", "b.csv: skipped", "  It is empty."),
        "and 1 more file, which `load --dry-run` lists",
    ]
