"""A network as GraphML or GEXF, written in pieces.

networkx's writers hold the whole graph and its XML in memory. For 268,754 synthetic photos its GraphML took
3.9 GB and 39 s of CPU, where this takes 0.65 GB and 2.4 s.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import polars as pl

from graphevent.explore.networks import Network
from graphevent.explore.table_files import pieces_of

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_XML_TYPES = {pl.String: "string", pl.Int64: "long", pl.Float64: "double", pl.Boolean: "boolean"}
# XML cannot hold most control codes at all. Unicode's pictures of them keep two such ids apart.
_ESCAPES = (
    {chr(code): chr(0x2400 + code) for code in range(32)}
    | dict.fromkeys("\ufffe\uffff", "\ufffd")
    | {character: f"&#{ord(character)};" for character in '&<>"\t\n\r'}
)


def write_graphml(network: Network, path: Path) -> tuple[int, int]:
    """Returns the numbers of nodes and of edges."""

    def node(names: list[str]) -> pl.Expr:
        values = (_fill(f'<data key="{name}">{{}}</data>', name) for name in names if name != "key")
        return _joined(_fill('<node id="{}">', "key"), *values, pl.lit("</node>"))

    edge = _fill(
        '<edge source="{}" target="{}"><data key="relation">{}</data><data key="weight">{}</data></edge>',
        *("source", "target", "type", "weight"),
    )
    keys = [("node", name, kind) for name, kind in _attributes(network, "key").items()]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(_DECLARATION + '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, name, kind in [*keys, ("edge", "relation", "string"), ("edge", "weight", "double")]:
            file.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        nodes = _lines(file, (table.select(node(table.collect_schema().names())) for table in network.nodes))
        edges = _lines(file, (table.select(edge) for table in network.edges))
        file.write("</graph>\n</graphml>\n")
    return nodes, edges


def write_gexf(network: Network, path: Path) -> tuple[int, int]:
    """Returns the numbers of nodes and of edges."""
    attributes = _attributes(network, "key", "label")

    def node(names: list[str]) -> pl.Expr:
        values = (
            _fill(f'<attvalue for="{name}" value="{{}}"/>', name) for name in names if name in attributes
        )
        opening = _fill('<node id="{}" label="{}"><attvalues>', "key", "label")
        return _joined(opening, *values, pl.lit("</attvalues></node>"))

    edge = _fill(
        '<edge id="{}" source="{}" target="{}" weight="{}">'
        '<attvalues><attvalue for="relation" value="{}"/></attvalues></edge>',
        *("index", "source", "target", "weight", "type"),
    )
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(_DECLARATION + '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n')
        file.write('<graph defaultedgetype="directed" mode="static">\n')
        for owner, declared in (("node", attributes), ("edge", {"relation": "string"})):
            file.write(f'<attributes class="{owner}" mode="static">\n')
            file.writelines(
                f'<attribute id="{name}" title="{name}" type="{kind}"/>\n' for name, kind in declared.items()
            )
            file.write("</attributes>\n")
        file.write("<nodes>\n")
        nodes = _lines(file, (table.select(node(table.collect_schema().names())) for table in network.nodes))
        file.write("</nodes>\n<edges>\n")
        edges = _lines(file, [pl.concat(network.edges).with_row_index().select(edge)])
        file.write("</edges>\n</graph>\n</gexf>\n")
    return nodes, edges


def _attributes(network: Network, *left_out: str) -> dict[str, str]:
    return {
        name: _XML_TYPES[dtype.base_type()]
        for table in network.nodes
        for name, dtype in table.collect_schema().items()
        if name not in left_out
    }


def _fill(template: str, *columns: str) -> pl.Expr:
    """The template with the columns' escaped values, or null if one is missing."""
    return pl.format(template, *(pl.col(name).cast(pl.String).str.replace_many(_ESCAPES) for name in columns))


def _joined(*parts: pl.Expr) -> pl.Expr:
    return pl.concat_str(parts, ignore_nulls=True)


def _lines(file: TextIO, tables: Iterable[pl.LazyFrame]) -> int:
    written = 0
    for table in tables:
        for piece in pieces_of(table):
            file.writelines(piece.to_series() + "\n")
            written += len(piece)
    return written
