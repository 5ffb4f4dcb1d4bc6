"""Full-text search, ranked by event."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

from graphevent.errors import InputError
from graphevent.explore.lookup import Row, ask, checked_limit, event_row, sendable
from graphevent.progress import Progress

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

# A common word is ranked from its best matches only, so that it costs no more than a rare one.
MOST_HITS = 10_000
MOST_CHARACTERS = 300
_MOST_DESCRIBED = 1_000
# The words that the index's analyzer leaves out.
UNINDEXED = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be but by for if in into is it no not of on or such that the their then there "
        "these they this to was will with",
    )
)
# The analyzer also keeps "Bowie's" and "l'hôtel" whole, so a word is sought in these forms too.
_FORMS = ("{}'s", "l'{}", "d'{}", "qu'{}", "un'{}", "all'{}", "dell'{}", "nell'{}")
_MOST_INFLECTED = 16  # Lucene allows 1,024 clauses, and each form is one for each field.
_CORE = re.compile(r"\w(?:.*\w)?")


def lucene_query(text: str) -> str:
    """Every word is required, and quoted, so that nothing in it is syntax."""
    words = list(dict.fromkeys(sendable(text).split()))
    if not words or len(text) > MOST_CHARACTERS:
        raise InputError(f"Give some words to search for, of at most {MOST_CHARACTERS} characters in all.")
    return " AND ".join(
        f"({' OR '.join(map(_quoted, _forms(word) if place < _MOST_INFLECTED else [word]))})"
        for place, word in enumerate(words)
    )


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _forms(word: str) -> list[str]:
    """A word that the analyzer drops gets no other forms, since one of those would then be required."""
    letters = re.findall("[a-z]+", unicodedata.normalize("NFKD", word).lower())
    core = _CORE.search(word)
    if not core or UNINDEXED.issuperset(letters):
        return [word]
    return [word, *(form.format(core[0]) for form in _FORMS)]


def _note_unindexed(text: str, progress: Progress) -> None:
    words = dict.fromkeys(core[0] for word in text.lower().split() if (core := _CORE.search(word)))
    if not (ignored := [word for word in words if word in UNINDEXED]):
        return
    if len(ignored) == len(words):
        raise InputError(f"The index leaves out words as common as {', '.join(ignored)}. Add a rarer one.")
    progress.note(f"Ignored, as too common for the index: {', '.join(ignored)}.")


def search_events(store: Store, text: str, limit: int | None, progress: Progress) -> list[Row]:
    """Events with their number of `matches`, `relevance`, and best `document` with its `text`."""
    from graphevent.graph.schema import finish_search_index

    query, limit = lucene_query(text), checked_limit(limit)
    _note_unindexed(text, progress)
    finish_search_index(store, progress)
    result = ask(store, "search", text=query, hits=MOST_HITS, described=_MOST_DESCRIBED, limit=limit)[0]
    if result["hits"] >= MOST_HITS:
        progress.note(
            f"Only the best {MOST_HITS:,} matching documents are counted. Add a word to narrow the search."
        )
    best = ask(store, "documents", ids=[row["document"] for row in result["found"]])
    texts = {document["id"]: _matching_text(document, text) for document in best}
    return [
        event_row(row["e"])
        | {name: row[name] for name in ("matches", "relevance", "document")}
        | {"text": texts.get(row["document"])}
        for row in result["found"]
    ]


def _matching_text(document: Row, text: str) -> str:
    fields = filter(None, (document["title"], document["description"], ", ".join(document["tags"] or ())))
    words = text.casefold().split()
    return max(fields, key=lambda field: sum(word in field.casefold() for word in words), default="")
