"""A JSON format as a description: which paths hold each field of a post."""

import html
import re
from collections.abc import Callable, Iterator
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec

from graphevent.readers.containers import json_values
from graphevent.readers.sink import DIRECT, PRIVATE, Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

Record = dict[str, Any]
# Key -> the paths that end there, as (rank, field), and the tree of those that go on.
_Tree = dict[str, tuple[list[tuple[int, str]], "_Tree"]]

# These fields gather the values at all their paths. Any other takes the first that is not empty.
_LISTS = {"tags", "links", "mentions", "more_text", "private", "lon_lat", "box", "versions", "inner"}
_NEVER_NESTED = {"id", "description", "uploaded_at"}
_COMMENT_KINDS = {"repost_of": "repost", "like_of": "favourite", "comment_on": "reply"}
# The rest of what a repost shows, such as its counts, is the original's.
_OF_A_REPOST = ("id", "author", "handle", "display_name", "parent", "kind", "created_at", "audience")
# The platforms' words for who may see a post. Any other word means that not everyone may.
_PUBLIC = (None, "", "public", "unlisted", "restricted", "gold_restricted", "archived", "user")


class Format(NamedTuple):
    name: str
    platform: str | None
    markup: Markup
    read: Callable[[Source, Sink], None]
    # A format is known by how the file starts, or by most of its first JSON objects.
    knows_file: Callable[[Source], bool] = lambda source: False
    knows_record: Callable[[Record], bool] = lambda record: False


class Shape:
    """`description` gives each field its paths, best first: `author: user.{id_str,id} user_id`.

    A path leads through any lists on its way. Beside the columns of tables.DOCUMENTS, the fields are
    `more_text` (link cards, alt text); `lon_lat` or `box`; `private` (flags) or `visibility` (a word);
    `repost_of`, `like_of` or `comment_on`, which make the record a comment; the kinds of tables.NOTICES;
    `same_as` and `versions` (see Sink.identity); and `inner`, the records that it holds.

    `prepare` may rearrange a record first. `finish` may change the fields found, and may leave in `shared`
    the defaults of the inner records. A record is a post if it has the field that `needs` names.
    """

    def __init__(
        self,
        description: str,
        finish: Callable[[Record, Record], None] = lambda post, record: None,
        prepare: Callable[[Record], Record] = lambda record: record,
        needs: str = "description",
    ) -> None:
        self._finish, self._prepare, self._needs = finish, prepare, needs
        self._tree: _Tree = {}
        for field, paths in re.findall(r"(\w+): ([^:;]+?)\s*(?=;|\n\s*\w+:|$)", description):
            for rank, path in enumerate(path for written in paths.split() for path in _spelled_out(written)):
                tree = self._tree
                for key in path.split("."):
                    ends, tree = tree.setdefault(key, ([], {}))
                ends.append((rank, field))

    def fields(self, record: Record) -> Record:
        post: Record = {}
        for _, field, value in sorted(_gather(record, self._tree, []), key=itemgetter(0)):
            if field in _LISTS:
                post.setdefault(field, []).append(value)
            elif post.get(field, "") == "":
                post[field] = value
        return post

    def read(self, source: Source, sink: Sink, under: str | None = None, **shared: Any) -> None:
        records = json_values.Records(source, under)
        sink.begin(source.name, records.unit)
        for record in records.objects(sink):
            self.add(unwrapped(record), sink, shared)

    def add(self, record: Record, sink: Sink, shared: Record, *, is_carried: bool = False) -> None:
        record = self._prepare(record)
        post = shared | self.fields(record)
        self._finish(post, record)
        inner, shared = post.pop("inner", ()), post.pop("shared", shared)
        comment = next(filter(post.get, _COMMENT_KINDS), None)
        if post.get("visibility") not in _PUBLIC or any(post.get("private", ())):
            post["audience"] = DIRECT if post.get("visibility") == "direct" else PRIVATE
        is_post = bool(comment) or post.get(self._needs) is not None
        if "fault" in post and "audience" not in post:
            sink.reject(post["fault"], msgspec.json.encode(record))
        elif is_post:
            _add_post(post, comment, sink)
        elif notice := next(filter(post.get, ("deleted", "deleted_author", "private_author")), None):
            sink.put(sink.notices, {"id": post[notice], "kind": notice})
        elif not inner and not is_carried:
            sink.not_post()
        for one in inner:
            self.add(one, sink, shared, is_carried=is_post)


def _spelled_out(text: str) -> list[str]:
    """`a.{b,c}` stands for `a.b` and `a.c`, as in a shell."""
    if not (braces := re.search(r"\{([^{}]*)\}", text)):
        return [text]
    choices = (text[: braces.start()] + choice + text[braces.end() :] for choice in braces[1].split(","))
    return list(dict.fromkeys(one for choice in choices for one in _spelled_out(choice)))


def _gather(record: Record, tree: _Tree, found: list[tuple[int, str, Any]]) -> list[tuple[int, str, Any]]:
    for key in filter(record.__contains__, tree):
        value, (ends, below) = record[key], tree[key]
        if type(value) is not dict and type(value) is not list:
            for rank, field in ends:
                if value is not None and field != "inner":
                    found.append((rank, field, value))
            continue
        if ends and ends[0][1] in _NEVER_NESTED and not below:
            found.append((0, "fault", f"it is not in this file's format ({key} is not a plain value)"))
        for one in _flat(value) if type(value) is list else (value,):
            if (is_object := type(one) is dict) and below:
                _gather(one, below, found)
            if ends:
                found += [(rank, field, one) for rank, field in ends if is_object == (field == "inner")]
    return found


def _flat(values: list[Any]) -> Iterator[Any]:
    for value in values:
        if value is not None:
            yield from _flat(value) if type(value) is list else (value,)


def _add_post(post: Record, comment: str | None, sink: Sink) -> None:
    if more := post.get("more_text"):
        text = str(post.get("description") or "")
        more = [str(one) if sink.markup == "plain" else html.escape(str(one), False) for one in more[:50]]
        post["description"] = "\n".join([text, *(one for one in dict.fromkeys(more) if one not in text)])
    sink.identity(post.get("id"), post.get("same_as"), post.get("versions", ()))
    if comment:
        post |= {"parent": post[comment], "kind": _COMMENT_KINDS[comment]}
        post |= {"created_at": post.get("uploaded_at"), "text": post.get("description")}
        post = post if comment == "comment_on" else {key: post.get(key) for key in _OF_A_REPOST}
    sink.put(sink.comments if comment else sink.documents, post)


def unwrapped(record: Record) -> Record:
    """Zeeschuimer keeps each post as the platform sent it, inside a record of when and where it was seen."""
    return part(record, "data") if "source_platform" in record and "item_id" in record else record


def at(value: Any, path: str) -> Any:
    """The value at a path, by the first item of each list on the way."""
    for key in path.split("."):
        value = value[0] if value and type(value) is list else value
        value = value.get(key) if type(value) is dict else None
    return value


def part(record: Record, path: str) -> Record:
    return value if type(value := at(record, path)) is dict else {}


def objects(record: Record, path: str) -> list[Record]:
    return [one for one in _flat([at(record, path)]) if type(one) is dict]


def having(*groups: str) -> Callable[[Record], bool]:
    """A test for records that meet all the terms of any one group: `path`, `path=value` or `!path`."""
    choices = [choice.split() for group in groups for choice in _spelled_out(group)]

    def meets(record: Record, term: str) -> bool:
        path, _, wanted = term.lstrip("!").partition("=")
        return (at(record, path) == wanted if wanted else at(record, path) is not None) != term.startswith(
            "!"
        )

    return lambda record: any(all(meets(record, term) for term in terms) for terms in choices)


def beside(source: Source, name: str) -> Iterator[Record]:
    """The objects in a small file of the same download, such as the owner's profile."""
    for companion in source.companions(name):
        yield from json_values.Records(companion).objects()
