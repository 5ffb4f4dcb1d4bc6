"""The named queries in cypher/explore/.

Each file runs as it stands, in Neo4j Browser too, because a parameter is written as a comment before a
literal: `LIMIT /* $limit */ 20`. The literal is its default and gives its type; one such as 'EVENT_ID'
marks a parameter that is required. The first line describes the query, and `// $name: ...` a parameter.
"""

from __future__ import annotations

import ast
import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from importlib import resources
from typing import TYPE_CHECKING, Any

from graphevent.errors import InputError, NotFoundError
from graphevent.explore.lookup import MOST, Row, find_author, find_event, sendable
from graphevent.graph.queries import query_text

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

_PARAMETER = re.compile(r"/\* \$(\w+) \*/ ('[^']*'|[\d.]+)")
_NOTE = re.compile(r"^// \$(\w+): (.*)$", re.MULTILINE)
# Computed by the functions of these names in communities.py, from the rows of author_network.
_ANALYSES = {
    "communities": "Groups of authors who share events and comment on each other, by networkx's Louvain.",
    "central_authors": "The most central authors, by networkx's PageRank over shared events and comments.",
}
_ANALYSIS_COLUMNS = {
    "communities": ["community", "authors", "events", "such_as", "members", "handles"],
    "central_authors": ["author", "centrality", "events", "comment_partners", "handle", "display_name"],
}
# In a RETURN clause: a name after AS, or a variable that stands alone.
_COLUMN = re.compile(r"(?:\bAS |^RETURN |,\s+)(\w+)(?=,|\s*$)")


@dataclass(frozen=True)
class Parameter:
    name: str
    example: str | int | float
    note: str = ""

    @property
    def required(self) -> bool:
        return str(self.example).endswith("_ID")

    def parse(self, value: Any) -> Any:
        if isinstance(self.example, str):
            return sendable(value)
        try:
            number = type(self.example)(str(value))
            if 0 <= number <= MOST and math.isfinite(number):
                return number
        except ValueError:
            pass
        wanted = "a whole number" if isinstance(self.example, int) else "a number"
        raise InputError(
            f"The parameter {self.name} is {wanted}, 0 or more, such as {self.example}; not {value!r}."
        )


@dataclass(frozen=True)
class NamedQuery:
    name: str
    description: str
    parameters: dict[str, Parameter]
    text: str

    @classmethod
    def read(cls, path: str) -> NamedQuery:
        text = query_text(path)
        notes = dict(_NOTE.findall(text))
        parameters = {
            name: Parameter(name, ast.literal_eval(literal), notes.get(name, ""))
            for name, literal in _PARAMETER.findall(text)
        }
        return cls(path.rpartition("/")[2], text.partition("\n")[0].removeprefix("// "), parameters, text)

    @property
    def columns(self) -> list[str]:
        returned = self.text[self.text.rindex("\nRETURN ") + 1 :].partition("\nORDER BY")[0]
        return _ANALYSIS_COLUMNS.get(self.name) or _COLUMN.findall(returned)

    def values(self, store: Store, given: Mapping[str, Any]) -> Row:
        """A checked value for every parameter. The id of an absorbed event gives way to its successor's."""
        for name in given.keys() - self.parameters:
            raise InputError(f"{self.name} has no parameter {name!r}. It takes {', '.join(self.parameters)}.")
        values = {}
        for name, parameter in self.parameters.items():
            if parameter.required and name not in given:
                raise InputError(
                    f"{self.name} needs an id{' or a handle' * (name == 'author')}. Add --param {name}=ID."
                )
            values[name] = parameter.parse(given.get(name, parameter.example))
            if parameter.required:
                values[name] = (find_author if name == "author" else find_event)(store, values[name])["id"]
            elif name in ("kind", "unit"):
                _check_choice(parameter, values[name])
        return values

    def run(self, store: Store, given: Mapping[str, Any]) -> list[Row]:
        from graphevent.graph.values import plain

        values = self.values(store, given)
        rows = plain(store.run_text(_PARAMETER.sub(r"$\1", self.text), values))
        if self.name not in _ANALYSES:
            return rows
        from graphevent.explore import communities

        return getattr(communities, self.name)(rows)[: values["limit"]]

    def filled(self, values: Mapping[str, Any]) -> str:
        return fill_in(self.text, values)


def fill_in(text: str, values: Mapping[str, Any]) -> str:
    """A query with these values as its literals, to paste into Browser."""
    return _PARAMETER.sub(lambda found: _literal(values[found[1]]) if found[1] in values else found[2], text)


def _check_choice(parameter: Parameter, value: str) -> None:
    from graphevent.summaries.kinds import KINDS

    choices = KINDS if parameter.name == "kind" else re.split(", | or ", parameter.note)
    if value not in choices:
        raise InputError(f"The parameter {parameter.name} is one of {', '.join(choices)}; not {value!r}.")


def _literal(value: str | int | float) -> str:
    # Cypher reads JSON's escapes.
    return json.dumps(value, ensure_ascii=not str(value).isprintable())


def queries_in(folder: str) -> dict[str, NamedQuery]:
    files = [file.name for file in resources.files("graphevent.cypher").joinpath(folder).iterdir()]
    names = sorted(file.removesuffix(".cypher") for file in files if file.endswith(".cypher"))
    return {name: NamedQuery.read(f"{folder}/{name}") for name in names}


def library() -> dict[str, NamedQuery]:
    queries = queries_in("explore")
    ties = queries["author_network"]
    for name, description in _ANALYSES.items():
        parameters = ties.parameters | {"limit": Parameter("limit", 20)}
        queries[name] = replace(ties, name=name, description=description, parameters=parameters)
    return dict(sorted(queries.items()))


def named_query(name: str) -> NamedQuery:
    queries = library()
    if query := queries.get(name.replace("-", "_")):
        return query
    close = get_close_matches(name[:100], queries, 1)
    hint = f"Did you mean {close[0]}?" if close else "For your own Cypher, use --cypher TEXT."
    raise NotFoundError(f"There is no query named {name!r}. {hint} `graphevent query` lists them all.")


def describe_library() -> list[Row]:
    return [
        {
            "name": query.name,
            "description": query.description,
            "parameters": [
                {
                    "name": parameter.name,
                    "default": None if parameter.required else str(parameter.example),
                    "note": parameter.note,
                }
                for parameter in sorted(
                    query.parameters.values(), key=lambda parameter: not parameter.required
                )
            ],
        }
        for query in library().values()
    ]
