"""Seeded nonsense, many cases to a file: each row loads or is rejected, and spares the rest."""

import json
import random

import polars as pl
import pytest

from benchmarks.exports import WRITERS, lines, posts
from graphevent.readers.containers.json_values import Records
from graphevent.readers.inputs import Inputs
from graphevent.readers.values import dates, places, tags, times
from graphevent.readers.values.text import plain

ODD_VALUES = [
    None,
    True,
    -1,
    1.5,
    10**30,
    1e300,
    "",
    "x",
    "\ud800",
    "٣",
    [],
    [None],
    [[1]],
    [{}],
    {},
    {"a": {}},
]
PIECES = [
    *"0123456789-/.:, TZ+'\"[]{}\\#|;<>&\n\t\x00\x1f°Né٣🎆",
    *(
        "2024",
        "03",
        "99",
        "mar",
        "pm",
        "utc",
        "e+9",
        "<a href",
        "</p>",
        "&amp;",
        "&#1114112;",
        "\\ud83d",
        "c(",
    ),
    *("{'text': ", "upcoming:event=", "2024-03-15", "18:30", "01/02/"),
]
NESTED = [name for name in WRITERS if WRITERS[name](posts(1))[:1] in b"[{" and name != "mastodon-outbox"]


def nonsense(draw, count):
    return ["".join(draw.choices(PIECES, k=draw.randrange(8))) for _ in range(count)]


def mutated(value, draw):
    """The value with one of the parts that a reader may look at replaced."""
    if isinstance(value, list) and value and draw.random() < 0.9:
        return [mutated(value[0], draw), *value[1:]]
    if (
        isinstance(value, dict)
        and draw.random() < 0.9
        and (keys := [key for key in value if "other_" not in key])
    ):
        key = draw.choice(keys)
        return {**value, key: mutated(value[key], draw)}
    return draw.choice(ODD_VALUES)


@pytest.mark.parametrize("name", NESTED)
def test_values_of_the_wrong_type_spoil_only_their_own_record(load, name):
    draw = random.Random(7)
    records = [json.loads(WRITERS[name]([post])) for post in posts(500)]
    records = [record[0] if isinstance(record, list) else record for record in records]
    content = lines([*records[:300], *(mutated(record, draw) for record in records[300:])])
    # An id that has lost digits refuses the whole file, by design.
    loaded = load(content.replace(b"1e+300", b"1e-300"))
    assert loaded.documents.height >= 300


@pytest.mark.parametrize("seed", range(3))
def test_no_value_depends_on_its_neighbours_or_breaks_a_parser(seed):
    column = pl.Series(nonsense(random.Random(seed), 3000))
    parsers = [
        lambda text: times.parse(text, "Europe/Paris", "dmy").utc,
        lambda text: dates.spelled(text, "mdy")["clock"],
        lambda text: places.degrees(text, 90)[0],
        lambda text: plain(text, "html"),
        lambda text: tags.split(tags.take_event_tags(tags.marked(text, ","))[0]),
        lambda text: tags.split(tags.marked(text, " ")),
        lambda text: tags.split(tags.hashtags(text)),
    ]
    for parse in parsers:
        whole = parse(column).to_list()
        assert whole[:7] + whole[1500:] == parse(column[:7]).to_list() + parse(column[1500:]).to_list()
        assert not any("" in value for value in whole if isinstance(value, list))


@pytest.mark.parametrize("separator", [",", "\t"])
def test_broken_lines_never_cost_a_clean_row_that_precedes_them(load, separator):
    draw = random.Random(2)
    clean = "".join(separator.join([f"ok{number}", "x", "2024-03-15\n"]) for number in range(600))
    broken = ["".join(draw.choices(['"', '""', separator, "a", " ", "\n"], k=9)) for _ in range(150)]
    rows = "".join(separator.join([f"z{number}", text, "2024-03-15\n"]) for number, text in enumerate(broken))
    loaded = load(separator.join(["id", "text", "date\n"]) + clean + rows)
    assert sum(id.startswith("ok") for id in loaded.column("id")) == 600
    assert loaded.count("rows") >= 700


def test_splitting_an_array_agrees_with_the_json_module(write, tmp_path, use_tiny_pieces):
    use_tiny_pieces()
    draw = random.Random(4)
    values = [{text: [text, {"a": draw.choice(ODD_VALUES)}]} for text in nonsense(draw, 200)] + ODD_VALUES
    objects = [value for value in values if isinstance(value, dict)]
    for indent in (None, 1):
        (source,) = Inputs(None, tmp_path).files(write("values.json", json.dumps(values, indent=indent)))
        found = list(Records(source).objects())
        assert found == json.loads(json.dumps(objects).replace('"\\ud800"', '"\\ufffd"'))
