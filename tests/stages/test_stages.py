"""`cluster`, `merge`, `run`, `demo`, `evaluate` and `train` on a whole collection."""

import json
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from graphevent import ModelError, NotReadyError
from graphevent.core.collection import cluster_collection
from graphevent.core.model import load_model
from graphevent.core.network import probabilities
from graphevent.graph.schema import SEARCH_INDEX
from graphevent.graph.state import update_state
from graphevent.stages.ids import cluster_ids, short_hash
from graphevent.stages.warm_up import exercise_kernels
from graphevent.tables import DOCUMENTS, conform, in_arrival_order
from tests.graphs import graph_lines, wipe
from tests.stages.scenes import START, album, assert_sound, contents, four_albums, homes


def test_a_run_finds_the_events_and_names_them_after_their_first_documents(
    workspace, store, photos, windows_of
):
    windows_of(400)
    documents, comments = photos
    summary = workspace.run(documents, comments=comments)
    assert (summary.cluster.documents, summary.cluster.windows) == (1500, 4)
    assert len(summary.merge.new) == summary.merge.events < summary.cluster.clusters
    assert_sound(store)
    scores = workspace.evaluate()
    assert scores["events"]["bcubed"] > 0.8
    assert (scores["events"]["count"], scores["labelled"]) == (summary.merge.events, 1500)
    assert SEARCH_INDEX in {row["name"] for row in store.read("read/indexes")}

    ordered = in_arrival_order(conform(documents, DOCUMENTS))
    home = homes(store)
    placed = pl.DataFrame([(name, *home[name]) for name in ordered["id"]], ["id", "c", "e"], orient="row")
    for level in "ce":
        for first, group in placed.unique(level, keep="first").select("id", level).rows():
            assert group == level + short_hash(first)
    in_memory = cluster_collection(ordered, load_model()).cluster_of
    assert len(set(zip(placed["c"], in_memory, strict=True))) == placed["c"].n_unique() == in_memory.max() + 1


def test_row_order_labels_and_threads_change_nothing(workspace, store, photos, windows_of):
    windows_of(400)
    documents, comments = photos
    documents = documents.with_columns(pl.col("uploaded_at").dt.truncate("1d"))
    workspace.run(documents, comments=comments)
    store.run_text("MATCH (d:Document) REMOVE d.label", write=True)
    expected = graph_lines(store)
    wipe(store)
    with ThreadPoolExecutor(1) as one:
        shuffled = documents.drop("event").sample(fraction=1, shuffle=True, seed=1)
        workspace.run(shuffled, comments=comments.reverse(), scheduler=one)
    assert graph_lines(store) == expected


@pytest.mark.slow
def test_small_batches_of_clusters_give_much_the_same_events(
    workspace, store, photos, windows_of, monkeypatch
):
    windows_of(400)
    workspace.run(photos[0], comments=photos[1])
    whole = workspace.evaluate()["events"]
    monkeypatch.setattr("graphevent.stages.merge.BATCH_CLUSTERS", 40)
    workspace.cluster(reset=True)
    summary = workspace.merge()
    assert_sound(store)
    assert (len(summary.new), summary.grew, summary.joined) == (summary.events, [], {})
    batched = workspace.evaluate()["events"]
    assert batched["recall"] > whole["recall"] - 0.01
    # With so little around them, the two largest events join, which alone costs 0.06.
    assert batched["bcubed"] > whole["bcubed"] - 0.07


@pytest.mark.parametrize(
    "columns",
    [
        {"id": ["only"]},
        {"id": [str(n) for n in range(90)], "title": "the same"},
        {"id": [str(n) for n in range(90)], "author": "one", "title": [f"w{n}x" for n in range(90)]},
    ],
    ids=["one bare document", "identical", "unrelated"],
)
def test_degenerate_collections_at_one_instant(workspace, store, windows_of, columns):
    windows_of(25)
    workspace.run(pl.DataFrame(columns).with_columns(uploaded_at=START))
    assert_sound(store)
    assert sorted(homes(store)) == sorted(columns["id"])


def test_commands_run_too_early_say_what_comes_first(workspace, cli):
    for command, advice in (("cluster", "load FILE"), ("merge", "load FILE"), ("evaluate", "run FILE")):
        outcome = cli(command)
        assert (outcome.status, advice in outcome.err) == (1, True)
    workspace.load(four_albums().drop("event"))
    assert "`graphevent cluster`" in cli("merge").err
    assert cli("cluster", "--json").json["documents"] == 16
    assert "`graphevent merge`" in cli("events").err
    assert "No document has a label" in cli("evaluate").err
    assert "No document has a label" in cli("train", "--out", "model.json").err


def test_evaluate_by_a_worked_example(albums, cli):
    albums.load(
        pl.concat([album("kite", "ana", 0), album("jazz", "bo", 2)]).with_columns(event=pl.lit("both"))
    )
    albums.load(album("kite", "eve", 40))
    scores = cli("evaluate", "--json").json
    assert (scores["labelled"], scores["scored"], scores["labels"]) == (20, 16, 3)
    assert scores["clusters"] == scores["events"]
    # Half of the documents are with half of their event; the information is 1.5 bits of a mean of 1.75.
    expected = {"nmi": 6 / 7, "bcubed": 6 / 7, "precision": 1, "recall": 0.75, "count": 4}
    assert scores["events"] == pytest.approx(expected)
    assert "Scored 16 labelled documents of 20" in cli("evaluate").out


def test_another_model_is_refused_before_anything_is_loaded(albums, store, by_comments, tmp_path):
    content = json.loads(by_comments.read_text())
    content["similarity"]["threshold"] = 0.123
    (other := tmp_path / "other.json").write_text(json.dumps(content))
    before = contents(store)
    for command in (albums.cluster, lambda model: albums.run(album("kite", "eve", 1), model=model)):
        with pytest.raises(ModelError, match="--reset"):
            command(model=other)
    assert contents(store) == before
    assert albums.cluster(model=other, reset=True).documents == 16
    with pytest.raises(NotReadyError, match="no events yet"):
        albums.events()


@pytest.mark.slow
def test_the_demo_makes_way_for_real_data_and_never_joins_it(workspace, store, cli, tmp_path):
    assert len(cli("demo", "--json").json) == 10
    assert workspace.evaluate()["events"]["bcubed"] > 0.8
    four_albums().write_parquet(path := tmp_path / "mine.parquet")
    assert "Removing the demo" in cli("run", path).err
    mine = contents(store)
    wipe(store)
    workspace.run(path)
    assert contents(store) == mine

    outcome = cli("demo", "--json")
    assert (len(outcome.json), "temporary" in outcome.err) == (10, True)
    assert contents(store) == mine


def test_another_model_may_replace_the_demo(workspace, store, by_comments):
    workspace.run(four_albums())
    update_state(store, demo=True)
    assert workspace.run(album("kite", "eve", 1), model=by_comments).merge.events == 1


def test_a_trained_model_is_usable_and_training_leaves_the_graph_alone(
    workspace, store, photos, cli, tmp_path
):
    workspace.load(photos[0])
    before = contents(store)
    assert "There is no folder" in cli("train", "--out", tmp_path / "absent" / "model.json").err
    assert cli("train", "--out", model := tmp_path / "model.json", "--json").json["documents"] == 1500
    assert contents(store) == before
    assert cli("cluster", "--model", model).status == cli("merge").status == 0
    assert workspace.evaluate()["events"]["bcubed"] > 0.7


def test_an_id_in_use_is_hashed_again():
    taken = {short_hash("a"), short_hash(short_hash("a"))}
    ids = cluster_ids(["a", "b"], lambda hashes: [value for value in hashes if value in taken])
    assert ids == ["c" + short_hash(short_hash(short_hash("a"))), "c" + short_hash("b")]


def test_the_warm_up_reaches_the_heaviest_kernels():
    exercise_kernels()
    assert probabilities.signatures


def test_events_are_described_alike_in_parts_of_any_size(workspace, store, photos, monkeypatch):
    workspace.run(photos[0])
    expected = graph_lines(store)
    monkeypatch.setattr("graphevent.summaries.events._CLUSTERS_IN_A_PART", 10)
    workspace.cluster(reset=True)
    workspace.merge()
    assert graph_lines(store) == expected
