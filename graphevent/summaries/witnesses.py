"""Who is behind each document of a window, and what it proves."""

import zlib
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.context import Context
from graphevent.core.tokens import tokenize
from graphevent.summaries.copies import credits, without_footers
from graphevent.summaries.digest_format import CHARACTERS, FIELDS, RISING_WORDS
from graphevent.summaries.kinds import MIN_PEOPLE
from graphevent.summaries.rises import rising_words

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
    of_posts: bool
    by_post: bool


def find_witnesses(documents: pl.DataFrame, context: Context) -> Witnesses:
    """Photos are not searched for copies: each is its own evidence, and many share a title."""
    is_anonymous = context.author < 0
    author = np.where(is_anonymous, context.author.max() + np.cumsum(is_anonymous), context.author)
    captioned = pl.col("title").is_not_null() & (
        (pl.col("tags").list.len() > 0) | pl.col("latitude").is_not_null()
    )
    is_photo = documents.select(captioned.fill_null(False)).to_series().to_numpy() | (context.has_taken > 0)
    credit, rising = np.ones(len(author)), np.zeros((len(author), RISING_WORDS), np.uint32)
    of_posts = bool(is_photo.mean() < 0.5)
    texts = documents.select(*FIELDS, "author")
    if of_posts:
        texts = without_footers(texts)
        order = np.argsort(context.moment, kind="stable")
        tokens, text = tokenize(_joined(texts).gather(order))
        credit[order] = credits(tokens, np.frombuffer(text.encode("utf-32-le"), np.uint32), author[order])
        credit[is_photo] = 1

    made = np.cumsum(np.sort(np.bincount(author, credit > 0))[::-1])
    accounts = int(np.searchsorted(made, _MOST_OF_A_WINDOW * made[-1])) + 1
    are_newsrooms = accounts <= _FEW_ACCOUNTS and made[-1] >= _POSTS_OF_A_NEWSROOM * accounts
    by_post = of_posts and bool(are_newsrooms or (accounts < MIN_PEOPLE and made[-1] > accounts))
    names = pl.concat(
        [documents["author"].drop_nulls().unique().sort(), documents["id"].filter(is_anonymous)]
    )
    hashes = _hashes(names)[author]
    person = _hashes(documents["id"]) if by_post else hashes
    if of_posts:
        rising[order] = rising_words(tokens, person[order], context.moment[order], credit[order])
    return Witnesses(texts, hashes, person, credit, rising, accounts, of_posts, by_post)


def _joined(documents: pl.DataFrame) -> pl.Series:
    """As much as an excerpt keeps, with tags written as hashtags."""
    fields = {name: pl.col(name) for name in CHARACTERS} | {"tags": "#" + pl.col("tags").list.join(" #")}
    cut = (field.str.slice(0, CHARACTERS[name]) for name, field in fields.items())
    return documents.select(pl.concat_str(cut, separator=" ", ignore_nulls=True)).to_series()


def _hashes(names: pl.Series) -> np.ndarray:
    return np.fromiter(map(zlib.crc32, map(str.encode, names.to_list())), np.int64, len(names)) >> 1
