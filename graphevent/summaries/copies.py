"""How far each post is its author's own word, and not a copy or a filled-in template."""

import numpy as np
import polars as pl

from graphevent.core.tokens import HASH_BASE, Tokens
from graphevent.kernels import kernel

# Words are copied if they lie in a run of this many that an earlier post had. Independent reports share such
# runs too, but leave enough other words.
_RUN_WORDS = 3
_OWN_WORDS, _OWN_SHARE = 4, 0.4
_REMARK_WORDS = 2
# What a real person counts for, who passes on another's words.
_PASSED_ON = 0.25
_FOOTER_LINES, _SIGNED_POSTS = 2, 10
_MARKS = tuple(map(ord, "@#$"))
_ZERO, _NINE, _UNDERSCORE = map(ord, "09_")


def without_footers(documents: pl.DataFrame) -> pl.DataFrame:
    """Drop the last lines of descriptions where their author signs many posts with the same."""
    text = pl.col("description").str.strip_chars_end()
    for _ in range(_FOOTER_LINES):
        if not documents["description"].str.contains("\n", literal=True).any():
            break
        line = text.str.split("\n").list.last()
        is_footer = (pl.len().over("author", line) >= _SIGNED_POSTS) & (line != text)
        documents = documents.with_columns(
            pl.when(is_footer).then(text.str.strip_suffix(line)).otherwise(text)
        )
    return documents


def credits(tokens: Tokens, points: np.ndarray, author: np.ndarray) -> np.ndarray:
    """From 0 to 1 for each post, given in order of time. `author` has a key of its own for a post with none.

    A copy counts only if a real person seems to have passed it on: they added a remark, or wrote other posts
    themselves. Accounts that mostly copy count for less, whatever they post.
    """
    prose = _is_prose(tokens, points)
    post, count = tokens.row[prose], len(author)
    runs, lengths = _runs(post, tokens.stem[prose])
    is_seen = ~pl.Series(runs).is_first_distinct().to_numpy()
    words, fresh = np.bincount(post, minlength=count), _fresh_words(post, lengths * is_seen, count)
    is_own = fresh >= np.maximum(_OWN_SHARE * words, _OWN_WORDS)
    # Half is enough for full trust, since newsrooms repeat their own headlines.
    own, posts = np.bincount(author, is_own)[author], np.bincount(author)[author]
    has_remark = ~is_own & (fresh >= _REMARK_WORDS)
    trust = np.minimum(1, 2 * (own + has_remark) / posts)
    return np.where(is_own, 1, _PASSED_ON) * trust


@kernel
def _is_prose(tokens: Tokens, points: np.ndarray) -> np.ndarray:
    """False for what templates vary: numbers, mentions, hashtags and cashtags."""
    prose, is_marked = np.empty(len(tokens.row), np.bool_), False
    for token in range(len(prose)):
        start = tokens.start[token]
        is_glued = token > 0 and (start <= tokens.end[token - 1] or points[start - 1] == _UNDERSCORE)
        is_marked = points[start - 1] in _MARKS or (is_marked and is_glued)
        prose[token] = not (is_marked or _ZERO <= points[start] <= _NINE)
    return prose


@kernel
def _runs(post: np.ndarray, stem: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hash and length of the run that each word starts, or 0. A post too short for a run is one."""
    runs, lengths = np.zeros(len(post), np.int64), np.zeros(len(post), np.int64)
    for first in range(len(post)):
        run = length = 0
        while length < _RUN_WORDS and first + length < len(post) and post[first + length] == post[first]:
            run = run * HASH_BASE + stem[first + length] + (run >> 29)
            length += 1
        if length == _RUN_WORDS or first == 0 or post[first - 1] != post[first]:
            runs[first], lengths[first] = run, length
    return runs, lengths


@kernel
def _fresh_words(post: np.ndarray, copied_lengths: np.ndarray, count: int) -> np.ndarray:
    fresh, copied_until = np.zeros(count, np.int64), 0
    for word in range(len(post)):
        copied_until = max(copied_until, word + copied_lengths[word])
        fresh[post[word]] += word >= copied_until
    return fresh
