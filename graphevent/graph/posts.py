"""Documents and comments between frames and the graph. In these frames a time is epoch milliseconds."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

import polars as pl

from graphevent.graph.batches import BATCH_SIZE, Halving, batched, in_parallel, write_rows, write_until_done
from graphevent.graph.connection import Row, Store
from graphevent.graph.frames import frame_of, read_frame
from graphevent.progress import Advance
from graphevent.tables import COMMENTS, DETAILS, DOCUMENTS, TIME

AUTHOR_NAMES = ("handle", "display_name")
AUTHOR: dict[str, Any] = dict.fromkeys(("id", "account", "platform", *AUTHOR_NAMES), pl.String)
POST_DETAILS = tuple(name for name in DETAILS if name not in AUTHOR_NAMES)
# What a reply keeps when it becomes a Comment.
REPLY_DETAILS = ("title", "tags", "latitude", "longitude", "url", "label")


def _in_milliseconds(schema: pl.Schema) -> dict[str, Any]:
    return {
        name: pl.Int64 if dtype == TIME else dtype
        for name, dtype in schema.items()
        if name not in AUTHOR_NAMES
    }


# The queries return rows as lists, which cost half as much as maps, in the order of these columns.
STORED_DOCUMENT = _in_milliseconds(DOCUMENTS)
STORED_COMMENT = (
    _in_milliseconds(COMMENTS) | {name: DOCUMENTS[name] for name in REPLY_DETAILS} | {"numbered": pl.Boolean}
)
THREAD_LINK: dict[str, Any] = dict.fromkeys(("id", "platform", "parent", "root", "role"), pl.String) | {
    "numbered": pl.Boolean
}

# A second writer overlaps one batch's commit with the next one's work; a third gains nothing.
_WRITERS = 2
# Long texts make a batch smaller, so that it never strains the server or the network.
_BATCH_BYTES = 16 * 2**20
# In larger transactions the server spends more on collecting garbage than it saves on commits.
_BATCH_ROWS = 4_000


def _look_up(store: Store, name: str, ids: pl.Series, schema: Mapping[str, Any]) -> pl.DataFrame:
    return read_frame(store, name, schema, "ids", ids.to_list())


def known_authors(store: Store, accounts: pl.Series) -> pl.DataFrame:
    return _look_up(store, "read/known_authors", accounts, AUTHOR)


def known_documents(store: Store, ids: pl.Series) -> pl.DataFrame:
    return _look_up(store, "read/known_documents", ids, STORED_DOCUMENT)


def known_comments(store: Store, ids: pl.Series) -> pl.DataFrame:
    return _look_up(store, "read/known_comments", ids, STORED_COMMENT)


def thread_anchors(store: Store, ids: pl.Series) -> pl.DataFrame:
    """The documents and attached comments with these ids, and the documents that those comments are on."""
    return _look_up(store, "read/thread_anchors", ids, THREAD_LINK).unique(["id", "role"])


def loose_posts(store: Store, awaiting: pl.Series | None = None) -> pl.DataFrame:
    """Orphan replies and waiting comments: all, or those that await one of these ids."""
    if awaiting is not None:
        return _look_up(store, "read/loose_posts_awaiting", awaiting, THREAD_LINK)
    return frame_of([row["row"] for row in store.read("read/loose_posts")], THREAD_LINK)


def count_loose_posts(store: Store) -> int:
    """Counted up to a limit, so that the answer costs the same in a graph of any size."""
    return int(store.read("read/loose_count", limit=BATCH_SIZE)[0]["posts"])


def write_authors(store: Store, authors: pl.DataFrame, advance: Advance | None = None) -> None:
    _write(store, "write/people", [authors], advance)


def _slices(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    for frame in frames:
        fitting = int(frame.height * _BATCH_BYTES / max(frame.estimated_size(), 1))
        yield from frame.iter_slices(min(max(fitting, 1), _BATCH_ROWS))


def _sender(
    store: Store,
    name: str,
    extra: Callable[[pl.DataFrame], Row] = lambda _: {},
    on_answer: Callable[[pl.DataFrame, list[Row]], None] = lambda batch, answer: None,
) -> Halving:
    """Sends a frame by columns, which cost Python less than rows. Those that most posts lack go as one."""
    store = store.for_threads()

    def send(batch: pl.DataFrame) -> None:
        rare = [column for column in batch if column.name in POST_DETAILS]
        used = pl.DataFrame([column for column in rare if column.count()])
        details = used.to_dicts() if used.width else None
        columns = batch.drop(column.name for column in rare).to_dict(as_series=False)
        on_answer(batch, store.write(name, **extra(batch), **columns, details=details))

    return Halving(send)


def _write(store: Store, name: str, frames: Iterable[pl.DataFrame], advance: Advance | None) -> None:
    send = _sender(store, name)
    for batch in _slices(frames):
        send(batch, advance)


def create_documents(
    store: Store,
    frames: Iterable[pl.DataFrame],
    addition: int,
    advance: Advance,
    created: list[pl.DataFrame] | None = None,
) -> None:
    """Frames of the new documents' `id` and `node` are added to `created`."""

    def note_nodes(batch: pl.DataFrame, answer: list[Row]) -> None:
        if created is not None:
            created.append(
                pl.DataFrame({"id": batch["id"].gather(answer[0]["rows"]), "node": answer[0]["nodes"]})
            )

    def author_runs(batch: pl.DataFrame) -> Row:
        ends = batch["author"].rle().struct.field("len").cum_sum().to_list()
        return {
            "runs": list(pairwise([0, *ends])),
            "addition": addition or None,
            "named": created is not None,
        }

    # Sorted by author, two batches of a frame share one author at most, so their writers cannot deadlock.
    ordered = (frame.select(*STORED_DOCUMENT).sort("author", maintain_order=True) for frame in frames)
    send = _sender(store, "write/create_documents", author_runs, note_nodes)
    in_parallel(lambda batch: send(batch, advance), _slices(ordered), _WRITERS)


def create_comments(store: Store, frames: Iterable[pl.DataFrame], advance: Advance) -> None:
    """Each frame also has `document`, which is null for a comment that must wait."""
    send = _sender(store, "write/create_comments")

    def send_all(comments: pl.DataFrame) -> None:
        for batch in _slices([comments]):
            send(batch, advance)

    for frame in frames:
        ordered = frame.select(*STORED_COMMENT, "document").sort("document", maintain_order=True)
        if ordered.height <= BATCH_SIZE:
            send_all(ordered)
            continue
        # Writers that share neither an author nor a document cannot deadlock. Halving both gives four
        # quarters, and the two on each diagonal share nothing.
        side, other = pl.col("document").hash() % 2, pl.col("author").hash() % 2
        for diagonal in (side == other, side != other):
            in_parallel(send_all, (ordered.filter(diagonal, side == half) for half in (0, 1)), _WRITERS)


def edit_documents(store: Store, frames: Iterable[pl.DataFrame], advance: Advance) -> None:
    """Each frame also has `restale`: whether anything but the label changed."""
    _write(
        store,
        "write/edit_documents",
        (frame.select(*STORED_DOCUMENT, "restale") for frame in frames),
        advance,
    )


def edit_comments(store: Store, frames: Iterable[pl.DataFrame], advance: Advance) -> None:
    _write(store, "write/edit_comments", (frame.select(*STORED_COMMENT) for frame in frames), advance)


def attach_waiting(store: Store, links: pl.DataFrame) -> None:
    _write(store, "write/attach_waiting", [links.select("id", "document")], None)


def adopt_orphans(store: Store, links: pl.DataFrame) -> None:
    """Turn each orphan `id` into a Comment on `document`, after moving its own comments there."""
    for batch in batched(links.select("id", "document").rows()):
        write_until_done(store, "write/move_comments", rows=batch)
        write_rows(store, "write/adopt_orphans", batch)
