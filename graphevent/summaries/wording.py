"""Excerpts made ready for naming: clutter removed, cut into words, and the joints between words marked."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.tokens import Tokens, tokenize
from graphevent.kernels import kernel

TITLE, TAGS, DESCRIPTION = range(3)
# What parts a word from the one before: nothing ("PrayFor", "l'Opéra"), nothing in a script that has no
# spaces, a space, or punctuation, which no phrase crosses.
GLUED, RUN_ON, SPACE, BREAK = range(4)
BLANK = "¦"  # stands where clutter was

_CAMERA_PREFIX = "c?img|dsc|dcp|dji|pict?|pxl|gopr|mvi|vid|image|photo|foto|picture|scan"
_NOT_A_YEAR = r"(?:[03-9][0-9]{3}|1[0-8][0-9]{2}|2[1-9][0-9]{2})"
_FILE_NAME = "|".join(
    (
        rf"(?i-u:\b_?(?:{_CAMERA_PREFIX})[a-z]?[ _-]?[0-9]\w*)",
        r"(?-u:\b[A-Za-z_]{0,4}_[0-9]{3}\w*|\b[A-Za-z_]{0,5}[0-9]{5}\w*)",
        rf"(?-u:\b[A-Z_][A-Z0-9_]{{3}}{_NOT_A_YEAR}\w*)",
        r"(?i-u:\.(?:jpe?g|png|heic|tiff?|gif|dng|nef|cr[23]|mov|mp4)\b|^(?:untitled|image|photo)$)",
        r"[A-Z]+ DIGITAL CAMERA|SONY DSC",
    )
)
MACHINE_TAG = r"[^,]*:[^,]*=[^,]*"
_MARKDOWN = r"\*\*+|__+|\[([^\[\]]*)\]\(h[^)\s…]*\)?"
_CLUTTER = "|".join(
    (
        r"</?[a-zA-Z][^<>]*(?:>|$)",
        r"https?(?::[!-~]*|$)…?|www\.[!-~]+",
        r"(?-u:\b[a-z0-9.-]+\.[a-z]{2,}/)[!-~]*",
        r"[\p{Cc}\u{202A}-\u{202E}\u{2066}-\u{2069}]|\\n",  # these would steer a terminal, or reverse text
    )
)
MENTION = r"(?-u:\b(?:RT|MT|via) )?@[A-Za-z0-9_.]*[A-Za-z0-9_]"
_ENTITIES = {"&amp;": "&", "&quot;": '"', "&#39;": "'", "&lt;": "<", "&gt;": ">", "&nbsp;": " "}


class Wording(NamedTuple):
    """One entry for each word of every excerpt. A token's row is three times its excerpt, plus its field."""

    tokens: Tokens
    joint: np.ndarray  # one longer, and ends in a BREAK
    is_number: np.ndarray
    is_capital: np.ndarray
    is_shouted: np.ndarray
    is_hashtag: np.ndarray  # or a cashtag or mention, or a part of one
    points: np.ndarray  # the characters of the text that the tokens' spans refer to


def tidy(texts: pl.DataFrame) -> pl.DataFrame:
    """The title, tags and description of each excerpt, with mentions and other clutter blanked out."""
    fields = texts.select("title", pl.col("tags").str.replace_all(MACHINE_TAG, ""), "description")
    return fields.select(without_clutter(pl.all().str.replace_all(rf"{MENTION}|[A-Za-z]*…$", BLANK)))


def without_clutter(text: pl.Expr, file_names: bool = True) -> pl.Expr:
    """Blank out markup, links, control characters and file names."""
    plain = text.str.replace_all(_MARKDOWN, "$1").str.replace_all(_CLUTTER, BLANK).str.replace_many(_ENTITIES)
    return (
        plain.str.replace_all(_FILE_NAME, BLANK).str.replace_all("_", " ", literal=True)
        if file_names
        else plain
    )


def read_words(fields: pl.DataFrame) -> tuple[Wording, str]:
    """The words of each row's fields in turn, and the text that their spans refer to."""
    interleaved = np.arange(fields.width * len(fields)).reshape(fields.width, -1).T.ravel()
    tokens, text = tokenize(pl.concat(fields.get_columns()).gather(interleaved))
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    initial, final = points[tokens.start], points[tokens.end - 1]
    present = np.flatnonzero(np.bincount(np.concatenate([initial, final]))).tolist()
    digit, upper = np.zeros((2, max(present, default=0) + 1), np.bool_)
    digit[present] = [chr(point).isdecimal() for point in present]
    upper[present] = [chr(point).isupper() for point in present]
    shouted = upper[final] & (tokens.end - tokens.start > 4)
    joint, hashtag = _joints(tokens, points)
    return Wording(tokens, joint, digit[initial], upper[initial], shouted, hashtag, points), text


_SPACE, _HASH, _AMPERSAND, _STOP = map(ord, " #&.")
_MARKS = tuple(map(ord, "#$@"))
_INSIDE_WORDS = tuple(map(ord, "'’-_"))


@kernel
def _joints(tokens: Tokens, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    joint = np.full(len(tokens.row) + 1, BREAK, np.int8)
    in_hashtag = np.zeros(len(tokens.row), np.bool_)
    for token in range(len(tokens.row)):
        start, after = tokens.start[token], tokens.end[token - 1]
        gap, mark, is_hashtag = start - after, points[after], points[start - 1] == _HASH
        if token == 0 or tokens.row[token] != tokens.row[token - 1]:
            pass
        elif gap < 0:
            joint[token] = RUN_ON
        elif (
            gap == 0
            or (gap == 1 and mark in _INSIDE_WORDS)
            or (gap == 1 and mark == _STOP and after - tokens.start[token - 1] == 1)
        ):
            joint[token] = GLUED
        elif mark == _SPACE and (
            gap == 1
            or (gap == 2 and is_hashtag and not in_hashtag[token - 1])
            or (gap == 3 and points[after + 1] == _AMPERSAND)
        ):
            joint[token] = SPACE
        in_hashtag[token] = in_hashtag[token - 1] if joint[token] < SPACE else points[start - 1] in _MARKS
    return joint, in_hashtag
