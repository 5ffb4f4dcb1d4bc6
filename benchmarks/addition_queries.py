"""Record the queries of a small addition, which graph/planning.py has the server plan ahead."""

import json
from typing import Any
from unittest.mock import patch

import polars as pl

from benchmarks.measuring import started_workspace
from graphevent.graph.connection import Transaction
from graphevent.graph.planning import ADDITION_QUERIES
from graphevent.training.worlds import as_tables, post_world


def blank(value: Any) -> Any:
    """A value of the same type, as far as the planner tells types apart."""
    if isinstance(value, list | tuple):
        return [blank(item) if isinstance(item, str) else None for item in value[:1]]
    return None if value is None or isinstance(value, bytes) else type(value)()


if __name__ == "__main__":
    used: dict[str, None] = {}
    run = Transaction.run

    def recording(transaction: Transaction, name: str, /, **parameters: Any) -> Any:
        blanks = {key: blank(value) for key, value in parameters.items()}
        used[json.dumps([name, hasattr(transaction, "has_written"), blanks])] = None
        if name == "write/receipt":
            transaction.has_written = True
        return run(transaction, name, **parameters)

    documents, comments = as_tables(post_world(1, 12_000))
    documents = documents.sort("uploaded_at")
    is_later = pl.col("document").is_in(documents["id"].tail(500).implode())
    with started_workspace() as workspace:
        workspace.run(documents.head(-500), comments=comments.filter(~is_later))
        with patch.object(Transaction, "run", recording):
            workspace.run(documents.tail(500), comments=comments.filter(is_later))
            workspace.digest()
    ADDITION_QUERIES.write_text("[\n" + ",\n".join(used) + "\n]\n", encoding="utf-8")
