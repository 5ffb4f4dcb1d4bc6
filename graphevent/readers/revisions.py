"""What one row of a load says about another: that it is deleted, private, edited, or the same post."""

import polars as pl

from graphevent.readers.ledger import Ledger
from graphevent.readers.spool import Spool
from graphevent.tables import NOTICES

REFERENCES = ("id", "parent", "root", "quoted")
# Kind of notice -> the field that it names, and the count that the rows so named go to.
_EFFECTS = {
    "deleted": ("id", "deleted"),
    "deleted_author": ("author", "deleted"),
    "private": ("id", "private"),
    "private_author": ("author", "private"),
    "edited": ("id", "repeated"),
}


def _name(field: str) -> pl.Expr:
    """Ids mean something only on their platform, so a plain table's notices hold for no other row."""
    return pl.concat_str("platform", field, separator=" ")


class Revisions:
    def __init__(self, notices: Spool, identities: Spool, *, include_private: bool) -> None:
        self._include_private = include_private
        self._notices = pl.concat([NOTICES.to_frame(), *notices.drain()])
        self._kept_ids = pl.DataFrame(schema={"name": pl.String, "kept": pl.String})
        if identities.rows:
            # Of several ids the newest version's is kept, and among copies the least.
            ids = pl.concat(identities.drain()).sort("rank", "id", descending=[True, False])
            ids = ids.with_columns(kept=pl.col("id").first().over("key"))
            names = pl.concat(ids.select("kept", name=_name(field)) for field in ("id", "key"))
            self._kept_ids = names.unique("name", keep="first", maintain_order=True)
            older = ids.filter(pl.col("rank") < pl.col("rank").max().over("key"))
            edited = older.select("id", "platform", kind=pl.lit("edited"))
            of_posts = self._notices.filter(~pl.col("kind").str.ends_with("_author"))
            self._notices = pl.concat([self._notices, self._renamed(of_posts), edited])
        # For earlier loads, an edit's older version is one more post to delete.
        kind = pl.col("kind").replace("edited", "deleted")
        self.notices = self._notices.with_columns(kind).unique(maintain_order=True)

    def applied(self, spool: Spool, ledger: Ledger) -> Spool:
        if self._notices.is_empty() and self._kept_ids.is_empty():
            return spool
        revised = Spool(spool.scratch)
        for rows in spool.drain_in_full_pieces():
            rows = self._renamed(rows.with_columns(own_id="id"))
            for kind, (field, count) in _EFFECTS.items():
                named = self._notices.filter(kind=kind).select(_name("id")).to_series().implode()
                is_named = _name("own_id" if kind == "edited" else field).is_in(named).fill_null(False)
                if kind == "private_author" and self._include_private:
                    rows = rows.with_columns(private=pl.when(is_named).then(True).otherwise("private"))
                else:
                    ledger.count(rows.filter(is_named), count)
                    rows = rows.filter(~is_named)
            revised.add(rows.drop("own_id"))
        return revised

    def _renamed(self, rows: pl.DataFrame) -> pl.DataFrame:
        if self._kept_ids.is_empty():
            return rows
        names, kept = self._kept_ids["name"], self._kept_ids["kept"]
        renamed = {one: _name(one).replace_strict(names, kept, default=pl.col(one)) for one in REFERENCES}
        return rows.with_columns(value.alias(field) for field, value in renamed.items() if field in rows)
