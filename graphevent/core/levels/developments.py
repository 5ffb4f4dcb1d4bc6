"""Developments: an event's separate pieces of news or, for photos, its scenes.

Words are weighted against the event alone, where its own name says nothing. So the developments of an event
depend on no document outside it.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.context import Context, context_of
from graphevent.core.levels.linkage import Items, group_means, link, unit_length
from graphevent.core.stop_words import in_own_language, stop_languages
from graphevent.core.tokens import HASH_BASE, tokenize
from graphevent.hashing import SPREAD
from graphevent.sparse import Rows, offsets_of, row_of_entries

_CUT = 0.06
# The likeness of two posts falls to a third in the time that the event takes for so many, within limits.
_FADE_POSTS, _FADE_HOURS = 10, (3.0, 72.0)
# The same for photos, which are alike by this much whatever their words.
_SCENE_HOURS, _SCENE_KM, _SCENE_LIKENESS = 1.5, 0.5, 0.6
# News is told again for much longer, so groups of posts in much the same words join over so many such spans.
_RETOLD_CUT, _RETOLD_SPANS = 0.6, 10
_EARTH_KM = 6371
_CHARACTERS = 300
_ROOT_LETTERS = 5  # "crashed" and "crashes" agree in so many
_CASE_BIT = 32
_STOP_WORD, _LISTED_WORD, _UNSHARED = 0.1, 0.7, 0.2
_SHORT_WORD = 3


class Found(NamedTuple):
    """For each document: its `group`, and what describing the groups needs."""

    group: np.ndarray
    context: Context
    vectors: Rows
    is_photo: np.ndarray
    # Each word in use: its `document`, `stem`, `term` (a key of the vectors), `weight`, `is_weak`, and
    # whether it `is_new` in its document.
    words: pl.DataFrame


def find_developments(documents: pl.DataFrame, event: np.ndarray) -> Found:
    """`event` numbers each document's event from 0. Every document gets a group, if only of itself."""
    context = context_of(documents)
    is_photo = (np.bincount(event, context.has_taken) > np.bincount(event) / 2)[event]
    words, vectors = _weighted_words(documents, event)
    moment = pl.col("moment")
    span = (moment.quantile(0.9) - moment.quantile(0.1)).over("event") / pl.len().over("event")
    fade = pl.DataFrame({"event": event, "moment": context.moment}).select(span).to_series().to_numpy()
    hours = np.where(is_photo, _SCENE_HOURS, np.clip(_FADE_POSTS * fade, *_FADE_HOURS))
    place = np.where(is_photo[:, None], context.place * _EARTH_KM / _SCENE_KM, np.nan)
    items = Items(
        event, _with_common_term(vectors, is_photo * _SCENE_LIKENESS), context.moment / hours, place
    )
    return Found(_with_retellings(items, link(items, _CUT), is_photo), context, vectors, is_photo, words)


def _with_retellings(items: Items, group_of: np.ndarray, is_photo: np.ndarray) -> np.ndarray:
    # A scene is compared with no other: photos of another day are no retelling.
    groups = group_means(items._replace(part=np.where(is_photo, -1 - group_of, items.part)), group_of)
    groups = groups._replace(vectors=unit_length(groups.vectors), time=groups.time / _RETOLD_SPANS)
    return link(groups, _RETOLD_CUT)[group_of]


def _weighted_words(documents: pl.DataFrame, event: np.ndarray) -> tuple[pl.DataFrame, Rows]:
    fields = (pl.col("title"), pl.col("description"), pl.col("tags").list.join(" , "))
    texts = pl.concat_str(
        (field.str.slice(0, _CHARACTERS) for field in fields), separator=" , ", ignore_nulls=True
    )
    tokens, text = tokenize(documents.select(texts.str.replace_all(r"@\w+|\w*…", " ")).to_series())
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    root = np.zeros(len(tokens.row), np.int64)
    for letter in range(_ROOT_LETTERS):
        root = root * HASH_BASE + (points.take(tokens.start + letter, mode="clip") | _CASE_BIT)
    # A plural of five letters has a stem of four.
    is_long = (tokens.letters - (tokens.stem != tokens.word)) >= _ROOT_LETTERS
    root = np.where(is_long, root, tokens.stem) * HASH_BASE + event[tokens.row] * SPREAD
    offsets = offsets_of(np.bincount(tokens.row, minlength=len(documents)))
    is_weak = in_own_language(offsets, stop_languages(tokens.word))
    # The lists also hold such words as "fire" and "open", so only the short ones are ignored.
    use = np.where(is_weak, np.where(tokens.letters > _SHORT_WORD, _LISTED_WORD, _STOP_WORD), 1)

    term = np.unique(root, return_inverse=True)[1]
    words = pl.DataFrame({"document": tokens.row, "stem": tokens.stem, "term": term, "is_weak": is_weak})
    is_new = pl.Series(term * len(documents) + tokens.row).is_first_distinct().to_numpy()
    holders = np.bincount(term, is_new)[term]
    rarity = np.log((np.bincount(event)[event[tokens.row]] + 1) / holders)
    weight = use * rarity * np.where(holders > 1, 1, _UNSHARED)
    offsets = offsets_of(np.bincount(tokens.row[is_new], minlength=len(documents)))
    return words.with_columns(weight=weight, is_new=is_new), unit_length(
        Rows(offsets, term[is_new], weight[is_new, None])
    )


def _with_common_term(vectors: Rows, share: np.ndarray) -> Rows:
    """Give `share` of each vector's squared length to a term that all have."""
    own = vectors.values * np.sqrt(1 - share)[row_of_entries(vectors.offsets), None]
    return Rows(
        vectors.offsets + np.arange(len(vectors.offsets)),
        np.insert(vectors.keys + 1, vectors.offsets[:-1], 0),
        np.insert(own, vectors.offsets[:-1], np.sqrt(share)[:, None], axis=0).astype(np.float32),
    )
