"""The commands `run` and `demo`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from graphevent.cli.frame import command, progress, wants_json, with_options, workspace
from graphevent.cli.load import Files, load_options, note_load
from graphevent.cli.stages import MeaningOption, ModelOption, Scheduler, describe_clustering, describe_merging

if TYPE_CHECKING:
    from graphevent.stages.outcomes import RunSummary
    from graphevent.workspace import Workspace

_EVENTS_SHOWN = 10


def _show(summary: RunSummary, place: Workspace, *, is_addition: bool = False) -> None:
    from graphevent.cli.digest import read_digest, show_digest
    from graphevent.cli.explore import show_top_events

    progress().note("\n".join([*describe_clustering(summary.cluster), *describe_merging(summary.merge)]))
    has_news = is_addition and (summary.merge.clusters or summary.merge.joined) and not wants_json()
    if has_news and (news := read_digest(None, _EVENTS_SHOWN)):
        show_digest(news)
    else:
        show_top_events(_EVENTS_SHOWN, place=place)


@command()
@with_options(load_options, into="options")
def run(
    options: dict[str, Any],
    files: Files = None,
    model: ModelOption = None,
    meaning: MeaningOption = None,
    scheduler: Scheduler = None,
) -> None:
    """Load, cluster and merge, then show the top events.

    Run it again with new files to extend the events, and to see what is new.
    Example: graphevent run photos.csv --comments comments.csv
    """
    summary = workspace().run(
        files or [], model=model, meaning=meaning, scheduler=scheduler, on_load=note_load, **options
    )
    _show(summary, workspace(), is_addition=summary.merge.events > len(summary.merge.new))


@command()
def demo() -> None:
    """Find the events in a small synthetic collection.

    It stays in an empty workspace for you to explore, until you load data of your own.
    """
    with workspace().demo() as (place, summary):
        _show(summary, place)
