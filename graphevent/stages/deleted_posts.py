"""Hashes of the posts and accounts that are gone, which an older file must not bring back.

What a source has deleted stays out of every load. What the user has forgotten stays out of a watch, which
reads files again unasked.
"""

import hashlib

import numpy as np
import polars as pl

from graphevent.graph.connection import Store
from graphevent.graph.state import read_note, update_state


def _key(*parts: str | pl.Expr) -> pl.Expr:
    return pl.concat_str(*parts, separator=" ", ignore_nulls=True)


def _account(column: str) -> pl.Expr:
    """An account may have the same id as a post."""
    return _key("platform", "author " + pl.col(column))


_POST = _key("platform", "id")
# Tables may use one id for a document and a comment. A stored author may have a platform before the name.
_FORGOTTEN = _key("id", pl.col("author").str.replace(".*:", ""))


def _hashes(rows: pl.DataFrame, key: pl.Expr) -> np.ndarray:
    """They are stored, so the hash must be one that never changes."""
    keys = rows.select(key).to_series()
    return np.frombuffer(b"".join(hashlib.sha256(key.encode()).digest()[:8] for key in keys), "<u8")


def _stored(store: Store, note: str) -> np.ndarray:
    return np.frombuffer(bytes(read_note(store, note) or b""), "<u8")


def _remember(store: Store, note: str, *new: np.ndarray) -> None:
    known = _stored(store, note)
    if len(hashes := np.union1d(known, np.concatenate(new))) > len(known):
        update_state(store, {note: hashes.tobytes()})


def remember_deleted(store: Store, notices: pl.DataFrame) -> None:
    notices = notices.drop_nulls(["platform", "id"])
    of_posts, of_authors = notices.filter(kind="deleted"), notices.filter(kind="deleted_author")
    _remember(store, "deleted", _hashes(of_posts, _POST), _hashes(of_authors, _account("id")))


def remember_forgotten(store: Store, posts: pl.DataFrame) -> None:
    """`posts` has each one's `id` and `author`."""
    _remember(store, "forgotten", _hashes(posts, _FORGOTTEN))


class DeletedPosts:
    def __init__(self, store: Store, *, watching: bool) -> None:
        deleted = _stored(store, "deleted")
        self._gone = [(_POST, deleted), (_account("author"), deleted)]
        if watching:
            self._gone.append((_FORGOTTEN, _stored(store, "forgotten")))

    def leave_out(self, rows: pl.DataFrame) -> pl.DataFrame:
        for key, hashes in self._gone:
            if len(hashes):
                rows = rows.filter(~np.isin(_hashes(rows, key), hashes))
        return rows
