"""Cypher that a user wrote."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from graphevent.errors import InputError
from graphevent.explore.lookup import Row

if TYPE_CHECKING:
    from graphevent.graph.connection import Store


def run_cypher(store: Store, cypher: str, parameters: Mapping[str, Any], *, write: bool) -> list[Row]:
    """Without `write` the server refuses any change. With it, all of the statement commits or none."""
    from graphevent.graph.values import plain

    if not cypher.strip():
        raise InputError('--cypher is empty. Try --cypher "MATCH (e:Event) RETURN e.name LIMIT 5".')
    try:
        return plain(store.run_text(cypher, parameters, write=write))
    except (UnicodeEncodeError, OverflowError, TypeError, ValueError) as error:
        raise InputError(
            f"The query holds a value that cannot pass between Python and Neo4j: {error}."
        ) from None
