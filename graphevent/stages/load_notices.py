"""What a source says of posts that it does not hand over: that they are deleted, or not public."""

import hashlib
from dataclasses import dataclass

import numpy as np
import polars as pl

from graphevent.graph import posts
from graphevent.graph.batches import refuse_foreign_links, write_rows
from graphevent.graph.connection import Store
from graphevent.graph.frames import read_frame
from graphevent.graph.state import read_note, update_state
from graphevent.readers import Staged
from graphevent.readers.numbering import ROW_NUMBER
from graphevent.stages.forget import Ids, erase, find_traces
from graphevent.tables import NOTICES

_FOUND = {"id": pl.String, "label": pl.String, "platform": pl.String, "private": pl.Boolean}
# A plain table may hold any platform's posts, unless it only numbers its rows.
_SAME_PLATFORM = pl.coalesce(pl.col("platform") == pl.col("stored"), ~pl.col("id").str.contains(ROW_NUMBER))


def _hashes(rows: pl.DataFrame) -> np.ndarray:
    """They are stored, so the hash must be one that never changes."""
    keys = rows.select(pl.concat_str("platform", "id", separator=" ", ignore_nulls=True)).to_series()
    return np.frombuffer(b"".join(hashlib.sha256(key.encode()).digest()[:8] for key in keys), "<u8")


def _accounts(rows: pl.DataFrame, column: str) -> pl.DataFrame:
    """An account may have the same id as a post."""
    return rows.select("platform", id="author " + pl.col(column))


class DeletedPosts:
    """The posts and accounts whose deletion some load has seen, which an older file must not bring back."""

    def __init__(self, store: Store | None) -> None:
        self._hashes = np.frombuffer(bytes((store and read_note(store, "deleted")) or b""), "<u8")

    def leave_out(self, rows: pl.DataFrame) -> pl.DataFrame:
        if not len(self._hashes):
            return rows
        is_gone = np.isin(_hashes(rows), self._hashes)
        return rows.filter(~(is_gone | np.isin(_hashes(_accounts(rows, "author")), self._hashes)))

    def add(self, store: Store, notices: pl.DataFrame) -> None:
        notices = notices.drop_nulls(["platform", "id"])
        of_posts, of_authors = notices.filter(kind="deleted"), notices.filter(kind="deleted_author")
        hashes = np.union1d(self._hashes, np.append(_hashes(of_posts), _hashes(_accounts(of_authors, "id"))))
        if len(hashes) > len(self._hashes):
            update_state(store, {"deleted": hashes.tobytes()})


@dataclass(frozen=True)
class Notices:
    rows: pl.DataFrame
    # The stored posts and authors that are to be deleted, and to be marked.
    gone: Ids
    private: Ids

    @classmethod
    def read(cls, store: Store, staged: Staged) -> "Notices":
        notices = pl.concat([pl.DataFrame(schema=NOTICES), *map(pl.read_parquet, staged.notices)]).unique()
        gone, private = (_stored(store, notices, kind) for kind in ("deleted", "private"))
        if any(gone.values()):
            traces = find_traces(store, gone)
            refuse_foreign_links(store, traces["authors"] + traces["documents"] + traces["comments"])
        return cls(notices, gone, private)

    @property
    def keys(self) -> pl.Series:
        """What a notice is known by, as a post is by its id."""
        return self.rows.select(pl.concat_str("kind", "id", separator=" ").sort()).to_series().drop_nulls()

    def apply(self, store: Store) -> tuple[int, int]:
        """Returns how many stored posts were deleted, and how many were marked as private."""
        DeletedPosts(store).add(store, self.rows)
        marked = erased = 0
        if any(self.private.values()):
            marked = store.write("write/mark_private", **self.private)[0]["marked"]
        if any(self.gone.values()):
            # Other people did not delete their replies, so these stay.
            documents = find_traces(store, self.gone)["documents"]
            write_rows(store, "write/release_replies", documents, None, **self.gone)
            traces = find_traces(store, self.gone)
            erase(store, self.gone, traces)
            erased = len(traces["documents"] + traces["comments"])
        return erased, marked


def _stored(store: Store, notices: pl.DataFrame, kind: str) -> Ids:
    of_posts, of_authors = notices.filter(kind=kind), notices.filter(kind=f"{kind}_author")
    found = read_frame(store, "read/post_platforms", _FOUND, "ids", of_posts["id"].unique().to_list())
    found = of_posts.join(found.rename({"platform": "stored"}), on="id").filter(_SAME_PLATFORM)
    if kind == "private":
        found = found.filter(pl.col("private").is_null())
    authors = posts.known_authors(store, of_authors["id"].unique())
    authors = authors.join(of_authors, left_on=["account", "platform"], right_on=["id", "platform"])
    return {
        "authors": sorted(set(authors["id"])),
        "documents": sorted(set(found.filter(label="Document")["id"])),
        "comments": sorted(set(found.filter(label="Comment")["id"])),
    }
