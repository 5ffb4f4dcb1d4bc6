"""An experiment's results as tables, for the terminal, the CSV files and the page alike."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from graphevent.papers.names import (
    ABLATION,
    CLASSIFIERS,
    DEFAULT,
    FEATURES,
    MERGES,
    METHODS,
    PLACE,
    TEXTS,
    TIME,
)
from graphevent.papers.proximity import ANTIPODES_METRES, YEAR_MINUTES

Results = dict[str, Any]
FEW_EVENTS = 20
_MEASURES = {
    "nmi": "NMI",
    "bcubed": "B-Cubed",
    "precision": "Precision",
    "recall": "Recall",
    "count": "Groups",
}
_SHARES = {
    ("commenting", "commented"): "Authors who commented on another's document",
    ("commenting", "within_one_event"): "Of those, within one event of their own only",
    ("commenting", "mostly_inside"): "Of those, mostly inside their own events",
    ("splits", "split"): "Events that CLASS-LR splits",
    ("splits", "into_pure_clusters"): "Of those, into pure clusters only",
}
_SUBJECTS = {
    "commenting": "the comment statistics",
    "splits": "the shares of split events",
    "merge_classifier": "the merge classifier",
    "significance": "the Friedman and Nemenyi tests",
    ABLATION[-1]: "the step with comments",
}


class Table(NamedTuple):
    title: str
    rows: list[dict[str, Any]]
    missing: Sequence[str] = ()  # a sentence for each reason that a row is absent
    note: str = ""


def cautions(results: Results) -> list[str]:
    few = [
        f"the {_words(name)} set has {part['events']}"
        for name, part in results["sets"].items()
        if part["events"] < FEW_EVENTS
    ]
    return [f"Scores that rest on few events are rough: {', '.join(few)}."] if few else []


def tables_of(results: Results) -> dict[str, Table]:
    """By name, in the order of the page."""
    sampled = list(results["published"]["validation"])
    tables = {
        "validation": Table(
            "First paper, Table 1: training samples, on the validation set",
            _scores(results, "validation", sampled, "validation", ("nmi", "bcubed")),
            _reasons(results, sampled),
            "The later tables use TIME-DC.",
        ),
        "test": Table(
            "First paper, Table 2: the methods, on the test set",
            _scores(results, "test", METHODS, "test", ("nmi", "bcubed")),
            _reasons(results, METHODS),
        ),
        "events": _events(results),
        "significance": _significance(results),
        "weights": _weights(results),
        "comments": Table(
            "Second paper, section 2: comments and splits, on the validation set",
            [
                {"Share": label, "Here": results[key][share], "Published": results["published"][key][share]}
                for (key, share), label in _SHARES.items()
                if key in results
            ],
            _reasons(results, ["commenting", "splits"]),
        ),
        "merge-classifier": _merge_classifier(results),
        "merging": Table(
            "Second paper, Table 1: merging on comments, on the test set",
            _scores(results, "test", ["CLASS-LR", *MERGES], "merging", ("bcubed", "precision", "recall")),
            _reasons(results, MERGES),
        ),
        "ablation": Table(
            "Our default, step by step, on the test set",
            [{"Step": step, **_measured(row, _MEASURES)} for step, row in results["ablation"].items()],
            _reasons(results, ABLATION),
            "The shipped model, as `graphevent run` uses it. It sees no label of this collection.",
        ),
        "findings": Table(
            "The papers' findings, on this collection",
            [
                {"Finding": claim, "Holds": "yes" if holds else "no"}
                for claim, holds in results["findings"].items()
            ],
            note="To beat a method is to score higher on both NMI and B-Cubed, by any margin.",
        ),
    }
    if "independent_test" in results:
        rows = results["independent_test"]
        tables["independent-test"] = Table(
            "The methods, on the independent test set",
            [{"Method": name, **_measured(row, _MEASURES)} for name, row in rows.items()],
        )
    return tables


def _words(name: str) -> str:
    return name.replace("_", " ")


def _measured(row: dict[str, float], measures: Iterable[str], prefix: str = "") -> dict[str, Any]:
    return {prefix + _MEASURES[measure]: row.get(measure) for measure in measures}


def _scores(
    results: Results, where: str, names: Iterable[str], paper: str, measures: Sequence[str]
) -> list[dict[str, Any]]:
    published = results["published"][paper]
    return [
        {
            "Method": name,
            **_measured(results[where][name], measures),
            **_measured(published.get(name, {}), measures, "Published "),
        }
        for name in (*names, DEFAULT)
        if name in results[where]
    ]


def _reasons(results: Results, names: Iterable[str]) -> list[str]:
    subjects: dict[str, list[str]] = {}
    for name in names:
        if reason := results["not_possible"].get(name):
            subjects.setdefault(reason, []).append(_SUBJECTS.get(name, name))
    return [f"Left out, because {reason}: {', '.join(missing)}." for reason, missing in subjects.items()]


def _events(results: Results) -> Table:
    found = results["events"] | {"CLASS-LR, published": results["published"]["events"]}
    columns = ("title", "date", "location", "documents", "purity")
    return Table(
        "First paper, Table 3: some events found in the test set",
        [
            {"Method": name, **{column.title(): event.get(column) for column in columns}}
            for name, events in found.items()
            for event in events
        ],
        _reasons(results, ["CLASS-LR"]),
        "Each method's first five, named and ranked as by `graphevent events`. Purity is the "
        "share of the documents that have the commonest label.",
    )


def _significance(results: Results) -> Table:
    title = "First paper, section 7.2: NMI on ten slices of the test set"
    if not (test := results.get("significance")):
        return Table(title, [], _reasons(results, ["significance"]))
    rows = [
        {
            "Method": name,
            "Mean rank": rank,
            "Lowest NMI": min(test["nmi"][name]),
            "Highest NMI": max(test["nmi"][name]),
        }
        for name, rank in test["mean_ranks"].items()
    ]
    note = (
        f"Friedman test: χ² = {test['friedman_statistic']:.1f}, p = {test['friedman_p']:.2g}. "
        f"Nemenyi test: mean ranks must differ by {test['critical_difference']:.2f} for p < 0.05."
    )
    return Table(title, rows, note=note)


def _weights(results: Results) -> Table:
    methods = results["methods"]
    columns = {"Ensembles": "ENS-SIM", **{name: name for name in CLASSIFIERS}}
    weights = {
        column: {each["name"]: each["weight"] for each in methods[name]["features"]}
        for column, name in columns.items()
        if name in methods
    }
    rows = [
        {
            "Feature": feature,
            "Setting": _setting(methods[feature]["features"][0]),
            "Published setting": results["published"]["text_settings"].get(feature),
            "Threshold": _threshold(feature, methods[feature]["threshold"]),
            **{column: weight_of[feature] for column, weight_of in weights.items()},
        }
        for feature in FEATURES
        if feature in methods
    ]
    tuned = ", ".join(
        f"{name} {methods[name]['threshold']:g}" for name in METHODS[len(FEATURES) :] if name in methods
    )
    return Table(
        "First paper, section 7.2: each feature's setting, threshold and learned weights",
        rows,
        _reasons(results, FEATURES),
        f"In each column the weights' sizes add up to 1. Thresholds of the combined similarities: {tuned}.",
    )


def _setting(feature: dict[str, Any]) -> str | None:
    steps = ["stemmed"] * feature["stemming"] + ["no stop words"] * feature["drop_stop_words"]
    return (", ".join(steps) or "plain") if feature["name"] in TEXTS else None


def _threshold(feature: str, threshold: float) -> str:
    if feature == TIME:
        return f"within {(1 - threshold) * YEAR_MINUTES / 60:,.2f} hours"
    if feature == PLACE:
        return f"within {(1 - threshold) * ANTIPODES_METRES / 1000:,.2f} km"
    return f"{threshold:.2f}"


def _merge_classifier(results: Results) -> Table:
    title = "Second paper, section 3: the merge classifier, on linked pairs of pure clusters"
    if not (report := results.get("merge_classifier")):
        return Table(title, [], _reasons(results, ["merge_classifier"]))
    published = results["published"]["merge_classifier"]
    counts = {name: report[name] for name in results["sets"] if name in report} | {"published": published}
    columns = ("pairs", "same_event", "false_positives", "false_negatives")
    rows = [
        {"Set": _words(name), **{_words(column).capitalize(): row.get(column) for column in columns}}
        for name, row in counts.items()
    ]
    note = (
        f"It learns from the validation pairs; a false merge costs {report['cost']:g} times a missed one. "
        f"θ = {report['theta']:g} (published: {published['theta']:g})."
    )
    return Table(title, rows, note=note)
