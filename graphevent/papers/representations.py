"""The document representations of sections 3 and 7.1: tf-idf vectors of four texts, a time and a place."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl
import Stemmer
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from graphevent.core.context import on_sphere
from graphevent.core.tokens import tokenize
from graphevent.papers.names import PLACE, TIME
from graphevent.summaries.places import nearest_towns

# The time of capture, and for a post that has none, of publication.
WHEN = pl.coalesce("taken_at", "uploaded_at")


class TextSetting(NamedTuple):
    stemming: bool = False
    drop_stop_words: bool = False


# In order of preference, where they score the same.
TEXT_SETTINGS = tuple(TextSetting(stem, drop) for stem in (False, True) for drop in (False, True))


class _Vocabulary(NamedTuple):
    counts: dict[str, sparse.csr_array]  # for each text, how often each document has each word
    stem_of: np.ndarray
    is_stop_word: np.ndarray


@dataclass(frozen=True)
class Representation:
    """A run of documents in order of arrival, with term weights from the whole set that it was cut from."""

    minutes: np.ndarray
    places: np.ndarray
    _vocabulary: _Vocabulary
    _rows: range
    _weighed: dict[tuple[str, TextSetting], sparse.csr_array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, part: slice) -> "Representation":
        return Representation(
            self.minutes[part], self.places[part], self._vocabulary, self._rows[part], self._weighed
        )

    def text(self, name: str, setting: TextSetting) -> sparse.csr_array:
        """A row of tf-idf weights for each document."""
        if (name, setting) not in self._weighed:
            self._weighed[name, setting] = _weigh(self._vocabulary, name, setting)
        return self._weighed[name, setting][self._rows.start : self._rows.stop]

    def has(self, feature: str) -> bool:
        if feature == PLACE:
            return not np.isnan(self.places).all()
        return feature == TIME or self.text(feature, TextSetting()).nnz > 0


def represent(documents: pl.DataFrame) -> Representation:
    latitude, longitude = documents["latitude"].to_numpy(), documents["longitude"].to_numpy()
    towns = nearest_towns(latitude, longitude)
    # The day is one word, or its number would match that day of every month.
    date = WHEN.dt.strftime("%B %Y %Y%m%d")
    texts = documents.select(
        Title="title",
        Description="description",
        Tags=pl.col("tags").list.join(" "),
        context=pl.concat_str(date, towns["town"], towns["country"], separator=" ", ignore_nulls=True),
    )
    minutes = documents.select(WHEN.dt.epoch("ms") / 60_000).to_series().to_numpy()
    return Representation(minutes, on_sphere(latitude, longitude), _count_words(texts), range(len(documents)))


def _count_words(texts: pl.DataFrame) -> _Vocabulary:
    # Stored models of the papers' methods were tuned on this version.
    tokens, joined = tokenize(pl.concat(texts.get_columns()), version=1)
    _, first, word = np.unique(tokens.word, return_index=True, return_inverse=True)
    stacked = sparse.csr_array(
        (np.ones(len(word), np.float32), (tokens.row.astype(np.int32), word.astype(np.int32))),
        (texts.height * texts.width, len(first)),
    )
    counts = {
        name: stacked[at * texts.height : (at + 1) * texts.height] for at, name in enumerate(texts.columns)
    }
    counts["All-Text"] = sum(counts.values())
    del counts["context"]

    spans = zip(tokens.start[first].tolist(), tokens.end[first].tolist(), strict=True)
    spelled = pl.Series([joined[start:end] for start, end in spans], dtype=pl.String)
    # The tokenizer folds Latin accents, so a stem must not depend on which spelling came first.
    words = spelled.str.to_lowercase().str.normalize("NFD").str.replace_all("[\u0300-\u036f]", "")
    stems = pl.Series(Stemmer.Stemmer("porter").stemWords(words.to_list()), dtype=pl.String)
    return _Vocabulary(counts, stems.rank("dense").to_numpy() - 1, words.is_in(ENGLISH_STOP_WORDS).to_numpy())


def _weigh(vocabulary: _Vocabulary, name: str, setting: TextSetting) -> sparse.csr_array:
    size = len(vocabulary.stem_of)
    kept = np.flatnonzero(~(vocabulary.is_stop_word & setting.drop_stop_words)).astype(np.int32)
    term = vocabulary.stem_of[kept].astype(np.int32) if setting.stemming else kept
    weights = vocabulary.counts[name] @ sparse.csr_array((np.ones(len(kept)), (kept, term)), (size, size))
    holders = np.bincount(weights.indices)[weights.indices]
    weights.data = np.log1p(weights.data) * np.log((weights.shape[0] + 1) / (holders + 0.5))
    return weights
