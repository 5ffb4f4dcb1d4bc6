"""What a source says of posts that it does not hand over: that they are deleted, or not public."""

from dataclasses import dataclass

import polars as pl

from graphevent.graph import posts
from graphevent.graph.batches import refuse_foreign_links, write_rows
from graphevent.graph.connection import Store
from graphevent.graph.frames import read_frame
from graphevent.readers import Staged
from graphevent.readers.numbering import ROW_NUMBER
from graphevent.stages.deleted_posts import remember_deleted
from graphevent.stages.forget import Ids, erase, find_traces
from graphevent.tables import NOTICES

_FOUND = {"id": pl.String, "label": pl.String, "platform": pl.String, "private": pl.Boolean}
# A plain table may hold any platform's posts, unless it only numbers its rows.
_SAME_PLATFORM = pl.coalesce(pl.col("platform") == pl.col("stored"), ~pl.col("id").str.contains(ROW_NUMBER))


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
        remember_deleted(store, self.rows)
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
