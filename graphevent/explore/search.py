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
_ADDRESS = re.compile(
    r"(?i)(?:https?://)?(?:www\.)?(?P<domain>(?:[\w-]+\.)+[^\W\d_]{2,})(?P<path>/[^\\]+?)?/?"
)
# `matches` counts documents. The texts are of the best match; if it is a comment, it is on `document`.
MATCH_COLUMNS = {
    "matches": int,
    "relevance": float,
    **dict.fromkeys(("document", "text"), str),
    "matching_comments": int,
    **dict.fromkeys(("comment", "author", "handle", "display_name"), str),
}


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
    """A stop word gets no other forms: the index drops the word, and would then require one of the forms."""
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
    """Events, each with the columns of MATCH_COLUMNS."""
    from graphevent.graph.schema import finish_search_index

    query, limit = lucene_query(text), checked_limit(limit)
    _note_unindexed(text, progress)
    finish_search_index(store, progress)
    bounds = {"hits": MOST_HITS, "described": _MOST_DESCRIBED, "limit": limit}
    result = ask(store, "search", text=query, linking=_linking_posts(store, text), **bounds)[0]
    if max(result["hits"]) >= MOST_HITS:
        progress.note(
            f"Only the best {MOST_HITS:,} matching documents, and as many comments, are counted. "
            "Add a word to narrow the search."
        )
    best = ask(store, "search_posts", nodes=[row["post"] for row in result["found"] if row["post"]])
    posts = {post["node"]: post | {"text": _matching_text(post, text)} for post in best}
    matches = (row | posts.get(row["post"], {}) for row in result["found"])
    return [event_row(row["e"]) | {name: row.get(name) for name in MATCH_COLUMNS} for row in matches]


def _linking_posts(store: Store, text: str) -> list[str]:
    """Posts that link to each domain or address in the text, and hold its other words."""
    addresses = {word: _ADDRESS.fullmatch(word) for word in sendable(text).split()}
    links = [
        rf"(?iu)(\w+://)?([^/?#]*\.)?\Q{found['domain']}\E(:\d+)?"
        + (rf"\Q{found['path']}\E.*" if found["path"] else "([/?#].*)?")
        for found in addresses.values()
        if found
    ]
    if not links:
        return []
    words = [word for word, found in addresses.items() if not found and word.lower() not in UNINDEXED]
    rest = lucene_query(" ".join(words)) if any(map(_CORE.search, words)) else ""
    return ask(store, "search_links", links=links, text=rest, hits=MOST_HITS)[0]["nodes"]


def _matching_text(post: Row, text: str) -> str:
    fields = filter(None, (*post["texts"], ", ".join(post["tags"] or ()), *(post["links"] or ())))
    words = text.casefold().split()
    return max(fields, key=lambda field: sum(word in field.casefold() for word in words), default="")
