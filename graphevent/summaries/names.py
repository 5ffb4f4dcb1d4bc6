"""Each event's name, keywords and representative documents."""

import numpy as np
import polars as pl

from graphevent.kernels import kernel
from graphevent.sparse import Rows, offsets_of, row_of_entries, strongest
from graphevent.summaries.phrase_choice import best_phrases
from graphevent.summaries.phrases import MAX_CHARACTERS, Phrases, Words
from graphevent.summaries.samples import Sample
from graphevent.summaries.sentences import ELLIPSIS, has_word
from graphevent.summaries.wording import BLANK, MACHINE_TAG, TITLE, Wording, without_clutter

MAX_KEYWORDS = 8
MAX_REPRESENTATIVES = 5
_RETOLD_WORTH = 0.3
_MAX_QUOTED = 80
_COMMON_WORD = 0.25
_PLAIN_SHARE = 0.1  # a word that is written without a capital more often than this is no name
# "#Ferguson" reads as a word, but "#RescuePH" and "#bigwet" only as hashtags.
_PLAIN_WORD = r"(?:\p{Lu}?[\p{Lo}\p{M}]+|\p{Lu}\p{Ll}+)"
_WORDY_HASHTAG = rf"#({_PLAIN_WORD}(?:$|[^\w#])|\p{{Lo}}+)#?"


def shared_phrases(
    sample: Sample, words: Words, phrases: Phrases, wording: Wording, text: str
) -> pl.DataFrame:
    """The `phrase` or two that most of each event's people would recognise.

    Also whether its words are common, and whether it `is_proper`: a name that tells no deed.
    """
    best = best_phrases(words, phrases, wording, sample.people > 1)
    lead, other = (_printed(phrases, chosen, wording, text) for chosen in best)
    share = np.maximum(words.share[phrases.first], words.share[phrases.last])
    is_common = np.append(share, 0)[best[0]] >= _COMMON_WORD
    is_plain = ~(wording.is_capital | wording.is_number | wording.is_hashtag | words.is_weak)
    plain_share = np.bincount(words.key, is_plain) / np.bincount(words.key)
    plain_before = offsets_of(plain_share[words.key] > _PLAIN_SHARE)
    is_proper = np.append(plain_before[phrases.last + 1] == plain_before[phrases.first], False)[best[0]]
    phrase = _capitalised(pl.coalesce(lead + " · " + other, lead))
    return pl.select(phrase=phrase, is_common=is_common, is_proper=is_proper)


def choose_names(events: pl.DataFrame) -> pl.Series:
    """From the columns of `shared_phrases` and `find_headlines`, and an event's other facts."""
    quoted = events.select(shortened(pl.col("headline"))).to_series()
    names = events.select(pl.when("is_lone").then(quoted)).to_series()
    # Most of a raw stream are lone posts, which are spared the costlier rules below.
    rest = events.with_columns(quoted=quoted).filter(names.is_null())
    day = pl.col("start").dt.strftime("%-d %B %Y")
    name = pl.coalesce(
        pl.when("is_lone").then(_first_tags()),
        pl.when("of_posts").then(_with_subject(pl.col("clause"))),
        "phrase",
        "quoted",
        pl.concat_str(pl.col("town").fill_null("Untitled"), day, separator=", "),
    )
    found = rest.with_columns(as_name(pl.col("clause")).alias("clause")).select(name).to_series()
    return names.scatter(names.is_null().arg_true(), found)


def _with_subject(clause: pl.Expr) -> pl.Expr:
    """Put the event's common name before a clause that names nobody, as first reports often do not."""
    subject = pl.col("phrase").str.split(" · ").list.first()
    is_named = pl.all_horizontal("is_event", "is_proper", "is_common") & ~subject.str.starts_with("#")
    first_word = subject.str.to_lowercase().str.split(" ").list.first()
    has_name = clause.str.to_lowercase().str.contains(first_word, literal=True) | clause.str.contains(
        r".\p{Lu}"
    )
    return pl.when(is_named & ~has_name).then(subject + " · " + clause).otherwise(clause)


def as_name(clause: pl.Expr) -> pl.Expr:
    plain = clause.str.replace(r"[\s.。!！]+$", "").str.replace_all(_WORDY_HASHTAG, "$1")
    return _capitalised(_unshouted(plain))


def _printed(phrases: Phrases, chosen: np.ndarray, wording: Wording, text: str) -> pl.Expr:
    written = _written(phrases, chosen, wording, text).str.replace_all("#", "", literal=True)
    marks = wording.points[wording.tokens.start[phrases.first] - 1]
    is_hashtag = np.append(marks, 0)[chosen] == ord("#")
    keeps_mark = pl.Series(is_hashtag) & ~written.str.contains(rf" |^{_PLAIN_WORD}$")
    return _unshouted(pl.when(keeps_mark).then("#" + written).otherwise(written))


def _capitalised(text: pl.Expr) -> pl.Expr:
    raised = text.str.slice(0, 1).str.to_uppercase() + text.str.slice(1)
    return pl.when(text.str.contains(r"^.\p{Lu}")).then(text).otherwise(raised)  # but "iPhone"


def _unshouted(text: pl.Expr) -> pl.Expr:
    is_shouted = text.str.contains(r"\p{Lu}{5} | \p{Lu}{5}") & ~text.str.contains(r"\p{Ll}")
    return pl.when(is_shouted).then(text.str.to_titlecase()).otherwise(text)


def shortened(text: pl.Expr) -> pl.Expr:
    start = text.str.slice(0, MAX_CHARACTERS).str.replace(r"[\s,;:.]+\S{0,15}$", "") + ELLIPSIS
    return pl.when(text.str.len_chars() > _MAX_QUOTED).then(start).otherwise(text)


def _first_tags() -> pl.Expr:
    tags = without_clutter(pl.col("tags").str.replace_all(MACHINE_TAG, "")).str.replace_all(BLANK, " ")
    listed = (
        tags.str.split(",").list.filter(has_word(pl.element())).list.head(4).list.join(", ").str.strip_chars()
    )
    return pl.when(listed != "").then(shortened(listed))


def keywords(phrases: Phrases, wording: Wording, text: str) -> pl.Series:
    single = np.flatnonzero(phrases.is_word)
    single = np.sort(single[np.unique(phrases.uses.key[single], return_index=True)[1]])
    candidates = Rows(
        np.searchsorted(single, phrases.offsets), single, np.empty((len(single), 0), np.float32)
    )
    best = strongest(candidates, phrases.uses.worth[single] * phrases.share[single], MAX_KEYWORDS)
    return _lists(best.offsets, _written(phrases, best.keys, wording, text).str.to_lowercase())


def representatives(sample: Sample, words: Words, wording: Wording) -> pl.Series:
    """Ids of a few telling documents that differ from each other."""
    spans = np.searchsorted(wording.tokens.row, 3 * np.arange(len(sample.event) + 1))
    in_title = (wording.tokens.row % 3 == TITLE) & ~wording.is_number
    has_title = np.bincount(wording.tokens.row[in_title] // 3, minlength=len(sample.event)) > 0
    chosen = _varied(sample.offsets, spans, words, np.cumsum(sample.is_main), 1.0 + has_title)
    offsets = np.searchsorted(np.flatnonzero(chosen >= 0), MAX_REPRESENTATIVES * np.arange(len(chosen) + 1))
    return _lists(offsets, sample.texts["id"].gather(chosen[chosen >= 0]))


def _written(phrases: Phrases, chosen: np.ndarray, wording: Wording, text: str) -> pl.Series:
    found = chosen[chosen >= 0]
    starts, ends = wording.tokens.start[phrases.first[found]], wording.tokens.end[phrases.last[found]]
    written = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    places = np.where(chosen >= 0, np.cumsum(chosen >= 0) - 1, len(written))
    return pl.Series([*written, None], dtype=pl.String).gather(places)


def _lists(offsets: np.ndarray, values: pl.Series) -> pl.Series:
    lists = pl.DataFrame({"row": row_of_entries(offsets), "values": values}).group_by("row").agg("values")
    rows = pl.DataFrame({"row": np.arange(len(offsets) - 1)})
    return rows.join(lists, "row", "left", maintain_order="left")["values"].fill_null([])


@kernel
def _varied(
    offsets: np.ndarray, spans: np.ndarray, words: Words, person: np.ndarray, preference: np.ndarray
) -> np.ndarray:
    """Take the excerpt whose words are worth most, discount those words and its author, and repeat."""
    chosen = np.full((len(offsets) - 1, MAX_REPRESENTATIVES), -1)
    fresh, counted_in, reading = np.ones(len(words.key)), np.full(len(words.key), -1), 0
    for event in range(len(chosen)):
        for turn in range(min(MAX_REPRESENTATIVES, offsets[event + 1] - offsets[event])):
            best, most = -1, 0.0
            for excerpt in range(offsets[event], offsets[event + 1]):
                worth = 1e-6
                reading += 1
                for word in range(spans[excerpt], spans[excerpt + 1]):
                    if counted_in[words.key[word]] != reading:
                        counted_in[words.key[word]] = reading
                        worth += words.worth[word] * words.share[word] * fresh[words.key[word]]
                worth *= preference[excerpt] / (10 + spans[excerpt + 1] - spans[excerpt]) ** 0.3
                if worth > most:
                    best, most = excerpt, worth
            chosen[event, turn] = best
            for word in range(spans[best], spans[best + 1]):
                fresh[words.key[word]] = min(fresh[words.key[word]], _RETOLD_WORTH) * _RETOLD_WORTH
            for excerpt in range(offsets[event], offsets[event + 1]):
                if person[excerpt] == person[best]:
                    preference[excerpt] *= 0.0 if excerpt == best else 0.1
    return chosen
