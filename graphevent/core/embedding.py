"""A pretrained model's table of token vectors, and the vectors that it gives a window's texts.

Only the table is used, never a transformer's layers: they would take some fifty times as long as all the rest
of clustering. A text is the weighted sum of its tokens, whitened on the window at hand.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from pathlib import Path
from threading import Lock, Thread
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import stopwordsiso

from graphevent.core import tuning
from graphevent.core.embedding_files import DEFAULT, TOKENIZER, WEIGHTS, MeaningChoice, is_off, locate
from graphevent.core.token_table import TokenTable
from graphevent.errors import ModelError
from graphevent.kernels import kernel
from graphevent.progress import SILENT, Progress
from graphevent.sparse import Rows, gather, offsets_of, row_of_entries, row_totals

_NOT_WORDS = r"(?:https?://|www\.|pic\.twitter\.com/)\S*|\B@\w+|\brt\b|&\w+;"
# The parts of a text's vector. The table's weaker axes add nothing to the detail.
DETAIL, GIST, LANGUAGE = slice(0, 256), slice(256, 384), slice(384, 416)
_MARKERS = "ar bg bn cs da de el en es fa fi fr he hi hu id it ja ko nl pl pt ro ru sv sw th tl tr uk vi zh"
_SAMPLED = 10_000
_loading = Lock()


@dataclass(frozen=True)
class Embedding:
    """What a graph records of one. Its files are found on first use, so it can travel to other machines."""

    name: str = field(compare=False)  # a folder, or a model on the hub with its commit
    fingerprint: str  # the same wherever the files are copied

    def check(self, progress: Progress = SILENT) -> Path:
        """Its folder, fetched if need be."""
        _, folder = locate(self.name, progress)
        if _fingerprint(folder) != self.fingerprint:
            raise ModelError(
                f"The files in {folder} have changed, or are damaged. Replace them, give --meaning a folder "
                "that has the right ones, or start again with `graphevent cluster --reset --meaning ...`."
            )
        return folder

    def load(self) -> "Loaded":
        """This takes most of a second, and the result stays in memory."""
        with _loading:
            return _loaded(self, self.name)

    def prepare(self, progress: Progress = SILENT) -> None:
        """Check it, and load it in the background: most of that work leaves Python free."""

        def load() -> None:
            with suppress(ModelError):  # Its first use raises this again.
                self.load()

        self.check(progress)
        Thread(target=load).start()

    def tokens(self, texts: pl.Series) -> "Tokens":
        tokenizer, table, centre, axes, markers = self.load()
        text_of, ids = _token_uses(tokenizer, _plain(texts))
        present = np.flatnonzero(np.bincount(ids))
        dense = np.zeros(table.tokens, np.int64)
        dense[present] = np.arange(len(present))
        rows = gather(text_of, dense[ids], np.ones((len(ids), 1)), len(texts))
        vectors = table.rows(present) - centre
        return Tokens(rows, vectors @ axes, vectors @ markers)


OURS = Embedding(DEFAULT, "68042b79ffe2f95c")


class Loaded(NamedTuple):
    tokenizer: Any
    table: TokenTable
    centre: np.ndarray  # of all languages
    axes: np.ndarray  # of meaning
    markers: np.ndarray  # of language


class Tokens(NamedTuple):
    rows: Rows  # each text's distinct tokens
    table: np.ndarray  # the meaning of each
    languages: np.ndarray  # how far each leans to the languages of _MARKERS


def open_embedding(choice: MeaningChoice = None, progress: Progress = SILENT) -> Embedding | None:
    """What `--meaning` names, fetched if need be; None for "off". Ours, the default, is fetched on use."""
    if choice is None:
        return OURS
    if is_off(choice):
        return None
    name, folder = locate(choice, progress)
    return Embedding(name, _fingerprint(folder))


def _fingerprint(folder: Path) -> str:
    sample = TokenTable(folder / WEIGHTS).sample(64).tobytes()
    return hashlib.sha256((folder / TOKENIZER).read_bytes() + sample).hexdigest()[:16]


def _plain(texts: pl.Series) -> pl.Series:
    """Lower case, since a headline's capitals would break its words into other tokens than a post's."""
    texts = texts.fill_null("").str.slice(0, tuning.MEANING_CHARACTERS).str.normalize("NFKC")
    texts = texts.str.replace_all(r"(\p{Ll})(\p{Lu}\p{Ll})", "$1 $2").str.to_lowercase()
    return (
        texts.str.replace_all(_NOT_WORDS, " ").str.replace_all(r"[^\p{L}\p{M}\p{N}]+", " ").str.strip_chars()
    )


@lru_cache(1)
def _loaded(embedding: Embedding, name: str) -> Loaded:
    """Kept by `name` too, since the table is read from where it lay."""
    from tokenizers import Tokenizer

    path = embedding.check() / TOKENIZER
    try:
        tokenizer = Tokenizer.from_file(str(path)).compile()
    except Exception as error:  # it raises no narrower class
        raise ModelError(f"Cannot read {path}: {error}. Delete it, or copy it again.") from error
    table = TokenTable(path.with_name(WEIGHTS))
    if tokenizer.get_vocab_size() > table.tokens:
        raise ModelError(f"The {TOKENIZER} and {WEIGHTS} in {path.parent} are not of one model.")
    languages = _languages(tokenizer, table)
    centre = np.mean(list(languages.values()), axis=0)
    axes = _without(np.array(list(languages.values())) - centre) @ _main_axes(table)
    return Loaded(
        tokenizer, table, centre, axes, np.array([languages[code] - centre for code in _MARKERS.split()]).T
    )


def _token_uses(tokenizer: Any, texts: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """The text and the token of each use. Each distinct word is tokenized once."""
    uses = texts.str.split(" ").to_frame("word").with_row_index().explode("word").filter(pl.col("word") != "")
    words = uses["word"].unique()
    # With the space by which some tokenizers know the start of a word.
    ids, lengths = _encoded(tokenizer, (" " + words).to_list())
    word = uses["word"].cast(pl.Enum(words)).to_physical().to_numpy()
    starts = offsets_of(lengths[word])
    use = row_of_entries(starts)
    return uses["index"].to_numpy()[use], ids[
        (offsets_of(lengths)[word] - starts[:-1])[use] + np.arange(len(use))
    ]


def _encoded(tokenizer: Any, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """All the texts' tokens in a row, and how many each has."""
    encoded = tokenizer.encode_batch(texts, add_special_tokens=False, padding=None, truncation=None)
    ids = [encoding.ids for encoding in encoded]
    return np.fromiter(chain.from_iterable(ids), np.int64), np.fromiter(map(len, ids), np.int64)


def _main_axes(table: TokenTable) -> np.ndarray:
    """The table's principal axes, the strongest first, with signs that are the same on every machine."""
    sample = table.sample(_SAMPLED)
    sample -= sample.mean(axis=0)
    axes = np.linalg.eigh((sample.T @ sample).astype(np.float64))[1][:, ::-1][:, DETAIL]
    return (axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])).astype(np.float32)


def _languages(tokenizer: Any, table: TokenTable) -> dict[str, np.ndarray]:
    """Each language's mean stop word."""
    codes = sorted(stopwordsiso.langs())
    ids, lengths = _encoded(tokenizer, [" ".join(sorted(stopwordsiso.stopwords(code))) for code in codes])
    each = zip(codes, np.split(ids, np.cumsum(lengths)[:-1]), strict=True)
    return {code: table.rows(np.unique(own)).sum(axis=0) / max(len(set(own)), 1) for code, own in each}


def _without(directions: np.ndarray) -> np.ndarray:
    """Projects them away, but no more than a sixth of a narrow table."""
    count, width = directions.shape
    basis = np.linalg.svd(directions, full_matrices=False)[2][: min(count - 1, width // 6)]
    return np.eye(width, dtype=np.float32) - basis.T @ basis


def _centred(tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """The table less the texts' mean token, and how many texts hold each token."""
    holders = np.bincount(tokens.rows.keys, minlength=len(tokens.table)).astype(np.float32)
    return tokens.table - holders @ tokens.table / max(holders.sum(), 1), holders


def coherence(tokens: Tokens) -> float:
    """How much more alike two tokens of one text are than any two: a cosine, less twice its standard error.

    About 0 for words that the model does not know, since a text is then a random heap to it.
    """
    table, holders = _centred(tokens)
    # Grammar's words go with anything, and would drown the rest.
    weight = np.log(len(tokens.rows.offsets) / np.maximum(holders, 1)) ** 3
    table = unit(table) * weight[:, None]
    sums, entries = _sums(tokens.rows, table), weight[tokens.rows.keys]
    own, whole = (row_totals(tokens.rows.offsets, values) for values in (entries**2, entries))
    if (long := np.diff(tokens.rows.offsets) >= 4).sum() < 2:
        return 0.0
    within = (np.einsum("ij,ij->i", sums, sums) - own)[long] / ((whole**2 - own)[long] + 1e-9)
    total, alike = holders @ table, np.square(holders * weight).sum()
    between = (total @ total - alike) / ((holders @ weight) ** 2 - alike + 1e-9)
    return float(within.mean() - between - 2 * within.std() / np.sqrt(len(within)))


def text_vectors(tokens: Tokens) -> np.ndarray:
    """For each text: its DETAIL and GIST at unit length, and its LANGUAGE, shorter. Zeros if it has no token.

    The gist has only the table's main axes, on which translations agree. In the detail, directions that many
    texts have are shrunk, so that a genre or a name that several stories share says less. That whitening is
    symmetric: it turns no axis, so the vectors of different windows stay comparable.
    """
    table, holders = _centred(tokens)
    rarity = np.log(len(tokens.rows.offsets) / np.maximum(holders, 1)) ** tuning.MEANING_RARITY
    vectors = unit(_sums(tokens.rows, table * rarity[:, None]))
    sample = vectors[:: 1 + len(vectors) // _SAMPLED]
    spread, axes = np.linalg.eigh(sample.T @ sample)
    # Among few texts, a direction may be weak by chance.
    floor = spread.mean() * (0.1 + len(spread) / len(sample)) + 1e-9
    whitening = (axes * (np.maximum(spread, 0) + floor) ** -0.25) @ axes.T
    found = np.zeros((len(vectors), LANGUAGE.stop), np.float32)
    detail, gist = unit(vectors @ whitening), unit(vectors[:, : GIST.stop - GIST.start])
    # It has fewer numbers, which are stored on one scale with the others.
    language = unit(_sums(tokens.rows, tokens.languages)) / 3
    for part, values in ((DETAIL, detail), (GIST, gist), (LANGUAGE, language)):
        found[:, part][:, : values.shape[1]] = values
    return found


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + np.float32(1e-12))


@kernel
def _sums(rows: Rows, table: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(rows.offsets) - 1, table.shape[1]), np.float32)
    for row in range(len(sums)):
        total = sums[row]
        for entry in range(rows.offsets[row], rows.offsets[row + 1]):
            vector = table[rows.keys[entry]]
            for axis in range(len(total)):
                total[axis] += vector[axis]
    return sums
