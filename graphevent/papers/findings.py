"""The papers' conclusions, each checked against an experiment's results."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from graphevent.papers.names import CLASSIFIERS, ENSEMBLES, FEATURES, MERGES

_BASELINES = ("All-Text", "Tags")
_LEARNED = (*ENSEMBLES, *CLASSIFIERS)


def check_findings(results: dict[str, Any]) -> dict[str, bool]:
    """Whether each holds, unless it needs a missing result. "Beats" means on NMI and B-Cubed both."""
    test, validation = results["test"], results["validation"]

    def beat(winners: Any, losers: Any, scores: Any = test, measures: Any = ("nmi", "bcubed")) -> bool:
        # A list, so that a missing method always raises.
        wins = [scores[a][by] > scores[b][by] for a in winners for b in losers if a != b for by in measures]
        return all(wins)

    def samplings(*contests: tuple[str, str]) -> bool:
        wins = [
            beat([f"{name}:{a}"], [f"{name}:{b}"], validation) for name in CLASSIFIERS for a, b in contests
        ]
        return all(wins)

    def significantly_better() -> bool:
        ranks, groups = results["significance"]["mean_ranks"], results["significance"]["groups"]
        pairs = [(a, b, ranks[a] < ranks[b]) for a in CLASSIFIERS for b in _BASELINES]
        return all(ahead and not any(a in group and b in group for group in groups) for a, b, ahead in pairs)

    def weight(name: str, feature: str) -> float:
        return {each["name"]: each["weight"] for each in results["methods"][name]["features"]}[feature]

    claims: dict[str, Callable[[], bool]] = {
        "Sampling by time beats sampling at random": lambda: samplings(
            ("TIME-DC", "RANDOM-DC"), ("TIME-DD", "RANDOM-DD")
        ),
        "Document-centroid pairs beat document-document pairs": lambda: samplings(
            ("TIME-DC", "TIME-DD"), ("RANDOM-DC", "RANDOM-DD")
        ),
        "All-Text is the best single feature": lambda: beat(["All-Text"], set(FEATURES) & set(test)),
        "Every learned similarity beats All-Text and Tags": lambda: beat(_LEARNED, _BASELINES),
        "The classifiers beat the ensembles": lambda: beat(CLASSIFIERS, ENSEMBLES),
        "CLASS-LR is the best learned similarity": lambda: beat(["CLASS-LR"], _LEARNED),
        "ENS-PART is the weakest learned similarity": lambda: beat(_LEARNED, ["ENS-PART"]),
        "The classifiers are significantly better than All-Text and Tags": significantly_better,
        "Both classifiers weigh Location-Proximity negatively": lambda: (
            max(weight(name, "Location-Proximity") for name in CLASSIFIERS) < 0
        ),
        "Every merge strategy raises recall and lowers precision": lambda: (
            beat(MERGES, ["CLASS-LR"], measures=["recall"])
            and beat(["CLASS-LR"], MERGES, measures=["precision"])
        ),
        "Merge-FCFS-θ raises B-Cubed": lambda: beat(["Merge-FCFS-θ"], ["CLASS-LR"], measures=["bcubed"]),
        "Merge-ALL and Merge-FCFS lower B-Cubed": lambda: beat(
            ["CLASS-LR"], ["Merge-ALL", "Merge-FCFS"], measures=["bcubed"]
        ),
    }
    findings = {}
    for claim, holds in claims.items():
        with suppress(KeyError):
            findings[claim] = holds()
    return findings
