import json
import shutil
from datetime import timedelta

import polars as pl
import pytest

from graphevent import Workspace
from graphevent.errors import InputError
from graphevent.papers.models import PaperModel
from graphevent.papers.names import ABLATION, MERGES, METHODS
from graphevent.papers.representations import represent
from graphevent.readers import ReadOptions, stage
from graphevent.stages.in_memory import staged_tables
from graphevent.training.worlds import photo_world
from tests.papers.plain import START

HOSTILE = "=<img src=x onerror=alert(1)></script>"

pytestmark = pytest.mark.slow


def as_input(world):
    documents, comments = world
    return (
        documents.drop("platform", "parent", "root", "url").rename({"label": "event"}),
        comments.select("id", "author", "created_at", document="parent"),
    )


def chatty_world(seed, count):
    """With comments between neighbours in time, so that the merge classifier has pairs of both kinds."""
    documents, comments = photo_world(seed, 2 * count)
    # No event may fill a slice of the test set.
    documents = documents.filter(pl.int_range(pl.len()).over("label") < 25).head(count)
    by_time = documents.sort(pl.coalesce("taken_at", "uploaded_at"))
    more = by_time.select(id="n" + pl.col("id"), parent="id", author=pl.col("author").shift(5)).drop_nulls()
    return documents, pl.concat([comments, more], how="diagonal")


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiment")
    documents, comments = as_input(chatty_world(5, 3600))
    second = as_input(photo_world(6, 400))[0]
    results = Workspace(folder / "workspace").experiment(
        documents, comments=comments, test=second, out=folder / "out"
    )
    return folder, results


def test_the_results_have_every_method_and_table(experiment):
    folder, results = experiment
    assert json.loads((folder / "out/results.json").read_text()) == results
    assert results["not_possible"] == {}
    assert set(results["test"]) == {*METHODS, *MERGES, "graphevent"}
    assert set(results["independent_test"]) == {*METHODS, "graphevent"}
    assert set(results["validation"]) == {*results["published"]["validation"], "graphevent"}
    for row in results["test"].values():
        assert row["bcubed"] == pytest.approx(2 / (1 / row["precision"] + 1 / row["recall"]))
        assert 0 < row["nmi"] <= 1
    assert results["test"]["CLASS-LR"]["bcubed"] > results["test"]["Description"]["bcubed"]
    assert results["test"]["Merge-ALL"]["count"] <= results["test"]["Merge-FCFS-θ"]["count"]
    assert results["test"]["Merge-FCFS-θ"]["count"] <= results["test"]["CLASS-LR"]["count"]
    assert tuple(results["ablation"]) == ABLATION
    assert results["ablation"][ABLATION[-1]] == results["test"]["graphevent"]
    assert [len(scores) for scores in results["significance"]["nmi"].values()] == [10] * 7
    assert len(results["findings"]) == 12
    table = pl.read_csv(folder / "out/paper1-table2.csv").filter(Method="CLASS-LR").row(0)
    assert table[1:] == (
        results["test"]["CLASS-LR"]["nmi"],
        results["test"]["CLASS-LR"]["bcubed"],
        0.9444,
        0.8155,
    )
    assert sorted(path.name for path in (folder / "out").iterdir()) == sorted(results["files"])
    assert not (folder / "workspace").exists()


def test_the_page_draws_offline_and_users_text_stays_text(experiment, tmp_path):
    from graphevent.papers.output import write_output

    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    results = json.loads(json.dumps(experiment[1]))
    results["events"]["CLASS-LR"][0]["title"] = HOSTILE
    write_output(results, tmp_path, {})
    assert pl.read_csv(tmp_path / "paper1-table3.csv")["Title"][0] == "'" + HOSTILE
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        troubles = []
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda request: request.url.startswith("http") and troubles.append(request.url))
        page.goto((tmp_path / "index.html").as_uri())
        page.locator("svg text", has_text="critical difference").first.wait_for()
        page.locator("svg text", has_text=f"{results['test']['Tags']['bcubed']:.3f}").first.wait_for()
        assert page.get_by_text(HOSTILE).count() == 1
        assert troubles == []


def test_a_poor_collection_gets_what_is_possible_and_reasons(experiment, cli, tmp_path):
    """No comments, tags or places, and a single event to train on. It replaces the files of a richer run."""
    out = shutil.copytree(experiment[0] / "out", tmp_path / "out")
    (out / "notes.txt").write_text("mine")
    rows = [
        {
            "id": at,
            "title": f"word{at // 20} photo",
            "taken_at": START + timedelta(days=at),
            "event": at // 20,
        }
        for at in range(60)
    ]
    pl.DataFrame(rows).write_csv(tmp_path / "few.csv")
    outcome = cli("experiment", tmp_path / "few.csv", "--out", out)
    assert outcome.status == 0, outcome.err
    results = json.loads((out / "results.json").read_text())
    assert set(results["test"]) == {
        "All-Text",
        "Title",
        "Time/Date-Proximity",
        "ENS-PART",
        "ENS-SIM",
        "graphevent",
    }
    assert set(results["not_possible"]) >= {*METHODS, *MERGES, "significance"} - set(results["test"])
    for said in (outcome.out, (out / "index.html").read_text()):
        assert "no document of the training set has a tag: Tags." in said
        assert "the training set holds a single event" in said
        assert "rest on few events" in said
    assert {path.name for path in out.iterdir()} == {*results["files"], "notes.txt"}


def test_bad_input_is_refused_and_nothing_is_written(tmp_path):
    documents = as_input(photo_world(1, 100))[0]
    run = Workspace(tmp_path / "workspace").experiment
    with pytest.raises(InputError, match="0 labelled documents"):
        run(documents.drop("event"), out=tmp_path / "out")
    with pytest.raises(InputError, match="--test collection has 3 labelled"):
        run(documents, test=documents.head(3), out=tmp_path / "out")
    with pytest.raises(InputError, match="Name it with --test"):
        run(documents, test_labels="labels.csv")
    with pytest.raises(InputError, match="nothing to experiment on"):
        run()
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="would be lost"):
        run(documents, out=tmp_path)
    with pytest.raises(InputError, match="Cannot write"):
        run(documents, out=tmp_path / "index.html" / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]


def test_replies_become_comments_on_their_threads_root(tmp_path):
    def tweet(number, parent=None):
        return {
            "id_str": f"90000000000000000{number}",
            "created_at": f"Mon Sep 04 10:00:0{number} +0000 2017",
            "text": "words",
            "user": {"id_str": str(number), "screen_name": f"user{number}"},
            "in_reply_to_status_id_str": parent and f"90000000000000000{parent}",
        }

    source = tmp_path / "tweets.jsonl"
    source.write_text("\n".join(map(json.dumps, [tweet(3, 2), tweet(1), tweet(2, 1), tweet(4, 9)])))
    table = pl.DataFrame({"document": ["900000000000000002", "lost"], "author": ["ann", "bob"]})
    staged = stage([source], tmp_path / "staged", ReadOptions(comments=[table]))
    documents, comments = staged_tables(staged, tmp_path / "staged", "")
    assert sorted(name[-1] for name in documents["id"]) == ["1", "4"]
    assert [name[-1] for name in comments["parent"]] == ["1"] * 3


def test_a_trained_method_runs_into_the_graph(workspace, cli, tmp_path):
    world = chatty_world(7, 1500)
    documents, comments = as_input(world)
    workspace.load(documents, comments=comments)
    assert "Use one of graphevent, All-Text" in cli("train", "--out", tmp_path / "m", "--method", "lda").err
    assert cli("train", "--out", tmp_path / "m", "--method", "class-lr").status == 0
    model = PaperModel.from_json(json.loads((tmp_path / "m").read_text()))
    assert cli("cluster", "--model", tmp_path / "m").status == 0
    assert cli("merge", "--model", tmp_path / "m", "--strategy", "all").status == 0

    rows = workspace._session.store.run_text(
        "MATCH (d:Document)-[:IN_CLUSTER]->(c) RETURN collect(d.id) AS ids, c.id"
    )
    expected = world[0].group_by(pl.Series(model.method.cluster(represent(world[0])).cluster_of)).agg("id")
    assert {frozenset(row["ids"]) for row in rows} == set(map(frozenset, expected["id"]))
    merges = workspace._session.store.run_text(
        "MATCH ()-[p:PART_OF]->(e) WHERE p.round IS NOT NULL "
        "RETURN e.id AS event, p.round AS round, p.comments AS comments, p.probability AS probability"
    )
    assert merges
    assert all(row["round"] == 1 and row["comments"] and row["probability"] >= 0.5 for row in merges)
    assert cli("explain", merges[0]["event"]).status == 0
