"""The sentence that tells each event best, and the clause that could name it."""

import numpy as np
import polars as pl

from graphevent.core.tokens import HASH_BASE, tokenize
from graphevent.hashing import SPREAD
from graphevent.summaries.agreement import OWN_WORD, Agreement
from graphevent.summaries.digests import UPLOADED
from graphevent.summaries.phrases import Words
from graphevent.summaries.samples import Sample
from graphevent.summaries.sentences import (
    ELLIPSIS,
    ENDED,
    IS_PERSONAL,
    IS_RESPONSE,
    cut_clauses,
    cut_sentences,
)
from graphevent.summaries.wording import Wording

_SHORTLIST = 32
_LONG_TEXT = 3.0  # own words beyond this cost lie in other sentences
_LATENESS = 0.4  # what the last post loses against the first
_CONTENT_SHARE = 0.55
_MIN_VARIETY = 0.7  # a text with a smaller share of distinct words stutters
_MAX_CLAUSE_WIDTH = 90
# The width that halves a text's score, and how much its author's own words count against it.
_HEADLINE, _CLAUSE = (200, 0.6), (85, 1.0)
# A clause becomes the name if it says more than the best phrase, and its merit reaches a share of that
# phrase's gist. The share is lower against a terse phrase, and lowest against a mere name.
_AS_TELLING, _AS_TELLING_AS_WORDS, _AS_TELLING_AS_NAME = 0.72, 0.42, 0.22
_FIRST_OF_FEW_WORDS = r"^(\S+) \S+(?: \S+)?$"
_MUCH_MORE = 1.3
_AGREED_MERIT = 0.55  # that of a clause that many wrote in much the same words
_WORD_WIDTH, _PHRASE_WIDTH = 12, 35  # a wider phrase is often half of a clause, which need add nothing to it
_CLAUSE_AS_HEADLINE = 0.85  # it wins where its sentence is flawed, as when a title runs on into cut text
_NAMING_POST = 1.2  # the post with the best clause is a safe choice
_SAME_NEWS = 0.4  # the share of a name's gist that its headline must have
# Signs of something other than a plain statement, and what each leaves of a text's score.
_FLAWS = {
    rf"{ELLIPSIS}$": 0.3,
    r"^\p{Ll}": 0.6,  # its start may be missing
    r", \S+$": 0.7,
    r"[?？؟]": 0.6,
    r"[!！]": 0.8,
    IS_PERSONAL: 0.5,
    IS_RESPONSE: 0.5,
    r"[#$]\p{L}": 0.95,
    r"^#|[#$]\w+ [#$]\p{L}|#\w+$": 0.7,
    "@": 0.7,
    r"(?:^| )['‘\"“«]\p{L}": 0.85,  # what stands in quotes is someone's claim
    r"\p{Lu}{4} \p{Lu}{2}|\p{Lu}{8}": 0.7,
}
_CUT_OFF_WORD = r" [a-z]{1,2}$"

_text = pl.col("text")
_IS_UNCLOSED = _text.str.count_matches(r"[\"“”«»()\[\]「」]") % 2 == 1
# An ideograph or syllable says about as much as three letters.
_WIDTH = _text.str.len_chars() + _text.str.count_matches(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]") * 2


def find_headlines(
    sample: Sample, wording: Wording, words: Words, agreed: Agreement, named: pl.DataFrame
) -> pl.DataFrame:
    """For each event: its `headline`, the `headline_document`, and a `clause` that is a better name.

    Null where there is none.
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
    events = named.select(event=np.arange(len(is_lone)), text=pl.when("is_common", ~is_lone).then("phrase"))
    events = events.with_columns(*named.select("is_proper", "is_event"))
    is_word = ~_text.str.contains(" ") & (_WIDTH <= _WORD_WIDTH)
    is_terse = _text.str.contains(" · |^#") | is_word | pl.col("is_proper")
    # An event needs a name that says what happened, which a terse phrase does not.
    is_bare = is_terse & pl.col("is_event")
    phrases = _judged(events.drop_nulls("text"), known).select(
        "event",
        rival="gist",
        rival_width="width",
        is_terse=is_terse,
        is_bare=is_bare,
        subject=pl.when("is_event").then(_text.str.to_lowercase().str.extract(_FIRST_OF_FEW_WORDS)),
        is_long=_WIDTH >= _PHRASE_WIDTH,
    )
    rival, merit = pl.col("rival").fill_null(0), _merit(_CLAUSE[1])
    adds = pl.col("gist") > 1.05 * rival
    is_better = (pl.col("is_long") | adds) & (merit >= _AS_TELLING * rival)
    is_agreed = (
        (merit >= _AGREED_MERIT)
        & (pl.col("own") <= OWN_WORD / 2)
        & (pl.col("width") > _MUCH_MORE * pl.col("rival_width"))
    )
    # A phrase of two or three words says as little, so it gives way to a clause that keeps its first word,
    # which is what people call the event.
    is_bare = pl.col("is_bare") | (
        adds & _text.str.to_lowercase().str.contains(pl.col("subject"), literal=True)
    )
    says_more = pl.col("is_terse") | is_bare | (pl.col("gist") > _MUCH_MORE * rival)
    needed = pl.when(is_bare).then(_AS_TELLING_AS_NAME).otherwise(_AS_TELLING_AS_WORDS)
    clauses = clauses.join(phrases, "event", "left").filter(
        is_better | is_agreed | (says_more & (merit >= needed * rival))
    )
    names = pl.concat(
        rows.select("event", "text") for rows in (clauses, events.filter(~_text.str.contains("^#| · ")))
    )
    quotes = (first, _fitting_quotes(names.unique("event", keep="first"), best, sentences, known), best)
    quoted = pl.concat(rows.select("event", headline="text", headline_document="id") for rows in quotes)
    return (
        events.join(quoted.unique("event", keep="first"), "event", "left", maintain_order="left")
        .join(clauses.select("event", clause="text"), "event", "left", maintain_order="left")
        .drop("event", "text", "is_proper", "is_event")
    )


def _fitting_quotes(
    names: pl.DataFrame, best: pl.DataFrame, sentences: pl.DataFrame, known: pl.DataFrame
) -> pl.DataFrame:
    """Another headline where an event mixes news, and its `best` tells of another piece than its name."""
    tokens, _ = tokenize(names["text"])
    words = pl.Series(in_group(names["event"].to_numpy()[tokens.row], tokens.stem))
    in_names = known.filter(pl.col("word").is_in(words.implode()))
    needed = _judged(names, in_names).select("event", needed=_SAME_NEWS * pl.col("gist"))
    fits = pl.col("gist") >= pl.col("needed")
    mismatched = _judged(best, in_names).join(needed, "event").filter(~fits).select("event", "needed")
    others = sentences.join(mismatched, "event", maintain_order="left")
    return best_quotes(_judged(others, in_names).filter(fits).select(sentences.columns), known)[0]


def best_quotes(sentences: pl.DataFrame, known: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The best sentence of each `event`, and its best clause.

    `known` has each `word`, as `in_group` gives it, with its `gist`, `own` and `is_weak`.
    """
    rivals = sentences.with_columns(is_sentence=True)
    rivals = _judged(pl.concat([rivals, cut_clauses(rivals).with_columns(is_sentence=False)]), known)
    rivals = rivals.with_columns(pl.col("form") * _manner())
    can_name = (pl.col("width") <= _MAX_CLAUSE_WIDTH) & (pl.col("variety") > _MIN_VARIETY)
    clauses = _best(rivals.filter(can_name, ~_IS_UNCLOSED, ~_text.str.ends_with(ELLIPSIS)), *_CLAUSE)
    wholeness = pl.when("is_sentence").then(1).otherwise(_CLAUSE_AS_HEADLINE)
    backing = pl.when(pl.col("id").is_in(clauses["id"].implode())).then(_NAMING_POST).otherwise(1)
    return _best(rivals.with_columns(pl.col("form") * wholeness * backing), *_HEADLINE), clauses


def _best(candidates: pl.DataFrame, width: int, caution: float) -> pl.DataFrame:
    score = _merit(caution) * pl.col("form") / (1 + (pl.col("width") / width) ** 2)
    ranked = candidates.with_columns(score=score).sort("score", descending=True, maintain_order=True)
    return ranked.unique("event", keep="first")


def _merit(caution: float) -> pl.Expr:
    gist = pl.col("gist")
    return (gist + 1e-3) ** 2 / (gist + caution * pl.col("own") + 0.1)


def _shortlist(sample: Sample, wording: Wording, words: Words, agreed: Agreement) -> np.ndarray:
    """Which excerpts are worth cutting into sentences: the best of each event, judged whole."""
    excerpt, count = wording.tokens.row // 3, len(sample.event)
    counts = words.is_vote | ~sample.is_main[excerpt]
    gist, own = (np.bincount(excerpt, values * counts, count) for values in (agreed.gist, agreed.own))
    merit = pl.DataFrame({"gist": gist, "own": np.minimum(own, _LONG_TEXT)}).select(_merit(_HEADLINE[1]))
    return sample.ranks(-merit.to_series().to_numpy() * (1 - _LATENESS * agreed.lateness)) < _SHORTLIST


def _word_table(
    sample: Sample, wording: Wording, words: Words, agreed: Agreement, listed: np.ndarray
) -> pl.DataFrame:
    used = np.flatnonzero(
        listed[wording.tokens.row // 3] & (words.is_shared | words.is_weak | (words.rise > 0))
    )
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

    length, content = total(np.ones(len(is_new))), total(~is_weak)
    variety = (total(is_new & ~is_weak) + 0.01) / (content + 0.01)
    # Keywords strung together have no stop words.
    form = variety**3 * np.where(content < length, 1, 0.8)
    # Opinions and asides are mostly stop words.
    form *= np.minimum(content / np.maximum(length, 1) / _CONTENT_SHARE + 0.01, 1) ** 2
    # Without a full stop, one that ends in a stop word was probably cut short by a link, and one that ends in
    # a word of its own by a length limit.
    is_open = (np.diff(tokens.row, append=-1) != 0) & ~candidates["text"].str.contains(ENDED).to_numpy()[
        tokens.row
    ]
    form *= np.where(total(is_open & is_weak) > 0, 0.5, 1)
    ends_oddly = is_open & used["gist"].is_null().to_numpy()
    form *= np.where(total(ends_oddly) > 0, 0.85, 1)
    form *= np.where(
        candidates["text"].str.contains(_CUT_OFF_WORD).to_numpy() & (total(ends_oddly) > 0), 0.5, 1
    )
    return candidates.with_columns(
        gist=total(used["gist"].fill_null(0).to_numpy() * is_new),
        own=total(used["own"].fill_null(OWN_WORD).to_numpy() * is_new),
        variety=variety,
        width=_WIDTH,
        form=form,
    )


def _manner() -> pl.Expr:
    words = _text.str.count_matches(r"\p{L}\W* |\p{Han}\p{Han}|\p{Thai}{4}") + 1
    # A title, or a post with a link or a figure, is more often a report than a reaction.
    manner = pl.when(pl.col("is_title") | pl.col("has_link")).then(1.3).otherwise(1.0)
    manner *= pl.when(_text.str.contains("[0-9]")).then(1.15).otherwise(1.0)
    manner *= (words / 5).clip(upper_bound=1) * (1 - _LATENESS * pl.col("lateness"))
    for sign, factor in _FLAWS.items():
        manner *= pl.lit(factor).pow(_text.str.count_matches(sign))
    return manner * pl.when(_IS_UNCLOSED).then(0.6).otherwise(1.0)
