"""Removing the traces of forgotten people and posts from a workspace's rejected rows."""

import csv
import html
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from graphevent.files import replacing
from graphevent.graph.needles import Needles

# A rejected row is kept only in part, so a long text is known by its start.
_CHARACTERS_COMPARED = 200
_WORD = re.compile(r"\w+|[^\w\s\x00-\x7f]")
_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\[nrt"/\\])+')
_TAG = re.compile(r"<[^<>]*>")
# From this length a text is no chance part of a word, and scripts without spaces run it into its neighbours.
_DISTINCT_CHARACTERS = 12


def remove_rejects(workspace: Path, needles: Needles) -> None:
    for path, rows, found in _search(workspace, needles):
        if found.all():
            path.unlink()
        elif found.any():
            with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
                kept = (row for row, goes in zip(rows[1:], found, strict=True) if not goes)
                csv.writer(file).writerows([rows[0], *kept])


def is_in_rejects(workspace: Path, name: str) -> bool:
    return any(found.any() for _, _, found in _search(workspace, Needles([name])))


def _search(workspace: Path, needles: Needles) -> Iterator[tuple[Path, list[list[str]], pl.Series]]:
    """Each file, its rows, and which hold a needle."""
    for path in sorted((workspace / "rejects").glob("*.csv")):
        with path.open(encoding="utf-8", errors="replace", newline="") as file:
            rows = list(csv.reader(file))
        # The second and third cells are our own words: the line's number and the reason.
        yield path, rows, hold_needles([" ".join(row[:1] + row[3:]) for row in rows[1:]], needles)


def hold_needles(rows: Iterable[str], needles: Needles) -> pl.Series:
    """Which raw rows hold a name or a text, in any letter case and however escaped."""
    sought = {f" {name} " for name in _spellings(needles.names)} | {
        text[:_CHARACTERS_COMPARED] if len(text) >= _DISTINCT_CHARACTERS else f" {text} "
        for text in _spellings(needles.texts)
    }
    searched = pl.Series([_searchable(row) for row in rows], dtype=pl.String)
    return searched.str.contains_any(list(sought)) if sought else searched.is_null()


def _spellings(values: Iterable[str | None]) -> set[str]:
    return {_words(value) for value in values if value} - {""}


def _words(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
    return " ".join(_WORD.findall(plain.casefold()))


def _searchable(row: str) -> str:
    """The row's words as they stand, and as a reader would have decoded them."""
    unescaped = _JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), row)
    # A tag may part two words, or lie within one.
    decoded = (html.unescape(_TAG.sub(gap, unescaped)) for gap in (r"\g<0>", " ", ""))
    return "|".join(f" {_words(form)} " for form in {row, unescaped, *decoded})
