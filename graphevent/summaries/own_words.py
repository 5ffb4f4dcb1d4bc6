"""How far each post is its author's own word, and not a copy or a filled-in template.

This grades a post for ranking. Clustering only asks which texts are the very same (`originals_of`), which
misses templates that vary a word or two.
"""

import numpy as np
import polars as pl

from graphevent.core.tokens import HASH_BASE
from graphevent.summaries.wording import Wording

# Words are copied if they lie in a run of this many that an earlier post had. Independent reports share such
# runs too, but leave enough other words.
_RUN_WORDS = 3
_OWN_WORDS, _OWN_SHARE = 4, 0.4
_REMARK_WORDS = 2
# What a real person counts for, who passes on another's words.
_PASSED_ON = 0.25
_FOOTER_LINES, _SIGNED_POSTS = 2, 10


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


def credits(wording: Wording, author: np.ndarray) -> np.ndarray:
    """From 0 to 1 for each post, given in order of time. `author` has a key of its own for a post with none.

    A copy counts only if a real person seems to have passed it on: they added a remark, or wrote other posts
    themselves. Accounts that mostly copy count for less, whatever they post.
    """
    prose = ~(wording.is_hashtag | wording.is_number)  # these are what templates vary
    post, count = wording.tokens.row[prose], len(author)
    is_fresh = ~_is_copied(post, wording.tokens.stem[prose])
    words, fresh = np.bincount(post, minlength=count), np.bincount(post, is_fresh, count)
    is_own = fresh >= np.maximum(_OWN_SHARE * words, _OWN_WORDS)
    # Half is enough for full trust, since newsrooms repeat their own headlines.
    own, posts = np.bincount(author, is_own)[author], np.bincount(author)[author]
    has_remark = ~is_own & (fresh >= _REMARK_WORDS)
    trust = np.minimum(1, 2 * (own + has_remark) / posts)
    return np.where(is_own, 1, _PASSED_ON) * trust


def _is_copied(post: np.ndarray, stem: np.ndarray) -> np.ndarray:
    """Which words lie in a run that came before. A post too short for a run is one."""
    place = np.arange(len(post))
    goes_on = [np.append(post, [-1] * step)[step:] == post for step in range(_RUN_WORDS)]
    run = np.zeros(len(post), np.int64)
    for step, within in enumerate(goes_on):
        run = run * HASH_BASE + (run >> 29) + np.roll(stem, -step) * within
    is_seen = (goes_on[-1] | (np.diff(post, prepend=-1) != 0)) & ~pl.Series(
        run
    ).is_first_distinct().to_numpy()
    return np.maximum.accumulate(np.where(is_seen, place + sum(goes_on), 0)) > place
