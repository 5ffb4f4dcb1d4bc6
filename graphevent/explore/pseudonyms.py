"""Keyed pseudonyms for people and ids, in tables and inside text. An unknown column counts as text."""

import hmac
import re
import secrets
import unicodedata
from base64 import b32encode
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain

import polars as pl
import polars.selectors as cs
import stopwordsiso

from graphevent.explore.places import to_a_kilometre, without_geotags
from graphevent.explore.wording import person
from graphevent.graph.connection import Store
from graphevent.graph.state import read_note, update_state

# They lead back to a post or a person.
DROPPED = ("url", "links", "picture")
_IDS = re.compile(r"id|.*_ids?|parent|quoted|representatives|(?:.*_)?document")
_PEOPLE = re.compile(r"(?:.*_)?author|commenter")
_HANDLES = re.compile(r"(?:.*_)?handle|mentions")
_OUR_OWN_WORDS = ("kind", "event_kind", "place", "platform", "change")
_LEVELS = {"c": "cluster", "e": "event", "s": "story", "d": "development"}
# Such an id is a hash of a post's id, which anyone can work out.
_HASH = "[cesd][0-9a-f]{12}"
_LONG_NUMBER, _SHORTEST_ID = 9, 6

_HOST = r"(?:[a-z0-9-]{1,63}\.){1,8}"
_MARKED = re.compile(
    r"(?P<link>(?:https?|at)://[^\s<>\"]*|\bwww\.[!-~]+"
    rf"|(?<![a-z0-9.@-]){_HOST}(?:[a-z]{{2,24}}/[!-~]*|(?:com|org|net|info|social|co\.uk)\b))"
    r"|(?P<account>(?<![0-9])[0-9]{5,20}@N[0-9]{2}|did:[a-z]+:[\w.:-]+)"
    rf"|(?P<address>(?<![a-z0-9_.+@-])[a-z0-9][a-z0-9_.+-]{{0,63}}@{_HOST}[a-z]{{2,24}})"
    r"|(?P<sign>[@＠]|\bu/)(?P<handle>[a-z0-9_]+(?:[.@-][a-z0-9_]+)*(?![À-ɏ])|\w+)"
    rf"|(?P<hash>\b{_HASH}\b)"
    r"|(?P<degrees>(?<![0-9.])[0-9]{1,3}\.[0-9]{2})[0-9]{2,}",
    re.IGNORECASE,
)
# A name is found by its parts, so also in #ThanksAnaLima, ana_lima2012 and scripts that have no spaces.
_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_SMALL = rf"(?:[^\W\d_A-Z{_UNSPACED}]|[\u0300-\u036f])"
_PART = re.compile(rf"[A-Z]?{_SMALL}+|[A-Z]+(?!{_SMALL})|\d+|[{_UNSPACED}]")
_LONGEST_GAP = 3
_SUGGESTED = 3


def read_key(store: Store) -> str | None:
    return read_note(store, "pseudonym_key")


def make_key(store: Store) -> None:
    """Run under the writer lock."""
    if not read_key(store):
        update_state(store, {"pseudonym_key": secrets.token_hex(32)})


def read_pseudonyms(store: Store, keep: Iterable[str] = ()) -> "Pseudonyms":
    key = read_key(store)
    assert key
    return Pseudonyms(key, keep=keep, **store.read("explore/commands/identities", digits=_LONG_NUMBER)[0])


@cache
def _folded(part: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", part)).casefold()


def _spellings(name: str) -> Iterator[str]:
    """A name's folded parts, with one space for whatever stands between them, and with none."""
    spaced, end = "", None
    for part in _PART.finditer(name):
        spaced += " " * (end not in (None, part.start())) + _folded(part[0])
        end = part.end()
    glued = spaced.replace(" ", "")
    shortest = _SHORTEST_ID if glued.isdecimal() else 2 if re.match(f"[{_UNSPACED}]", name) else 3
    if len(glued) >= shortest:
        yield from (spaced, glued)


class Pseudonyms:
    def __init__(
        self,
        key: str,
        authors: Sequence[Sequence[str | None]],
        mentions: Iterable[str] = (),
        posts: Iterable[str] = (),
        keep: Iterable[str] = (),
    ) -> None:
        """Each author is [id, account, handle, display name]. Of two with one name, the first has it.

        The names to `keep` stay where they are words of a text, and not mentions.
        """
        self._key = key.encode()
        self._by_handle: dict[str, str] = {}
        self._replaced: Counter[tuple[str, str]] = Counter()  # an account, and its name as a text had it
        self._by_caption = {
            person(id, handle, shown): id for id, _, handle, name in authors if id for shown in (name, None)
        }
        # Each spelling, with the kind and the value that it stands for.
        self._names: dict[str, tuple[str, str]] = {}
        for place in (2, 0, 1, 3):
            for author in authors:
                if (name := author[place]) and author[0]:
                    self._learn(name, "person", author[0])
                    if place != 3:
                        self._by_handle.setdefault(name.lstrip("@").casefold(), author[0])
        for handle in mentions:
            self._learn(handle, "person", self._account(handle))
        for id in posts:
            self._learn(id, "post", id)
        for word in chain(stopwordsiso.stopwords("en"), *map(_spellings, keep)):
            self._names.pop(word, None)
        self._sorted = [*sorted(self._names), chr(0x10FFFF)]
        self._begins_a_name = cache(self._is_beginning)

    def _learn(self, name: str, kind: str, value: str) -> None:
        for spelling in _spellings(name):
            self._names.setdefault(spelling, (kind, value))

    def _is_beginning(self, spelling: str) -> bool:
        return self._sorted[bisect_left(self._sorted, spelling)].startswith(spelling)

    def _keyed(self, kind: str, value: str) -> str:
        digest = hmac.digest(self._key, f"{kind} {value}".encode(errors="replace"), "sha256")
        return f"{kind}-{b32encode(digest[:10])[:12].decode().lower()}"

    def _account(self, handle: str) -> str:
        return self._by_handle.get(handle.casefold(), f"@{handle.casefold()}")

    def author(self, id: str) -> str:
        return self._keyed("person", id)

    def caption(self, caption: str) -> str:
        """For a person as `wording.person` writes them."""
        return caption and self.author(self._by_caption.get(caption, caption))

    def mention(self, handle: str) -> str:
        return self.author(self._account(handle))

    def id(self, id: str) -> str:
        return id and self._keyed(_LEVELS[id[0]] if re.fullmatch(_HASH, id) else "post", id)

    def text(self, text: str) -> str:
        text, pieces, end = without_geotags(text), [], 0
        for found in _MARKED.finditer(text):
            pieces += [self._without_names(text[end : found.start()]), self._in_place_of(found)]
            end = found.end()
        return "".join(pieces) + self._without_names(text[end:])

    def _in_place_of(self, found: re.Match[str]) -> str:
        kind = found.lastgroup
        if kind == "handle":
            return found["sign"] + self.mention(found["handle"])
        if kind == "account" or found[0].casefold() in self._by_handle:
            return self.mention(found[0])
        return self.id(found[0].lower()) if kind == "hash" else found["degrees"] or f"[{kind}]"

    def _without_names(self, text: str) -> str:
        parts = list(_PART.finditer(text))
        pieces, end = [], 0
        for first, part in enumerate(parts):
            if part.start() < end:
                continue
            spelling, last, found = _folded(part[0]), first, None
            if len(spelling) >= _LONG_NUMBER and spelling.isdecimal():
                found = ("post", spelling), part.end()
            while self._begins_a_name(spelling):
                if spelling in self._names:
                    found = self._names[spelling], parts[last].end()
                last += 1
                if last == len(parts) or (gap := parts[last].start() - parts[last - 1].end()) > _LONGEST_GAP:
                    break
                spelling += " " * bool(gap) + _folded(parts[last][0])
            if found:
                pieces += [text[end : part.start()], self._keyed(*found[0])]
                end = found[1]
                if found[0][0] == "person":
                    self._replaced[found[0][1], text[part.start() : end]] += 1
        return "".join(pieces) + text[end:]

    def advice(self) -> str | None:
        """Which names have most often been taken out of text, since they may be the subject of it."""
        uses: Counter[str] = Counter()
        spelled: dict[str, str] = {}
        for (account, written), count in self._replaced.most_common():
            uses[spelled.setdefault(account, " ".join(written.split()))] += count
        if not (names := [name for name, _ in uses.most_common(_SUGGESTED)]):
            return None
        return (
            f"Accounts' names were replaced inside text too, most often: {', '.join(names)}. "
            f'To leave one that is public, add --keep "{names[0]}".'
        )

    def for_field(self, name: str) -> Callable[[str], str]:
        """What becomes of the strings in a column, or under a key, of this name."""
        if _IDS.fullmatch(name):
            return self.id
        if name in _OUR_OWN_WORDS:
            return str
        if _PEOPLE.fullmatch(name):
            return self.author
        return self.mention if _HANDLES.fullmatch(name) else self.text

    def table(self, rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.drop(DROPPED, strict=False)
        # A handle or a display name becomes the pseudonym of the person whose it is.
        writer = "commenter" if "commenter" in rows else "author"
        whose = {"handle": writer, "display_name": writer, "first_handle": "first_author"}
        owners = {name: owner for name, owner in whose.items() if name in rows}
        texts = cs.expand_selector(rows.drop(*owners), cs.string() | cs.list(cs.string()))
        rows = rows.with_columns(_mapped(rows[name], self.for_field(name)) for name in texts).with_columns(
            *(pl.when(pl.col(name).is_not_null()).then(owner).alias(name) for name, owner in owners.items()),
            # A tweet's id is little more than its time in milliseconds.
            cs.datetime().dt.truncate("1s"),
        )
        if "latitude" not in rows:
            return rows
        points = [
            (None, None) if None in point else to_a_kilometre(*point)
            for point in rows.select("latitude", "longitude").iter_rows()
        ]
        return rows.with_columns(
            pl.DataFrame(points, rows.select("latitude", "longitude").schema, orient="row")
        )


def _mapped(column: pl.Series, change: Callable[[str], str]) -> pl.Series:
    is_list = isinstance(column.dtype, pl.List)
    values = (column.explode() if is_list else column).drop_nulls().unique()
    changed = pl.Series(list(map(change, values)), dtype=pl.String)
    replaced = partial(pl.Expr.replace, old=values, new=changed)
    return (
        column.list.eval(replaced(pl.element()))
        if is_list
        else column.to_frame().select(replaced(pl.all())).to_series()
    )
