"""The command `experiment`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from graphevent.cli.frame import command, wants_json, with_options, workspace
from graphevent.cli.load import Files, load_options
from graphevent.cli.output import show_json, show_table, show_text
from graphevent.papers.names import DEFAULT_FOLDER

_SHOWN = ("test", "merging", "independent-test", "ablation")


@command()
@with_options(load_options, into="options")
def experiment(
    options: dict[str, Any],
    files: Files = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")] = Path(
        DEFAULT_FOLDER
    ),
    test: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A second collection, used only for testing.")
    ] = None,
    test_comments: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Its comments.")] = None,
    test_labels: Annotated[Path | None, typer.Option(metavar="FILE", help="Its labels.")] = None,
) -> None:
    """Rerun both papers on labelled files, beside our default.

    The workspace is not touched. Example: graphevent experiment photos.csv --comments comments.csv
    """
    results = workspace().experiment(
        files or [], **options, test=test, test_comments=test_comments, test_labels=test_labels, out=out
    )
    if wants_json():
        show_json(results)
        return

    from graphevent.papers.output import PAGE
    from graphevent.papers.tables import cautions, tables_of

    tables = tables_of(results)
    for table in (tables[name] for name in _SHOWN if name in tables):
        show_table(table.rows, title=table.title)
        show_text("".join(f"{reason}\n" for reason in table.missing))
    show_text("\n".join([*cautions(results), f"All tables and figures: {out / PAGE}"]))
