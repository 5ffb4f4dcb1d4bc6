"""Explanations. Each has its facts as data, and its `reasons` as sentences."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from graphevent.errors import InputError, NotFoundError, NotReadyError
from graphevent.explore.lookup import Row, ask, find_event, read_events, sendable
from graphevent.explore.merges import MOST_READ, chain, event_merges
from graphevent.explore.timeline import find_story
from graphevent.explore.wording import chance, distance, gap, km_between, some

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

COMPARED_DOCUMENTS = 500
_KEYWORDS_SHOWN = 10


class Subject(NamedTuple):
    id: str
    event: Row
    cluster: str | None = None
    document: Row | None = None
    development: Row | None = None


def explain(store: Store, id: str, other: str | None = None) -> Row:
    if other is None and (story := find_story(store, id)):
        return _story(store, story)
    subject = _identify(store, id)
    if other is None and subject.development:
        return _development(store, subject)
    if other is None:
        return _document(store, subject) if subject.document else _event(store, subject)
    if other == id:
        raise InputError("The two ids are the same. Give one, or two different ones.")
    return _pair(store, subject, _identify(store, other))


def _identify(store: Store, id: str) -> Subject:
    """A comment stands for the document that it is on, and a development for the one that it quotes."""
    found, development = ask(store, "documents", ids=[sendable(id)]), None
    if not found and id.startswith("d"):
        for development in ask(store, "development", id=sendable(id), most=COMPARED_DOCUMENTS):
            found = ask(
                store, "documents", ids=[development["headline_document"] or development["first_document"]]
            )
    if not found:
        try:
            return Subject(id, find_event(store, id), id if id.startswith("c") else None)
        except NotFoundError:
            found = ask(
                store, "documents", ids=[row["id"] for row in ask(store, "comment_document", id=sendable(id))]
            )
    if not found:
        raise NotFoundError(
            f"There is no document, cluster or event {id!r}. `graphevent event ID` shows some ids."
        )
    document = found[0]
    try:
        event = find_event(store, document["cluster_id"] or "")
    except NotFoundError:
        raise NotReadyError(
            f"{id!r} is in no event yet. Run `graphevent cluster`, then `graphevent merge`."
        ) from None
    return Subject(id, event, document["cluster_id"], document, development)


def _named(event: Row) -> str:
    return f"“{event['name']}” ({event['id']})"


def _placed(subject: Subject) -> list[str]:
    if not (document := subject.document):
        moved = not subject.cluster and subject.id != subject.event["id"]
        return [f"{subject.id} was absorbed by {subject.event['id']}."] * moved
    relation = "a development, whose typical post is" if subject.development else "a comment on"
    said = [f"{subject.id} is {relation} {document['id']}."] * (subject.id != document["id"])
    if document["development_id"] and not subject.development:
        said.append(f"{document['id']} is in the development {document['development_id']}.")
    if document["score"] is None:
        return [
            *said,
            f"{document['id']} began the cluster {subject.cluster}: no earlier one was like enough.",
        ]
    return [
        *said,
        f"{document['id']} joined the cluster {subject.cluster} with a score of {chance(document['score'])}.",
    ]


def _compared(document: Row, others: list[Row]) -> list[Row]:
    from graphevent.explore.resemblance import compare

    return compare(document, others) if others else []


def _document(store: Store, subject: Subject) -> Row:
    assert subject.document
    sample = ask(store, "cluster_sample", id=subject.cluster, most=COMPARED_DOCUMENTS)[0]
    others = ask(store, "documents", ids=[id for id in sample["ids"] if id != subject.document["id"]])
    company = f"{sample['documents']:,} documents" if others else "no other document"
    return {
        "about": "document",
        "document": subject.document,
        "score": subject.document["score"],
        "cluster": {"id": subject.cluster, "documents": sample["documents"]},
        "event": subject.event,
        "reasons": [*_placed(subject), f"The cluster has {company}, and is part of {_named(subject.event)}."],
        "compared_with": len(others),
        "fields": _compared(subject.document, others),
    }


def _development(store: Store, subject: Subject) -> Row:
    assert subject.document and subject.development
    development, quoted = dict(subject.development), subject.document["id"]
    others = ask(store, "documents", ids=[id for id in development.pop("sample") if id != quoted])
    source = "Its headline is quoted from" if development["headline_document"] else "It is named after"
    reasons = [
        f"“{development['name']}” ({subject.id}) is a development of {_named(subject.event)}.",
        f"Its {development['documents']:,} documents are close in time, and have more in common than the "
        f"rest of that event. {development['first_document']} was the first of them to tell it.",
        f"{source} {quoted}.",
    ]
    return {
        "about": "development",
        "development": development,
        "document": subject.document,
        "event": subject.event,
        "reasons": reasons,
        "compared_with": len(others),
        "fields": _compared(subject.document, others),
    }


def _story(store: Store, story: Row) -> Row:
    events = read_events(store, story["event_ids"])
    holders = Counter(word for event in events for word in event["keywords"])
    shared = {word: count for word, count in holders.most_common(_KEYWORDS_SHOWN) if count > 1}
    reasons = [
        f"{_named(story)} is a story of {len(events):,} events that are close in time and share words."
    ]
    if shared:
        listed = ", ".join(f"{word} ({count})" for word, count in shared.items())
        reasons.append(f"Keywords of several: {listed}.")
    if story["headline_document"]:
        reasons.append(f"Its headline is quoted from {story['headline_document']}.")
    return {
        "about": "story",
        "story": story,
        "events": events,
        "shared_keywords": list(shared),
        "reasons": reasons,
    }


def _event(store: Store, subject: Subject) -> Row:
    oldest, merges = event_merges(store, subject.event["id"])
    why = "it was set apart with `graphevent detach`" if oldest["detached"] else "no other is merged with it"
    made = f"{_named(subject.event)} is the cluster {oldest['cluster']} alone: {why}."
    if merges:
        made = (
            f"{_named(subject.event)} was merged from {len(merges) + 1:,} clusters. "
            f"The oldest is {oldest['cluster']}."
        )
    reasons = [*_placed(subject), made]
    if subject.cluster and subject.cluster != oldest["cluster"]:
        merges = chain({merge["cluster"]: merge for merge in merges}, subject.cluster, oldest["cluster"])
        reasons.append(f"These merges lead to it from {subject.cluster}.")
    about = "cluster" if subject.cluster else "event"
    return {"about": about, "event": subject.event, "oldest": oldest, "reasons": reasons, "merges": merges}


def _pair(store: Store, one: Subject, other: Subject) -> Row:
    together = one.event["id"] == other.event["id"]
    found = (_together if together else _apart)(store, one, other)
    if one.document and other.document:
        found["fields"] = _compared(one.document, [other.document])
    return {"about": "pair", "together": together, "events": [one.event, other.event], "fields": [], **found}


def _together(store: Store, one: Subject, other: Subject) -> Row:
    reasons = [f"Together, in {_named(one.event)}.", *_placed(one), *_placed(other)]
    oldest, merges = event_merges(store, one.event["id"])
    ends = [subject.cluster or _own_cluster(subject, merges) or oldest["cluster"] for subject in (one, other)]
    steps = chain({merge["cluster"]: merge for merge in merges}, *ends)
    if steps:
        merged = "One merge leads" if len(steps) == 1 else f"{len(steps)} merges lead"
        reasons.append(f"{merged} from {ends[0]} to {ends[1]}.")
    return {"reasons": reasons, "merges": steps}


def _own_cluster(subject: Subject, merges: list[Row]) -> str | None:
    """The cluster after which an absorbed event was named."""
    return next((merge["cluster"] for merge in merges if merge["cluster"][1:] == subject.id[1:]), None)


def _apart(store: Store, one: Subject, other: Subject) -> Row:
    from graphevent.explore.pair_score import score_pair

    first, second = one.event, other.event
    ids = [first["id"], second["id"]]
    authors = [ask(store, "event_authors", id=id, most=MOST_READ)[0]["ids"] for id in ids]
    comments = (
        ask(store, "comments_by", id=id, authors=writers, most=MOST_READ)[0]["comments"]
        for id, writers in zip(ids, reversed(authors), strict=True)
    )
    between = max(first["start"], second["start"]) - min(first["end"], second["end"])
    facts = {
        **score_pair(store, ids),
        "gap_seconds": max(0.0, between.total_seconds()),
        "km": km_between(first, second),
        "shared_keywords": [word for word in first["keywords"] if word in second["keywords"]],
        "shared_authors": sorted(set(authors[0]) & set(authors[1])),
        "comments": sum(comments),
    }
    opening = f"Apart, in {_named(first)} and in {_named(second)}."
    return {"reasons": [opening, _verdict(facts), *_circumstances(facts)], **facts, "merges": []}


def _verdict(facts: Row) -> str:
    if facts["detached"]:
        return "One of them was set apart with `graphevent detach`, so no merge touches it."
    if facts["corrected"]:
        return (
            "Both were corrected with `graphevent move` or `join`, and no merge unites two such events. "
            "`graphevent join` can put them together."
        )
    if facts["probability"] is None:
        return (
            "They were merged by a paper's method, which keeps no probability for a pair that stayed apart."
        )
    odds = f"The probability that they are one event is {chance(facts['probability'])}"
    if not facts["candidates"]:
        return f"Merging never weighs this pair: neither is among the other's closest candidates. {odds}."
    if facts["probability"] < facts["theta"]:
        return f"{odds}, and a merge needs {chance(facts['theta'])}."
    return (
        f"{odds} as they stand now, which would be enough; but in each round it was lower or another "
        "cluster objected, or one was then set apart as a stray. `graphevent join` can put them together."
    )


def _circumstances(facts: Row) -> list[str]:
    said = [
        f"Time: {gap(facts['gap_seconds'])} between them." if facts["gap_seconds"] else "Time: they overlap."
    ]
    if facts["km"] is not None:
        said.append(f"Place: {distance(facts['km'])} between them.")
    alike = (
        "" if facts["similarity"] is None else f" Their words' similarity is {facts['similarity']:.2f}, of 1."
    )
    return [
        *said,
        f"Keywords of both: {some(facts['shared_keywords']) or 'none'}.{alike}",
        f"Authors in both: {some(facts['shared_authors']) or 'none'}.",
        f"Comments by the authors of one on the documents of the other: {facts['comments'] or 'none'}.",
    ]
