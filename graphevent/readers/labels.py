"""A table of true events, joined to the documents of a load by id."""

from pathlib import Path

import polars as pl

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import LABEL_NAMES, listed, match
from graphevent.readers.containers.table import Table
from graphevent.readers.formats.table import pieces
from graphevent.readers.report import SourceReport
from graphevent.readers.sink import Sink
from graphevent.readers.spool import Spool
from graphevent.readers.values import ids
from graphevent.readers.values.cells import shown


def is_label_table(table: Table, *, beside_sed: bool) -> bool:
    """Whether a file that nobody named as labels holds them. Outside SED, only a column `event` says so."""
    if len(table.columns) != 2:
        return False
    fields = match(table.columns, LABEL_NAMES, {})
    if len(fields) == 2:
        return beside_sed or fields["label"].lower() == "event"
    return beside_sed and all(column.partition(" ")[0].isdigit() for column in table.columns)


class Labels:
    def __init__(self, scratch: Path) -> None:
        self.spool = Spool(scratch)
        self.reports: list[SourceReport] = []
        self._given = self._used = 0

    def read(self, table: Table, sink: Sink, documents: Spool) -> None:
        fields = match(table.columns, LABEL_NAMES, {})
        by_name = len(fields) == 2
        if not by_name and len(table.columns) != 2:
            wanted = "a column of document ids and one of events, named id and event"
            raise InputError(f"{table.name} should have {wanted}. Its columns are {listed(table.columns)}.")
        # SED puts the event first.
        fields = fields if by_name else {"id": table.columns[1], "label": table.columns[0]}
        read = Spool(self.spool.scratch)
        for rows in pieces(table, list(fields.values()), sink):
            read.add(_checked(pl.DataFrame({one: ids.tidy(rows[fields[one]]) for one in fields}), table.name))
        swap = {"id": "label", "label": "id"} if not by_name and _are_swapped(read, documents) else {}
        sink.report.understood = {swap.get(field, field): column for field, column in fields.items()}
        for rows in read.drain():
            self.spool.add(rows.rename(swap).select("id", "label"))
        if sink.report not in self.reports:
            self.reports.append(sink.report)

    def apply(self, documents: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
        """Both frames hold all the rows of the same ids."""
        if labels.is_empty():
            return documents
        labels = labels.unique().sort("id", "label")
        for id, _ in labels.filter(pl.col("id").is_duplicated()).head(1).iter_rows():
            name, events = self.reports[0].source, listed(labels.filter(id=id)["label"].to_list())
            raise InputError(f"{name} puts document {shown(id)} in several events: {events}. Keep one.")
        self._given += labels.height
        if documents.is_empty():
            return documents
        joined = documents.join(labels.rename({"label": "given"}), on="id", how="left", maintain_order="left")
        self._used += joined["given"].count()
        return joined.with_columns(label=pl.coalesce("given", "label")).drop("given")

    def finish(self, *, required: bool) -> None:
        for report in self.reports[:1]:
            if required and not self._used:
                raise InputError(
                    f"{report.source} names no document of this load. Check that it has the same ids "
                    "as the documents, without any --prefix, and pass it in the same command."
                )
            report.notes.append(f"{self._used:,} of {self._given:,} labels name a document of this load.")


def _checked(rows: pl.DataFrame, name: str) -> pl.DataFrame:
    rows = rows.drop_nulls()
    for row in rows.filter(pl.any_horizontal(pl.all().str.contains(ids.DAMAGED))).head(1).iter_rows():
        raise InputError(f"{name}: a number in the row {listed(row)} has lost digits. {ids.HOW_TO_KEEP}")
    if rows.select((pl.max_horizontal(pl.all().str.len_bytes()) > limits.ID_BYTES).any()).item():
        raise InputError(f"{name} has a value over the limit of {limits.ID_BYTES:,} bytes. Shorten it.")
    return rows.with_columns(pl.all().str.replace(r"^([0-9]+)\.0$", "$1"))


def _are_swapped(labels: Spool, documents: Spool) -> bool:
    """With no header to go by, the ids are the column that names more documents."""
    rows = next(iter(labels), pl.DataFrame(schema={"id": pl.String, "label": pl.String}))
    named = {one.name: sum(piece["id"].is_in(one.implode()).sum() for piece in documents) for one in rows}
    return named["label"] > named["id"]
