"""The sentence that tells each event best, and the clause that could name it."""

import numpy as np
import polars as pl

from graphevent.core.tokens import HASH_BASE, tokenize
from graphevent.hashing import SPREAD
from graphevent.summaries.agreement import OWN_WORD, Agreement
from graphevent.summaries.digests import UPLOADED
from graphevent.summaries.phrases import Words
from graphevent.summaries.samples import Sample
from graphevent.summaries.sentences import ELLIPSIS, cut_clauses, cut_sentences
from graphevent.summaries.wording import Wording

_SHORTLIST = 20
_LONG_TEXT = 3.0  # own words beyond this cost lie in other sentences
_LATENESS = 0.4  # what the last post loses against the first
_GLUED_WEIGHT = 0.6
_CONTENT_SHARE = 0.55
_MIN_VARIETY = 0.7  # a text with a smaller share of distinct words stutters
_MAX_CLAUSE_WIDTH = 90
# The width that halves a text's score, and how much its author's own words count against it.
_HEADLINE, _CLAUSE = (140, 0.5), (85, 1.0)
# Signs of something other than a plain statement, and what each leaves of a text's score.
_FLAWS = {
    rf"{ELLIPSIS}$": 0.3,
    r"^\p{Ll}": 0.6,  # its start may be missing
    r", \S+$": 0.7,
    r"[?？؟]": 0.6,
    r"[!！]": 0.8,
    r"[#$]\p{L}": 0.9,
    r"[#$]\w+ [#$]\p{L}|#\w+$": 0.8,
    "@": 0.7,
    r"\p{Lu}{4} \p{Lu}{2}|\p{Lu}{8}": 0.7,
}

_text = pl.col("text")
_IS_UNCLOSED = _text.str.count_matches(r"[\"“”«»()\[\]「」]") % 2 == 1
# An ideograph or syllable says about as much as three letters.
_WIDTH = _text.str.len_chars() + _text.str.count_matches(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]") * 2


def find_headlines(sample: Sample, wording: Wording, words: Words, agreed: Agreement) -> pl.DataFrame:
    """For each event: its `headline`, the `headline_document`, its best `clause`, and that clause's `gist`.

    Null where there is nothing to quote.
    """
    is_lone = np.diff(sample.offsets) == 1
    listed = _shortlist(sample, wording, words, agreed)
    sentences = cut_sentences(
        sample.texts.with_columns(
            event=sample.event,
            is_lone=is_lone[sample.event],
            is_photo=sample.excerpts["clock"] != UPLOADED,
            lateness=agreed.lateness,
        ).filter(listed)
    )
    first = sentences.filter("is_lone").unique("event", keep="first")
    known = _word_table(sample, wording, words, agreed, listed)
    best, clauses = best_quotes(sentences.filter(~pl.col("is_lone")), known)
    headlines = pl.concat([first, best.select(first.columns)])
    quoted = headlines.select("event", headline="text", headline_document="id")
    return (
        pl.DataFrame({"event": np.arange(len(is_lone))})
        .join(quoted, "event", "left", maintain_order="left")
        .join(clauses.select("event", "gist", clause="text"), "event", "left", maintain_order="left")
        .drop("event")
    )


def best_quotes(sentences: pl.DataFrame, known: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The best sentence of each `event`, and its best clause.

    `known` has each `word`, as `in_group` gives it, with its `gist`, `own` and `is_weak`.
    """
    rivals = sentences.with_columns(is_sentence=True)
    rivals = _judged(pl.concat([rivals, cut_clauses(rivals).with_columns(is_sentence=False)]), known)
    can_name = (pl.col("width") <= _MAX_CLAUSE_WIDTH) & (pl.col("variety") > _MIN_VARIETY)
    clauses = _best(rivals.filter(can_name, ~_IS_UNCLOSED, ~_text.str.ends_with(ELLIPSIS)), *_CLAUSE)
    return _best(rivals.filter("is_sentence"), *_HEADLINE), clauses


def _best(candidates: pl.DataFrame, width: int, caution: float) -> pl.DataFrame:
    merit = pl.Series(_merit(candidates["gist"].to_numpy(), candidates["own"].to_numpy(), caution))
    score = merit * candidates["form"] / (1 + (candidates["width"] / width) ** 2)
    return candidates.sort(score, descending=True, maintain_order=True).unique("event", keep="first")


def _merit(gist: np.ndarray, own: np.ndarray, caution: float) -> np.ndarray:
    return (gist + 1e-3) ** 2 / (gist + caution * own + 0.1)


def _shortlist(sample: Sample, wording: Wording, words: Words, agreed: Agreement) -> np.ndarray:
    """Which excerpts are worth cutting into sentences: the best of each event, judged whole."""
    excerpt, count = wording.tokens.row // 3, len(sample.event)
    counts = words.is_vote | ~sample.is_main[excerpt]
    gist, own = (np.bincount(excerpt, values * counts, count) for values in (agreed.gist, agreed.own))
    merit = _merit(gist, np.minimum(own, _LONG_TEXT), 0.5) * (1 - _LATENESS * agreed.lateness)
    return sample.ranks(-merit) < _SHORTLIST


def _word_table(
    sample: Sample, wording: Wording, words: Words, agreed: Agreement, listed: np.ndarray
) -> pl.DataFrame:
    used = np.flatnonzero(listed[wording.tokens.row // 3] & (words.is_shared | words.is_weak))
    used = used[pl.Series(words.key[used]).is_first_distinct().to_numpy()]
    return pl.DataFrame(
        {
            "word": in_group(sample.event[wording.tokens.row[used] // 3], wording.tokens.stem[used]),
            "gist": agreed.gist[used],
            "own": agreed.own[used],
            "is_weak": words.is_weak[used],
        }
    )


def in_group(group: np.ndarray, stem: np.ndarray) -> np.ndarray:
    """One hash for the two, which joins faster than two columns."""
    return stem * HASH_BASE + group * SPREAD


def _judged(candidates: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Add what each text says that others said too (`gist`), what only few said (`own`), and its `form`."""
    tokens, _ = tokenize(candidates["text"])
    used = pl.DataFrame({"word": in_group(candidates["event"].to_numpy()[tokens.row], tokens.stem)})
    used = used.join(known, "word", "left", maintain_order="left")
    is_new = pl.Series(in_group(tokens.row, tokens.stem)).is_first_distinct().to_numpy()
    is_weak = used["is_weak"].fill_null(False).to_numpy()

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(tokens.row, values, len(candidates)).astype(np.float64)

    # The parts of a hashtag are a label, and say less than the same words in a sentence.
    is_glued = np.append(False, tokens.start[1:] == tokens.end[:-1])
    weight = is_new * np.where(is_glued | np.append(is_glued[1:], False), _GLUED_WEIGHT, 1)[: len(is_new)]
    length, content = total(np.ones(len(is_new))), total(~is_weak)
    variety = (total(is_new & ~is_weak) + 0.01) / (content + 0.01)
    # Keywords strung together have no stop words.
    form = variety**3 * np.where(content < length, 1, 0.8)
    # Opinions and asides are mostly stop words.
    form *= np.minimum(content / np.maximum(length, 1) / _CONTENT_SHARE + 0.01, 1) ** 2
    # One that ends in a stop word was probably cut short by a link.
    form *= np.where(total(is_weak & (np.diff(tokens.row, append=-1) != 0)) > 0, 0.6, 1)
    return candidates.with_columns(
        gist=total(used["gist"].fill_null(0).to_numpy() * weight),
        own=total(used["own"].fill_null(OWN_WORD).to_numpy() * is_new),
        variety=variety,
        width=_WIDTH,
        form=_manner() * pl.Series(form) * (1 - _LATENESS * pl.col("lateness")),
    )


def _manner() -> pl.Expr:
    words = _text.str.count_matches(r"\p{L}\W* |\p{Han}\p{Han}|\p{Thai}{4}") + 1
    # A title, or a post with a link, is more often a report than a reaction.
    manner = pl.when(pl.col("is_title") | pl.col("has_link")).then(1.3).otherwise(1.0)
    manner *= (words / 5).clip(upper_bound=1)
    for sign, factor in _FLAWS.items():
        manner *= pl.lit(factor).pow(_text.str.count_matches(sign))
    return manner * pl.when(_IS_UNCLOSED).then(0.6).otherwise(1.0)
