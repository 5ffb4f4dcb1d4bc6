"""How a graph's events were found, as facts and as a paragraph for a paper."""

import json
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any

from graphevent.core.merging.settings import MergeSettings
from graphevent.core.model import METHOD, fingerprint, read_model_file
from graphevent.counting import counted
from graphevent.explore.lookup import Row
from graphevent.explore.wording import with_and
from graphevent.graph.connection import Store
from graphevent.graph.inputs import read_counts
from graphevent.graph.state import read_note, read_state
from graphevent.graph.status import graph_counts
from graphevent.stages.undoing import list_corrections
from graphevent.summaries.kinds import KINDS

REFERENCES = (
    "Hila Becker, Mor Naaman and Luis Gravano (2010). Learning Similarity Metrics for Event Identification "
    "in Social Media. WSDM 2010.",
    "Hila Becker, Bai Xiao, Mor Naaman and Luis Gravano. Exploiting Social Links for Event Identification in "
    "Social Media.",
)
_LEFT_OUT = {
    "repeated": "as repeated",
    "not_posts": "as not posts",
    "rejected": "as unreadable",
    "private": "as not public",
    "deleted": "as deleted at the source",
}
_STRATEGIES = {"fcfs-theta": "Merge-FCFS-θ", "fcfs": "Merge-FCFS", "all": "Merge-All"}


def methods(store: Store) -> Row:
    state, held = read_state(store), graph_counts(store)
    clustering, merging = (json.loads(read_note(store, name)) for name in ("model", "merge_model"))
    embedding, _ = (model.pop("embedding", None) for model in (clustering, merging))
    kinds = {row["kind"]: row["events"] for row in store.read("report/kinds", besides=[])}
    facts = {
        "version": version("graphevent"),
        "synthetic": state.demo,
        "read": read_counts(store),
        **{name: held[name] for name in ("documents", "comments", "authors", "clusters", "events")},
        "waiting_comments": held["waiting_comments"],
        "unfinished": bool(held["unclustered"] or held["unmerged"]),
        "kinds": {kind: kinds.get(kind, 0) for kind in KINDS},
        "clustering": _model(clustering)
        | {"threshold": clustering.get("similarity", clustering)["threshold"]},
        "merging": _model(merging)
        | merging_facts(merging, MergeSettings(**json.loads(state.merge_settings or "{}"))),
        "embedding": embedding,
        "corrections": dict(Counter(list_corrections(store).filter("in_force")["kind"])),
        "references": list(REFERENCES),
    }
    return {"text": paragraph(facts)} | facts


def _model(content: Row) -> Row:
    model = fingerprint(content)
    return {"method": content["method"], "model": model, "shipped": model == fingerprint(read_model_file())}


def merging_facts(model: Row, settings: MergeSettings) -> Row:
    """`thetas` has the threshold of each round that the model can take."""
    if not model["merger"]:
        return {"strategy": None, "theta": None, "thetas": [], "places_strays": False}
    thetas = settings.thetas(model["merger"]["threshold"])
    thetas = thetas if model["method"] == METHOD else thetas[-1:]
    theta = thetas[-1] if settings.strategy == "fcfs-theta" else None
    places_strays = model.get("places_strays") is True and settings.places_strays
    return {"strategy": settings.strategy, "theta": theta, "thetas": thetas, "places_strays": places_strays}


def paragraph(facts: Row) -> str:
    clustering, merging = facts["clustering"], facts["merging"]
    how = (
        "in a single pass with a learned similarity"
        if clustering["method"] == METHOD
        else f"by {clustering['method']}"
    )
    of_kinds = with_and(
        [f"{count:,} of the kind “{kind}”" for kind, count in facts["kinds"].items() if count]
    )
    sentences = [
        f"Events were identified with graphevent {facts['version']}.",
        *_collection(facts),
        f"The documents were grouped {how} (Becker, Naaman and Gravano, 2010), using {_called(clustering)} "
        f"and a threshold of {clustering['threshold']:.4g}, into {counted(facts['clusters'], 'cluster')}.",
        facts["embedding"]
        and f"Texts were also compared by meaning, with {_embedding(**facts['embedding'])}.",
        _merging(merging, clustering),
        "Stray clusters of posts were then moved to the event that they fitted best, or set apart."
        * merging["places_strays"],
        f"The result has {counted(facts['events'], 'event')}" + f": {of_kinds}" * bool(of_kinds) + ".",
        "Some documents had not yet been placed in an event." * facts["unfinished"],
        _corrections(facts["corrections"]),
    ]
    return "\n\n".join([" ".join(filter(None, sentences)), *facts["references"]])


def _called(model: Row) -> str:
    return f"the shipped model ({model['model']})" if model["shipped"] else f"the model {model['model']}"


def _embedding(name: str, fingerprint: str) -> str:
    # A folder's path is the user's own affair.
    return f"the embedding {Path(name).name if Path(name).is_absolute() else name} ({fingerprint})"


def _collection(facts: Row) -> list[str]:
    read = facts["read"]
    by = f" by {counted(facts['authors'], 'author')}" * bool(facts["authors"])
    comments = f" and {counted(facts['comments'], 'comment')}" * bool(facts["comments"])
    collection = "synthetic collection" if facts["synthetic"] else "collection"
    left_out = with_and([f"{read[name]:,} {why}" for name, why in _LEFT_OUT.items() if read[name]])
    sentences = [
        f"The {collection} holds {counted(facts['documents'], 'document')}{comments}{by}.",
        f"Of the comments, {facts['waiting_comments']:,} answer no post in it, and were not used."
        * bool(facts["waiting_comments"]),
    ]
    if read["inputs"]:
        sentences.append(
            f"Of {counted(read['rows'], 'row')} in {counted(read['inputs'], 'input')}, "
            + (f"these were left out: {left_out}." if left_out else "none was left out.")
        )
    # Positive where inputs overlap or posts were removed, and negative after loads of earlier releases.
    surplus = read["documents"] + read["comments"] - facts["documents"] - facts["comments"]
    if surplus > 0:
        sentences.append(f"Another {surplus:,} were in more than one input, or were removed later.")
    elif surplus < 0:
        sentences.append(
            f"For {counted(-surplus, 'post')} of earlier loads, what was left out is not recorded."
        )
    return sentences


def _merging(merging: Row, clustering: Row) -> str:
    if not (thetas := merging["thetas"]):
        return "The model has no merge classifier, so each cluster is an event."
    settings: list[Any] = [
        _STRATEGIES[merging["strategy"]],
        merging["model"] != clustering["model"] and _called(merging),
        f"at most {len(thetas)} rounds" if len(thetas) > 1 else "one round",
        merging["theta"] is not None
        and (f"θ falling from {thetas[0]:.4g} to " if thetas[0] != thetas[-1] else "")
        + f"θ = {thetas[-1]:.4g}",
    ]
    return (
        "Clusters were merged by a cost-sensitive multilayer perceptron (Becker, Xiao, Naaman and Gravano), "
        f"with {with_and(list(filter(None, settings)))}."
    )


def _corrections(counts: dict[str, int]) -> str:
    nouns = {
        "join": ("join of events", "joins of events"),
        "move": ("move of documents to another event", "moves of documents to other events"),
        "detach": ("new event split off", "new events split off"),
        "rename": ("renaming",),
        **{f"mute_{what}": (f"muted {what}",) for what in ("word", "author", "event")},
    }
    made = [counted(counts[kind], *noun) for kind, noun in nouns.items() if kind in counts]
    return (
        f"These corrections were made by hand: {with_and(made)}."
        if made
        else "Nothing was corrected by hand."
    )
