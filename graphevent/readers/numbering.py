"""Tables in one folder that each number their own rows. Their names keep them apart, as --prefix would."""

from collections import Counter
from collections.abc import Mapping

import polars as pl

from graphevent.readers.ledger import Ledger
from graphevent.readers.spool import Spool
from graphevent.tables import ARRIVAL

# An id that a table could have got by counting its rows, unlike a platform's.
ROW_NUMBER = r"^[0-9]{1,8}$"


def has_row_numbers(spool: Spool, field: str) -> bool:
    return any(rows[field].str.contains(ROW_NUMBER).any() for rows in spool)


def kept_apart(documents: Spool, names: Mapping[int, str], ledger: Ledger) -> Spool:
    """`names` has the origins that are tables found in a folder. The first keeps its ids as they are."""
    prefixes = {origin: f"{names[origin]}:" for origin in _numbered_apart(documents, names)}
    if not prefixes:
        return documents
    for origin, prefix in prefixes.items():
        note = f"Another table in the folder gives these numbers to other posts, so ids start with {prefix}"
        ledger.origins[origin].report.notes.append(note)
    renamed, start = Spool(documents.scratch), pl.col("origin").replace_strict(prefixes, default="")
    for rows in documents.drain():
        renamed.add(rows.with_columns((start + pl.col(one)).alias(one) for one in ("id", "parent", "root")))
    return renamed


def _numbered_apart(documents: Spool, names: Mapping[int, str]) -> list[int]:
    """The tables that share several ids with earlier ones, and not one post."""
    numbered = Spool(documents.scratch)
    for rows in documents:
        rows = rows.filter(pl.col("origin").is_in(list(names)) & pl.col("id").str.contains(ROW_NUMBER))
        numbered.add(rows.select("id", "origin", time=ARRIVAL))
    clashes: Counter[int] = Counter()
    overlapping: set[int] = set()
    for bucket in numbered.by_id(numbered.pieces_needed):
        if bucket.height:
            later = bucket.unique().filter(pl.col("origin") > pl.col("origin").min().over("id"))
            clashes.update(dict(later["origin"].value_counts().iter_rows()))
            overlapping.update(bucket.filter(pl.col("origin").n_unique().over("id", "time") > 1)["origin"])
    return [] if overlapping & clashes.keys() else sorted(one for one in clashes if clashes[one] > 1)
