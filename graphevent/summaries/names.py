"""Each event's name, keywords and representative documents."""

import numpy as np
import polars as pl

from graphevent.core.tokens import clean
from graphevent.kernels import kernel
from graphevent.sparse import Rows, row_of_entries, strongest
from graphevent.summaries.headlines import best_phrases
from graphevent.summaries.phrases import MAX_CHARACTERS, Phrases, Words
from graphevent.summaries.samples import Sample
from graphevent.summaries.wording import BLANK, TITLE, Wording, tidy

MAX_KEYWORDS = 8
MAX_REPRESENTATIVES = 5
_RETOLD_WORTH = 0.3
_LOOSE_PUNCTUATION = r"^[\s:,.;|)-]+|[\s:,;|(-]+$|\s*\(\s*\)"


def shared_names(sample: Sample, words: Words, phrases: Phrases, wording: Wording, text: str) -> pl.Series:
    """The phrase or two that most of an event's speakers would recognise; null where there is none."""
    parts = []
    for chosen in best_phrases(words, phrases, wording, sample.voices > 1):
        written = _written(phrases, chosen, wording, text).str.replace_all("#", "", literal=True)
        is_hashtag = np.zeros(len(chosen), np.bool_)
        is_hashtag[chosen >= 0] = wording.is_hashtag[phrases.first[chosen[chosen >= 0]]]
        # "#Ferguson" reads as a word, but "#RescuePH" and "#bigwet" only as hashtags.
        keeps_mark = pl.Series(is_hashtag) & ~written.str.contains(
            r" |^\p{Lu}?[\p{Lo}\p{M}]+$|^\p{Lu}\p{Ll}+$"
        )
        parts.append(pl.when(keeps_mark).then("#" + written).otherwise(written))
    lead, second = map(_unshouted, parts)
    raised = lead.str.slice(0, 1).str.to_uppercase() + lead.str.slice(1)
    capital = pl.when(lead.str.contains(r"^.\p{Lu}")).then(lead).otherwise(raised)  # but "iPhone"
    return pl.select(pl.coalesce(capital + " · " + second, capital)).to_series()


def _unshouted(text: pl.Expr) -> pl.Expr:
    is_shouted = text.str.contains(r"\p{Lu}{5} | \p{Lu}{5}") & ~text.str.contains(r"\p{Ll}")
    return pl.when(is_shouted).then(text.str.to_titlecase()).otherwise(text)


def own_names(texts: pl.DataFrame) -> pl.Series:
    """What each excerpt calls itself: its title, or else the start of its text, or else its first tags."""
    tags = pl.col("tags").str.split(",").list.filter(_has_word(pl.element())).list.head(4).list.join(", ")
    fields = tidy(texts, as_sentences=True).with_columns(tags).select("title", "description", "tags")
    fields = pl.DataFrame([clean(column) for column in fields]).select(
        pl.all().str.replace_all(rf"[\s{BLANK}]+", " ").str.replace_all(_LOOSE_PUNCTUATION, "")
    )
    names = fields.select(
        name=pl.coalesce(pl.when(_has_word(pl.col(field))).then(field) for field in fields.columns)
    )
    name = pl.col("name")
    shortened = name.str.slice(0, MAX_CHARACTERS).str.replace(r"[\s,;:.]+\S{0,15}$", "") + "…"
    return names.select(
        pl.when(name.str.len_chars() > MAX_CHARACTERS).then(shortened).otherwise(name)
    ).to_series()


def _has_word(text: pl.Expr) -> pl.Expr:
    return text.str.contains(r"(?:^|[^\p{L}0-9])\p{L}{2,}(?:$|[^\p{L}0-9])|\p{L}{4}|\p{Han}")


def keywords(phrases: Phrases, wording: Wording, text: str) -> pl.Series:
    single = np.flatnonzero(phrases.is_word)
    single = np.sort(single[np.unique(phrases.uses.key[single], return_index=True)[1]])
    candidates = Rows(
        np.searchsorted(single, phrases.offsets), single, np.empty((len(single), 0), np.float32)
    )
    best = strongest(candidates, phrases.uses.worth[single] * phrases.share[single], MAX_KEYWORDS)
    return _lists(best.offsets, _written(phrases, best.keys, wording, text).str.to_lowercase())


def representatives(sample: Sample, words: Words, wording: Wording) -> tuple[pl.Series, np.ndarray]:
    """Ids of a few telling documents that differ from each other, and the excerpt of each event's first."""
    spans = np.searchsorted(wording.tokens.row, 3 * np.arange(len(sample.event) + 1))
    in_title = (wording.tokens.row % 3 == TITLE) & ~wording.is_number
    has_title = np.bincount(wording.tokens.row[in_title] // 3, minlength=len(sample.event)) > 0
    chosen = _varied(sample.offsets, spans, words, np.cumsum(sample.leads), 1.0 + has_title)
    offsets = np.searchsorted(np.flatnonzero(chosen >= 0), MAX_REPRESENTATIVES * np.arange(len(chosen) + 1))
    return _lists(offsets, sample.texts["id"].gather(chosen[chosen >= 0])), chosen[:, 0]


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
    offsets: np.ndarray, spans: np.ndarray, words: Words, speaker: np.ndarray, welcome: np.ndarray
) -> np.ndarray:
    """Take the excerpt whose words are worth most, discount those words and its author, and repeat."""
    chosen = np.full((len(offsets) - 1, MAX_REPRESENTATIVES), -1)
    fresh = np.ones(len(words.key))
    counted_in = np.full(len(words.key), -1)
    reading = 0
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
                worth *= welcome[excerpt] / (10 + spans[excerpt + 1] - spans[excerpt]) ** 0.3
                if worth > most:
                    best, most = excerpt, worth
            chosen[event, turn] = best
            for word in range(spans[best], spans[best + 1]):
                fresh[words.key[word]] = min(fresh[words.key[word]], _RETOLD_WORTH) * _RETOLD_WORTH
            for excerpt in range(offsets[event], offsets[event + 1]):
                if speaker[excerpt] == speaker[best]:
                    welcome[excerpt] *= 0.0 if excerpt == best else 0.1
    return chosen
