"""The commands `cluster`, `merge`, `evaluate` and `train`, and what they share with `run`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from graphevent.cli.confirm import Yes, asker
from graphevent.cli.frame import command, wants_json, workspace
from graphevent.cli.output import show_json, show_result, show_table, show_text
from graphevent.core.merging.settings import DEFAULT_ROUNDS, STRATEGIES
from graphevent.counting import counted
from graphevent.explore.wording import some
from graphevent.papers.names import METHODS
from graphevent.stages.outcomes import ClusterSummary, MergeSummary

ModelOption = Annotated[
    Path | None,
    typer.Option(
        "--model", metavar="MODEL", help="A file from `train`. [default: the graph's, else the shipped one]"
    ),
]
MeaningOption = Annotated[
    str | None,
    typer.Option(
        "--meaning",
        metavar="MODEL|FOLDER|off",
        help="An embedding on Hugging Face or in a folder. [default: the graph's, else a multilingual one]",
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, not on threads."),
]


def describe_clustering(summary: ClusterSummary) -> Iterator[str]:
    if summary.repaired:
        yield f"Updated {counted(summary.repaired, 'cluster')} whose documents had changed."
    if summary.documents:
        documents = counted(summary.documents, "document")
        if summary.revised:
            documents += f", and {summary.revised:,} recent ones again,"
        yield f"Clustered {documents} into {counted(summary.clusters, 'cluster')}."
    else:
        yield "No new documents to cluster."


def describe_merging(summary: MergeSummary) -> Iterator[str]:
    events = counted(summary.events, "event")
    if summary.rebuilt or (summary.clusters and len(summary.new) == summary.events):
        yield f"Merged {counted(summary.clusters, 'cluster')} into {events}."
        return
    joined = [f"{absorbed} into {event}" for absorbed, event in summary.joined.items()]
    changes = {"new": summary.new, "grew": summary.grew, "joined": joined, "split": summary.split}
    yield (
        f"Merged {counted(summary.clusters, 'new cluster')}; {events} in all."
        if any(changes.values())
        else f"Nothing changed; {events} in all."
    )
    yield from (f"  {len(names):,} {change}: {some(names)}" for change, names in changes.items() if names)


@command()
def cluster(
    model: ModelOption = None,
    meaning: MeaningOption = None,
    reset: Annotated[bool, typer.Option("--reset", help="First delete all clusters and events.")] = False,
    yes: Yes = False,
    scheduler: Scheduler = None,
) -> None:
    """Group new documents by content, time and place.

    Earlier clusters stay as they are. Example: graphevent cluster --model my-model.json --reset
    """
    summary = workspace().cluster(
        model=model, meaning=meaning, reset=reset, confirm=asker(yes), scheduler=scheduler
    )
    show_result(summary, *describe_clustering(summary))


@command()
def merge(
    model: Annotated[
        Path | None,
        typer.Option("--model", metavar="MODEL", help="A file from `train`. [default: the clusters' model]"),
    ] = None,
    strategy: Annotated[
        str, typer.Option("--strategy", metavar="NAME", help=f"One of {', '.join(STRATEGIES)}.")
    ] = STRATEGIES[0],
    theta: Annotated[
        float | None,
        typer.Option(
            "--theta", metavar="X", help="The probability that the last round needs. [default: the model's]"
        ),
    ] = None,
    rounds: Annotated[
        int, typer.Option("--rounds", metavar="N", help="1 is the paper's single round.")
    ] = DEFAULT_ROUNDS,
    scheduler: Scheduler = None,
) -> None:
    """Join clusters into events.

    With the last merge's settings this extends the events, and with others it rebuilds them.
    Example: graphevent merge --theta 0.9
    """
    summary = workspace().merge(
        model=model, strategy=strategy, theta=theta, rounds=rounds, scheduler=scheduler
    )
    show_result(summary, *describe_merging(summary))


@command()
def evaluate() -> None:
    """Score clusters and events against the labels.

    Example: graphevent evaluate --json
    """
    scores = workspace().evaluate()
    if wants_json():
        show_json(scores)
        return
    show_table([{"stage": stage, **scores[stage]} for stage in ("clusters", "events") if scores[stage]])
    waiting = scores["labelled"] - scores["scored"]
    show_text(
        f"Scored {counted(scores['scored'], 'labelled document')} of {scores['documents']:,}, "
        f"with {counted(scores['labels'], 'true event')}."
        + (f" Labelled but not yet clustered and merged: {waiting:,}." if waiting else "")
    )


@command()
def train(
    out: Annotated[Path, typer.Option("--out", metavar="MODEL", help="The model file to write.")],
    method: Annotated[
        str,
        typer.Option("--method", metavar="NAME", help=f"Ours, or one of the papers': {', '.join(METHODS)}."),
    ] = "graphevent",
) -> None:
    """Learn a model from the labelled documents.

    The graph is not changed. Example: graphevent train --out my-model.json
    """
    summary = workspace().train(out, method=method)
    if wants_json():
        show_json(summary)
        return
    score = f"{summary.tuning['bcubed']:.3f} on the part that tuned it, so expect less elsewhere"
    advice = f"Use it with: graphevent cluster --reset --model {summary.out}, then graphevent merge"
    if summary.held_out and summary.shipped:
        own, shipped = summary.held_out["bcubed"], summary.shipped["bcubed"]
        score = f"{own:.3f} on the latest, which were held out; the shipped model has {shipped:.3f} there"
        if own <= shipped:
            advice = (
                f"{summary.out} is no better than the shipped model. Keep to that, or label more documents."
            )
    trained = f"{counted(summary.documents, 'document')} of {counted(summary.labels, 'event')}"
    show_text(f"Trained on {trained}. B-Cubed {score}.\n{advice}")
