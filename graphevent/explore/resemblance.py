"""How a document resembles others, field by field, in the words that the clustering sees."""

from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import median

import numpy as np
import polars as pl

from graphevent.core.tokens import tokenize
from graphevent.core.tuning import MAX_FIELD_CHARACTERS
from graphevent.explore.lookup import Row
from graphevent.explore.wording import distance, gap, km_between

_TEXT_FIELDS = ("title", "tags", "description")
_WORDS_SHOWN = 6


def words_of(documents: list[Row]) -> list[dict[str, dict[int, str]]]:
    """For each document and text field, its words by their stems."""
    texts = [
        " , ".join(value) if isinstance(value := document[field], list) else value
        for document in documents
        for field in _TEXT_FIELDS
    ]
    tokens, text = tokenize(pl.Series(texts, dtype=pl.String).str.slice(0, MAX_FIELD_CHARACTERS))
    found: list[dict[str, dict[int, str]]] = [defaultdict(dict) for _ in documents]
    for row, stem, start, end in np.column_stack(
        [tokens.row, tokens.stem, tokens.start, tokens.end]
    ).tolist():
        document, field = divmod(row, len(_TEXT_FIELDS))
        found[document][_TEXT_FIELDS[field]].setdefault(stem, text[start:end].lower())
    return found


def compare(document: Row, others: list[Row]) -> list[Row]:
    """A row for each field that the document has: its `value`, the measures, and a `summary` of them."""
    own, *theirs = words_of([document, *others])
    # The clustering pools the three fields, so a tag is matched by the same word in a title.
    holders = Counter(stem for fields in theirs for stem in set().union(*fields.values()))
    rows = {field: _text(own[field], holders, len(others)) for field in _TEXT_FIELDS if document[field]}
    for field in ("taken_at", "uploaded_at"):
        if document[field]:
            gaps = [abs(document[field] - other[field]).total_seconds() for other in others if other[field]]
            rows[field] = _nearness(gaps, "seconds", gap)
    values = document | {"place": f"{document['latitude'] or 0:.4f}, {document['longitude'] or 0:.4f}"}
    if document["latitude"] is not None:
        kms = [km for other in others if (km := km_between(document, other)) is not None]
        rows["place"] = _nearness(kms, "km", distance)
    if document["author"] is not None:
        same = sum(other["author"] == document["author"] for other in others)
        summary = (
            f"posted {same or 'none'} of the others"
            if len(others) > 1
            else "the same"
            if same
            else "different"
        )
        rows["author"] = {"same": same, "summary": summary}
    return [{"field": field, "value": values[field], **row} for field, row in rows.items()]


def _text(words: dict[int, str], holders: Counter[int], others: int) -> Row:
    shared = sorted(
        ((holders[stem], word) for stem, word in words.items() if holders[stem]), key=lambda x: -x[0]
    )
    listed = (f"{word} ({count})" if others > 1 else word for count, word in shared[:_WORDS_SHOWN])
    return {
        "words": len(words),
        "shared": [{"word": word, "documents": count} for count, word in shared],
        "summary": f"shares {len(shared)} of {len(words)} words: {', '.join(listed)}"
        if shared
        else "shares no word",
    }


def _nearness(gaps: list[float], unit: str, worded: Callable[[float], str]) -> Row:
    if not gaps:
        return {f"nearest_{unit}": None, f"median_{unit}": None, "summary": "nothing to compare with"}
    nearest, typical = min(gaps), median(gaps)
    summary = f"{worded(nearest)} apart"
    if len(gaps) > 1:
        summary = f"{worded(nearest)} from the nearest, typically {worded(typical)}"
    return {f"nearest_{unit}": nearest, f"median_{unit}": typical, "summary": summary}
