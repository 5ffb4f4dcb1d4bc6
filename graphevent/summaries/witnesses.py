"""Who is behind each document of a window, and what it proves."""

import zlib
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.context import Context
from graphevent.summaries.digest_format import CHARACTERS, FIELDS, RISING_WORDS
from graphevent.summaries.kinds import MIN_PEOPLE
from graphevent.summaries.own_words import credits, without_footers
from graphevent.summaries.rises import rising_words
from graphevent.summaries.wording import read_words

_HEADLINE_WORDS = 5
# Fewer than this are photos that lack their usual marks, and too few to give words a usual rate.
_MIN_POST_SHARE = 0.3
_MOST_OF_A_WINDOW = 0.9
# So few accounts, with so many posts each, are newsrooms: all cover every story, and only more posts show
# that one is big.
_FEW_ACCOUNTS = 32
_POSTS_OF_A_NEWSROOM = 50


class Witnesses(NamedTuple):
    texts: pl.DataFrame  # FIELDS
    author: np.ndarray  # a hash of 31 bits
    person: np.ndarray  # the same, unless `by_post`
    credit: np.ndarray  # from 0 for a copy, to 1
    rising: np.ndarray
    accounts: int  # how many made most of the window
    is_post: np.ndarray  # as against a photo
    by_post: bool  # whether each post counts as a person


def find_witnesses(documents: pl.DataFrame, context: Context) -> Witnesses:
    """Photos are never copies: each is its own evidence, and many share a title."""
    is_anonymous = context.author < 0
    author = np.where(is_anonymous, context.author.max() + np.cumsum(is_anonymous), context.author)
    is_post = _is_post(documents, context)
    credit, rising = np.ones(len(author)), np.zeros((len(author), RISING_WORDS), np.uint32)
    texts = documents.select(*FIELDS, "author")
    if is_post.any():
        texts = without_footers(texts)
        order = np.flatnonzero(is_post)[np.argsort(context.moment[is_post], kind="stable")]
        wording, _ = read_words(_joined(texts)[order])
        credit[order] = credits(wording, author[order])

    made = np.cumsum(np.sort(np.bincount(author, credit > 0))[::-1])
    accounts = int(np.searchsorted(made, _MOST_OF_A_WINDOW * made[-1])) + 1
    are_newsrooms = accounts <= _FEW_ACCOUNTS and made[-1] >= _POSTS_OF_A_NEWSROOM * accounts
    by_post = bool(are_newsrooms or (accounts < MIN_PEOPLE and made[-1] > accounts))
    names = [documents["author"].drop_nulls().unique().sort(), documents["id"].filter(is_anonymous)]
    hashes = _hashes(pl.concat(names))[author]
    person = hashes.copy()
    if by_post:
        person[is_post] = _hashes(documents["id"].filter(is_post))
    if is_post.any():
        rising[order] = rising_words(wording.tokens, person[order], context.moment[order], credit[order])
    return Witnesses(texts, hashes, person, credit, rising, accounts, is_post, by_post)


def _is_post(documents: pl.DataFrame, context: Context) -> np.ndarray:
    """A photo has a time taken, or a title with a geotag, or tags and a title too short for a headline."""
    is_short = pl.col("title").str.count_matches(" ", literal=True) + 1 < _HEADLINE_WORDS
    is_caption = pl.col("latitude").is_not_null() | (is_short & (pl.col("tags").list.len() > 0))
    is_photo = documents.select((pl.col("title").is_not_null() & is_caption).fill_null(False)).to_series()
    is_post = ~is_photo.to_numpy() & (context.has_taken == 0)
    return is_post & (is_post.mean() >= _MIN_POST_SHARE)


def _joined(documents: pl.DataFrame) -> pl.DataFrame:
    """As much as an excerpt keeps, with tags written as hashtags."""
    fields = {name: pl.col(name) for name in CHARACTERS} | {"tags": "#" + pl.col("tags").list.join(" #")}
    cut = (field.str.slice(0, CHARACTERS[name]) for name, field in fields.items())
    return documents.select(pl.concat_str(cut, separator=" ", ignore_nulls=True))


def _hashes(names: pl.Series) -> np.ndarray:
    return np.fromiter(map(zlib.crc32, map(str.encode, names.to_list())), np.int64, len(names)) >> 1
