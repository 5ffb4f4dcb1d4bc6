import random
from itertools import permutations

import numpy as np
import pytest

from graphevent.stages.thread_roots import thread_heads
from tests.graph.posts import cluster_each_document, comment, ids, load_rows, placements, post
from tests.graphs import graph_lines, wipe


def walk_to_head(start, link, can_head):
    path = [start]
    while link[path[-1]] not in path:
        path.append(link[path[-1]])
    cycle = path[path.index(link[path[-1]]) :]
    if heads := [node for node in cycle if can_head[node]]:
        return min(heads)
    return next((node for node in reversed(path) if can_head[node]), -1)


def test_heads_agree_with_walking_up_each_thread():
    generator = np.random.default_rng(0)
    for size in [0, 1, *generator.integers(2, 40, 400)]:
        link = np.where(generator.random(size) < 0.1, np.arange(size), generator.integers(0, size or 1, size))
        can_head = generator.random(size) < generator.random()
        assert thread_heads(link, can_head).tolist() == [walk_to_head(n, link, can_head) for n in range(size)]


def test_a_chain_and_a_cycle_of_any_length():
    size = 2**17
    everyone = np.ones(size, bool)
    assert not thread_heads(np.maximum(np.arange(size) - 1, 0), everyone).any()
    assert not thread_heads((np.arange(size) + 1) % size, everyone).any()


def random_threads(generator):
    """Posts, replies and comments with some left out, and where each of those that remain belongs."""
    rows, root = {}, {}
    for number in range(45):
        id = f"p{number}"
        parent = generator.choice(list(rows)[-6:]) if number and generator.random() < 0.85 else None
        root[id] = root[parent] if parent else id
        if parent and generator.random() < 0.3:
            rows[id] = comment(id, parent)
        else:
            # Some platforms name the root of every reply, and others never do.
            named = parent and int(root[id][1:]) % 2 and ("kind" not in rows[parent])
            named = named and (rows[parent]["parent"] is None or rows[parent].get("root"))
            rows[id] = post(id, parent, root=root[id] if named else None, title=generator.choice([None, "T"]))
    rows = {id: row for id, row in rows.items() if generator.random() < 0.8}

    def head(id):
        row = rows[id]
        above = next((other for other in (row.get("root"), row["parent"]) if other in rows), None)
        return (above and head(above)) or (None if "kind" in row else id)

    return list(rows.values()), {id: head(id) for id in rows}


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_loads_gives_the_same_threads(workspace, store, seed):
    generator = random.Random(seed)
    rows, heads = random_threads(generator)
    load_rows(workspace, *rows)
    assert ids(store, "Document") == {id for id, head in heads.items() if head == id}
    assert placements(store) == {id: head for id, head in heads.items() if head != id}
    assert ids(store, "Waiting") == {id for id, head in heads.items() if head is None}
    at_once = graph_lines(store)

    wipe(store)
    generator.shuffle(rows)
    # The last, single rows look for what awaits them by index; the larger loads read all that waits.
    for part in (rows[:12], rows[8:-3], rows[-3:-2], rows[-2:-1], rows[-1:]):
        load_rows(workspace, *part)
    assert graph_lines(store) == at_once


def test_a_missing_middle_joins_two_threads_when_it_comes(workspace, store):
    load_rows(workspace, post("root"), post("low", "middle"), post("lower", "low"), comment("like", "lower"))
    assert placements(store) == {"lower": "low", "like": "low"}
    cluster_each_document(store)
    store.run_text("MATCH (d:Document {id: 'low'}) CREATE (:Note {id: 'theirs'})-[:ABOUT]->(d)", write=True)

    assert load_rows(workspace, post("middle", "root")).attached == 1
    assert placements(store) == dict.fromkeys(["middle", "low", "lower", "like"], "root")
    assert ids(store, "Late") == {"middle", "low", "lower", "like"}
    assert ids(store, "Stale") == {"low"}
    assert [line for line in graph_lines(store) if " low " in line] == [
        "by-low WROTE low []",
        "theirs ABOUT low []",
    ]


def test_a_chain_of_waiting_comments_is_attached_by_its_document(workspace, store):
    chain = [comment(f"c{n}", f"c{n - 1}" if n else "root") for n in range(5)]
    assert load_rows(workspace, *chain).waiting == 5
    assert load_rows(workspace, post("root")).attached == 5
    assert set(placements(store).values()) == {"root"}
    assert not ids(store, "Waiting")


def test_a_cycle_keeps_one_document_in_any_order(workspace, store):
    for order in permutations([post("a", "b"), post("b", "c"), post("c", "a")]):
        wipe(store)
        for row in order:
            load_rows(workspace, row)
        (head,) = ids(store, "Document")
        assert placements(store) == dict.fromkeys({"a", "b", "c"} - {head}, head)
    assert load_rows(workspace, post("self", "self"), comment("x", "y"), comment("y", "x")).waiting == 2
    assert ids(store, "Document") == {head, "self"}


def test_equal_ids_on_different_platforms_never_attach(workspace, store):
    targets = [post("t", platform="twitter"), post("7"), post("1234567890")]
    answers = [
        post("toot", "t", platform="mastodon"),
        comment("boost", "t", platform="mastodon"),
        comment("to a row number", "7", platform="flickr"),
        comment("to a photo in a table", "1234567890", platform="flickr"),
        comment("from a table", "t"),
    ]
    for loads in ([targets + answers], [targets, answers], [answers, targets]):
        wipe(store)
        for rows in loads:
            load_rows(workspace, *rows)
        assert "toot" in ids(store, "Document")
        attached = {id: document for id, document in placements(store).items() if document}
        assert attached == {"to a photo in a table": "1234567890", "from a table": "t"}


def test_a_reply_loads_again_after_another_platform_used_its_id(workspace, store):
    thread = [post("t", platform="twitter"), post("same", "t", platform="twitter")]
    load_rows(workspace, *thread)
    load_rows(workspace, post("same", platform="mastodon"))
    assert load_rows(workspace, *thread).unchanged == 2
    assert (ids(store, "Document"), placements(store)) == ({"t", "same"}, {"same": "t"})
