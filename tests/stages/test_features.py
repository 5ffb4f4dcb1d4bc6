"""The comment features that Cypher computes, against a count by their definition."""

import random
from collections import Counter
from datetime import timedelta
from itertools import combinations, product

import polars as pl
import pytest

from graphevent.core.comment_links import LINKED_DAYS
from graphevent.graph.connection import Transaction
from graphevent.graph.failures import TooLargeError
from graphevent.graph.links import MOST_PAIRS_BY_ONE_PERSON, comment_links
from graphevent.stages.scratch import scratch_link_counter
from graphevent.tables import COMMENT_KINDS, DOCUMENTS, conform
from tests.stages.scenes import START


def random_graph(seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    chance = random.Random(seed)
    people = [*"abcdef"[: chance.randint(2, 6)], None]
    days = [chance.choice([0, 0, 3, 9, 10, 11, 19, 25]) - 20_000 * (seed % 2) for _ in range(8)]
    clusters = [chance.randrange(8) for _ in range(30)]
    documents = pl.DataFrame(
        {
            "id": [f"d{number}" for number in range(30)],
            "author": [chance.choice(people) for _ in clusters],
            "cluster": [f"c{cluster}" for cluster in clusters],
            "uploaded_at": [START + timedelta(days=days[cluster]) for cluster in clusters],
        }
    )
    rows = [(f"m{n}", chance.choice([*people[:-1], "fan"]), f"d{chance.randrange(30)}") for n in range(50)]
    kinds = pl.Series("kind", chance.choices(COMMENT_KINDS, k=len(rows)))
    return documents, pl.DataFrame(rows, ["id", "author", "document"], orient="row").with_columns(kinds)


def by_definition(documents: pl.DataFrame, comments: pl.DataFrame) -> tuple[list, list]:
    post = {row["id"]: row for row in documents.to_dicts()}
    when = dict(documents.select("cluster", "uploaded_at").rows())
    authors = {c: {p["author"] for p in post.values() if p["cluster"] == c} - {None} for c in when}
    said = [
        (who, post[on]["author"], post[on]["cluster"])
        for _, who, on, _ in comments.rows()
        if who != post[on]["author"]
    ]
    pairs = []
    for a, b in combinations(sorted(when), 2):
        a_on_b = sum(who in authors[a] and where == b for who, _, where in said)
        b_on_a = sum(who in authors[b] and where == a for who, _, where in said)
        mutual = sum((x, y, b) in said and (y, x, a) in said for x, y in product(authors[a], authors[b]))
        if a_on_b + b_on_a and abs(when[a] - when[b]) <= timedelta(days=LINKED_DAYS):
            kinds = Counter(
                kind
                for _, who, on, kind in comments.rows()
                for home, there in ((a, b), (b, a))
                if who in authors[home] and post[on]["cluster"] == there and who != post[on]["author"]
            )
            pairs.append((a, b, a_on_b, b_on_a, mutual, kinds["repost"], kinds["favourite"]))
    commenters = Counter((where, who) for who, _, where in said)
    return pairs, sorted((*key, count) for key, count in commenters.items())


def links_in_graph(workspace, documents: pl.DataFrame, comments: pl.DataFrame):
    workspace.load(documents.drop("cluster"), comments=comments)
    workspace._session.store.run_text(
        "UNWIND $rows AS row MATCH (d:Document {id: row[0]}) MERGE (c:Cluster {id: row[1]}) "
        "SET c.moment = d.arrival CREATE (d)-[:IN_CLUSTER]->(c)",
        {"rows": documents.select("id", "cluster").rows()},
        write=True,
    )
    return comment_links(workspace._session.store, documents["cluster"].unique().to_list())


@pytest.mark.parametrize("seed", range(8))
def test_cypher_agrees_with_a_brute_force_count(workspace, seed):
    documents, comments = random_graph(seed)
    links = links_in_graph(workspace, documents, comments)
    assert (links.pairs.rows(), links.commenters.rows()) == by_definition(documents, comments)
    assert links.pairs.height


def test_an_account_that_is_everywhere_links_nothing(workspace):
    count = int(MOST_PAIRS_BY_ONE_PERSON**0.5) + 1
    rows = [(f"{who}{n}", f"{who}{n}" if who == "p" else who, f"c{n}") for n in range(count) for who in "pb"]
    documents = pl.DataFrame(rows, ["id", "author", "cluster"], orient="row").with_columns(uploaded_at=START)
    said = [(f"m{n}", "b", f"p{n}") for n in range(count)] + [("m", "p0", "p1")]
    comments = pl.DataFrame(said, ["id", "author", "document"], orient="row")
    assert links_in_graph(workspace, documents, comments).pairs.rows() == [("c0", "c1", 1, 0, 0, 0, 0)]


@pytest.mark.slow
def test_the_scratch_counter_agrees_and_ignores_the_named_server(workspace, store, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", store.address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", store.address.password or "")
    with scratch_link_counter() as count_links:
        for seed in range(6):
            documents, comments = random_graph(seed)
            links = count_links(
                conform(documents, DOCUMENTS),
                comments.rename({"document": "parent"}),
                documents.select("id", "cluster"),
            )
            assert (links.pairs.rows(), links.commenters.rows()) == by_definition(documents, comments)
    assert store.run_text("MATCH (n:Author|Cluster) RETURN n") == []


def test_a_server_with_little_memory_gives_the_same_links(workspace, monkeypatch):
    documents, comments = random_graph(2)
    documents = documents.with_columns(
        uploaded_at=START + pl.duration(days=9 * pl.col("cluster").str.slice(1).cast(int))
    )
    run = Transaction.run

    def with_little_memory(transaction, name, /, **parameters):
        if name == "features/comment_pairs" and len(parameters["clusters"]) > 6:
            raise TooLargeError
        return run(transaction, name, **parameters)

    monkeypatch.setattr(Transaction, "run", with_little_memory)
    assert documents["cluster"].n_unique() > 6
    assert (
        links_in_graph(workspace, documents, comments).pairs.rows() == by_definition(documents, comments)[0]
    )
