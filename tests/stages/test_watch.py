"""`watch`, on folders and pipes."""

import csv
import gzip
import io
import json
import os
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from graphevent import InputError, Workspace
from graphevent.explore.announcements import says_the_same
from graphevent.graph.connection import Store
from graphevent.graph.server import processes
from graphevent.graph.turns import others_wait
from graphevent.readers import ReadOptions
from graphevent.readers.following import folder as following
from graphevent.readers.following.backlog import Backlog
from graphevent.training.worlds import as_tables, post_world
from graphevent.workspace import watching
from tests.stages.scenes import assert_sound
from tests.waiting import wait_for

HEADER = "id,author,time,text\n"
WHEN = "2024-05-13 10:00"


def row(id, text=None, author="ana"):
    return f"{id},{author},2024-05-13 10:00,{text or f'words of {id}'}\n"


def line(id, **more):
    return (
        json.dumps({"id": id, "author": "bo", "time": "2024-05-13 11:00", "text": f"on {id}"} | more) + "\n"
    )


def append(path, text):
    with path.open("a", encoding="utf-8", newline="") as file:
        file.write(text)


def texts(store):
    return {
        one["id"]: one["text"]
        for one in store.run_text("MATCH (d:Document) RETURN d.id AS id, d.description AS text")
    }


def rejects(workspace):
    files = (workspace.folder / "rejects").glob("watch-*.csv")
    return [one for path in files for one in list(csv.reader(path.read_text("utf-8").splitlines()))[1:]]


@pytest.fixture(autouse=True)
def _quickly(monkeypatch, database):
    monkeypatch.setattr(watching, "GATHERING", 0)
    monkeypatch.setattr(following, "NEW", 0)
    monkeypatch.setattr(following, "SETTLED", 0.2)
    for path in (database.folder / "rejects").glob("watch-*.csv"):
        path.unlink()


@pytest.fixture
def only_loading(monkeypatch):
    """For tests of what is read, which need no events."""
    monkeypatch.setattr(watching._Watcher, "_find_events", lambda *_: set())
    monkeypatch.setattr(watching._Watcher, "_end_turn", lambda *_: None)


@contextmanager
def running(place, source, **options):
    stop, news = threading.Event(), []
    with place, ThreadPoolExecutor(1) as pool:
        watch = pool.submit(place.watch, source, news.append, stop=stop, **options)
        try:
            yield news
        finally:
            stop.set()
            watch.result()


def test_files_that_grow_rotate_and_are_replaced_are_each_read_once(workspace, store, tmp_path, only_loading):
    table, lines = tmp_path / "a.csv", tmp_path / "b.jsonl"
    append(table, HEADER + row("a1") + "a2,ana,2024-05")
    append(lines, line("b1") + "not json\n" + line("b2")[:30])
    (tmp_path / "c.csv.gz").write_bytes((packed := gzip.compress((HEADER + row("c1")).encode()))[:-9])
    (tmp_path / "d.csv.crdownload").write_text(HEADER + row("d1"))
    (tmp_path / "export.csv").write_text(
        "id,cluster_id,event_id,event_name,time,text\nx,c,e,n,2024-05-13,t\n"
    )
    assert (workspace.watch(tmp_path, once=True).rows, sorted(texts(store))) == (3, ["a1", "b1"])

    append(table, '-13 10:00,"two\nlines"\n' + row("a1", author="eve") + "a3,too short\n")
    append(lines, line("b2")[30:])
    lines.rename(tmp_path / "b.jsonl.1")
    append(lines, line("b3"))
    (tmp_path / "c.csv.gz").write_bytes(packed)
    (tmp_path / "d.csv.crdownload").rename(tmp_path / "d.csv")
    total = workspace.watch(tmp_path, once=True)
    assert (total.documents, total.unchanged, texts(store)["a2"]) == (5, 0, "two\nlines")
    assert [(place, reason[:14]) for _, place, reason, _ in rejects(workspace)] == [
        ("line 2", "it is cut off,"),
        ("line 6", "it has 2 field"),
        ("by id", "its id is alre"),
    ]

    lines.write_text(line("b4"))
    total = workspace.watch(tmp_path, once=True)
    assert (total.rows, "b4" in texts(store), len(rejects(workspace))) == (1, True, 3)


def test_tables_that_each_count_from_1_are_kept_apart(workspace, store, tmp_path, only_loading):
    for name in ("ana", "bo"):
        (tmp_path / f"{name}.csv").write_text(HEADER + row(1, author=name) + row(2, author=name))
    workspace.watch(tmp_path, once=True)
    append(tmp_path / "bo.csv", row(3, author="bo"))
    workspace.watch(tmp_path, once=True)
    assert [id.split("-")[0] for id in sorted(texts(store))] == ["1", "2", "bo", "bo", "bo"]


def test_a_file_that_is_read_again_brings_back_nothing_forgotten(workspace, store, tmp_path, only_loading):
    posts, replies = tmp_path / "a.csv", tmp_path / "b.jsonl"
    append(posts, HEADER + row("a1") + row("a2", author="bo") + row("a3", author=""))
    append(replies, line("b1", parent="a2", author="ana") + line("b2", parent="a1"))
    workspace.watch(tmp_path, once=True)
    forgotten = workspace.forget(author="ana", document="a3")
    assert (forgotten.documents, forgotten.comments) == (2, 2)
    for path in (posts, replies):
        path.write_text(path.read_text().replace("words", "Words").replace("on ", "On "))
    append(posts, row("a4"))
    workspace.watch(tmp_path, once=True)
    assert texts(store) == {"a2": "Words of a2", "a4": "words of a4"}
    assert workspace.status().comments == 0
    assert workspace.load(posts).documents == 2


def left_by_a_kill(workspace, text, stored=0, **options):
    """A backlog whose first `stored` characters are acknowledged."""
    (folder := workspace.folder / ".backlog").mkdir(exist_ok=True)
    backlog = Backlog(folder / "killed")
    backlog.keep_options(ReadOptions(**options, watching=True))
    for piece in (text[:stored], text[stored:]):
        for start in range(0, len(data := piece.encode()), 50):
            backlog.begins_chunk = start % 150 == 100
            backlog.append(data[start : start + 50])
        if stored and not backlog.position.offset:
            backlog.position = next(backlog.waiting()).after
    backlog.advance(backlog.position)
    backlog.close(keep=True)


def on_disk(workspace):
    chunks = sorted((workspace.folder / ".backlog").glob("*/[0-9]*"), key=lambda path: int(path.name))
    return b"".join(path.read_bytes() for path in chunks).decode()


@pytest.mark.parametrize("write", [pl.DataFrame.write_csv, pl.DataFrame.write_ndjson])
@pytest.mark.parametrize("stored", [0, 1])
def test_forget_takes_a_persons_lines_from_the_backlog_and_no_others(
    workspace, store, only_loading, write, stored
):
    posts = [
        ("13", "Zoë", "secret one" + " and so on" * 9000, None),
        ("14", "bo", "thanks,\nZoë", None),
        ("15", "Zoë", "secret\ntwo", None),
        ("16", "bo", "secret answer", "13"),
        ("17", "cy", "secret of one who is in no graph", None),
        ("18", "bo", "13 more", None),
        ("19", "Zoë", "secret cut off", None),
    ]
    rows = pl.DataFrame(posts, ["id", "who", "text", "parent"], orient="row").with_columns(time=pl.lit(WHEN))
    options = {"mapping": {"author": "who"}, "prefix": "x"}
    workspace.load(rows[:1], **options)
    left_by_a_kill(workspace, write(rows)[:-3], stored * len(write(rows[:1])), **options)
    assert workspace.forget(author=["Zoë", "cy"]).documents == 1
    assert "secret" not in on_disk(workspace)
    workspace.watch(io.StringIO(""), once=True, **options)
    assert (texts(store), rejects(workspace)) == ({"x14": "thanks,\nZoë", "x18": "13 more"}, [])


def test_forget_takes_private_and_unreadable_lines_from_the_backlog(workspace, store, only_loading):
    workspace.watch(io.StringIO(line("b0")), once=True)
    secrets = line("secret1", visibility="private") + '{"author": "Zoë", secret\n' + line("secret2")
    left_by_a_kill(workspace, line("b1") + secrets + line("b2"))
    workspace.forget(author="zoë", document="secret2", private=True)
    assert "secret" not in on_disk(workspace)
    workspace.watch(io.StringIO(""), once=True, include_private=True)
    assert sorted(texts(store)) == ["b0", "b1", "b2"]


def test_lines_that_wait_for_a_forget_to_end_are_forgotten_too(workspace, store, database, only_loading):
    def send(text):
        os.write(sending, text.encode())

    def while_it_waits(question):
        send(line("secret2", author="ana") + line("b2"))
        wait_for(lambda: others_wait(store))

    reading, sending = os.pipe()
    with os.fdopen(reading, "rb", buffering=0) as stream, running(database.workspace(), stream):
        send(line("secret1", author="ana") + line("b1")[:20])
        wait_for(lambda: texts(store))
        send(line("b1")[20:])
        workspace.forget(author="ana", confirm=while_it_waits)
        assert "secret" not in on_disk(workspace)
        wait_for(lambda: "b2" in texts(store))
        os.close(sending)
    assert sorted(texts(store)) == ["b1", "b2"]


def test_a_line_that_would_stop_a_load_is_rejected_alone(workspace, store, only_loading):
    stream = line("b1") + line("1.23457E+17") + line("b2") + line("4.23457E+17", visibility="direct")
    assert workspace.watch(io.StringIO(stream)).documents == 2
    assert [(place, "E+17" in content) for _, place, _, content in rejects(workspace)] == [("line 2", True)]
    with pytest.raises(InputError, match=r"--date-order.* not kept"):
        workspace.watch(io.StringIO(HEADER + "a,ana,01/02/2024,x\n"))
    assert list((workspace.folder / ".backlog").glob("[!.]*")) == []


def test_a_batch_that_fails_at_any_write_loses_and_repeats_nothing(
    workspace, store, tmp_path, only_loading, monkeypatch
):
    append(tmp_path / "b.jsonl", line("b1") + "not json\n")
    commit, commits, allowed = Store.commit, [], 0

    def failing(self, transaction):
        commits.append(1)
        if len(commits) > allowed:
            raise KeyboardInterrupt
        commit(self, transaction)

    monkeypatch.setattr(Store, "commit", failing)
    while True:
        try:
            workspace.watch(tmp_path, once=True)
            break
        except KeyboardInterrupt:
            commits, allowed = [], allowed + 1
    assert (list(texts(store)), len(rejects(workspace)), allowed > 5) == (["b1"], 1, True)
    assert workspace.status().unfinished == []


def made_up(chance, count):
    return ["".join(chance.choices("abdegiklmnoprstu", k=7)) for _ in range(count)]


def burst(first, count, words):
    """Each witness has another order of words, or they would be copies."""
    start, chance = datetime(2024, 5, 13, 12, tzinfo=UTC), random.Random(first)
    return [
        {
            "id": f"burst{n}",
            "author": f"witness{n}",
            "description": " ".join(
                chance.sample([*words.split(), *made_up(chance, 2)], words.count(" ") + 3)
            ),
            "uploaded_at": start + timedelta(minutes=n),
        }
        for n in range(first, first + count)
    ]


@pytest.fixture(scope="module")
def chatter():
    """Posts that share no word, over the week before the bursts."""
    start, chance = datetime(2024, 5, 6, tzinfo=UTC), random.Random(1)
    rows = [
        (f"c{n}", f"u{n}", " ".join(made_up(chance, 6)), start + timedelta(hours=2 * n)) for n in range(90)
    ]
    return pl.DataFrame(rows, ["id", "author", "description", "uploaded_at"], orient="row")


FIRE = "Tarvik harbour explosion warehouse flames smoke"
ARREST = "Tarvik harbour explosion foreman arrested negligence"


def test_a_burst_is_announced_once_while_others_read_and_correct(
    workspace, store, database, chatter, tmp_path
):
    def add(rows):
        append(tmp_path / "posts.jsonl", pl.DataFrame(rows).write_ndjson())

    add(chatter)
    add(burst(0, 12, FIRE))
    with running(database.workspace(), tmp_path, report=tmp_path / "page.html", meaning="off") as news:
        wait_for(lambda: news)
        add(burst(12, 12, ARREST))
        # Each of these meets the watch at work.
        assert workspace.events(1)["id"][0] == news[0]["id"]
        wait_for(lambda: len(texts(store)) == 114)
        workspace.rename(news[0]["id"], "The explosion")
    assert [(one["change"], one["id"], one["added"]) for one in news] == [
        ("new", news[0]["id"], 12),
        ("developed", news[0]["id"], 12),
    ]
    assert "negligence" in news[1]["developments"][0]
    assert workspace.events(1).select("name", "documents").row(0) == ("The explosion", 24)
    assert (workspace.digest(1)["added"][0], (tmp_path / "page.html").exists()) == (24, True)
    assert_sound(store)

    # A restart on the same day goes on with that day's addition.
    workspace.watch(io.StringIO(line("late")))
    assert workspace.digest(1)["added"].to_list() == [24]

    workspace.cluster(reset=True)
    assert (workspace.watch(tmp_path, once=True).announced, workspace.status().unmerged) == (0, 0)


def test_the_report_follows_other_commands_while_no_input_comes(workspace, database, tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "REPORT_EVERY", 0)
    monkeypatch.setattr(watching, "_LOOK_EVERY", 0)
    written, report = [], watching.report
    monkeypatch.setattr(watching, "report", lambda *given: written.append(report(*given).documents))
    append(tmp_path / "posts.csv", HEADER + row("a") + row("b", author="bo"))
    with running(database.workspace(), tmp_path, report=tmp_path / "page.html", meaning="off"):
        wait_for(lambda: written == [2])
        workspace.forget(author="ana")
        wait_for(lambda: written[-1] == 1)
        workspace.forget(author="bo")
        wait_for(lambda: written[-1] == 0, seconds=20)


def test_in_a_fast_stream_an_event_is_found_behind_more_lone_posts_than_a_batch_looks_at(
    workspace, chatter, monkeypatch
):
    monkeypatch.setattr(watching, "_BUSY_RATE", 0)
    monkeypatch.setattr("graphevent.stages.merge_context._CONTEXT", (8, 20, 20))
    first = pl.DataFrame(burst(0, 12, FIRE))
    since = chatter.with_columns(id="later-" + pl.col("id"), uploaded_at=first["uploaded_at"].max())
    workspace.run(pl.concat([first, since]), meaning="off")
    workspace.watch(io.StringIO(pl.DataFrame(burst(12, 12, FIRE)).write_ndjson()))
    assert workspace.events(1)["documents"][0] == 24


def test_headlines_that_say_the_same():
    assert says_the_same("Mubarak resigns as president", "President Mubarak has resigned!")
    assert not says_the_same("Mubarak resigns as president", "Mubarak sends tanks into Cairo")
    assert says_the_same("仓库发生爆炸事故", "港口仓库发生爆炸")
    assert not says_the_same("仓库发生爆炸事故", "工头因过失被捕")


def test_the_command_prints_lines_of_json_and_ctrl_c_finishes_the_batch(workspace, database, chatter):
    command = [sys.executable, "-m", "graphevent", "watch", "-", "--json", "--meaning", "off"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # On Windows Ctrl-C goes to a whole console, so the command gets one of its own.
    pipes["creationflags"] = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with subprocess.Popen(command, env=os.environ | database.environment, text=True, **pipes) as process:
        process.stdin.write(pl.concat([chatter, pl.DataFrame(burst(0, 12, FIRE))]).write_csv() + "half,a")
        process.stdin.flush()
        wait_for(lambda: workspace.status().documents or process.poll() is not None)
        if os.name == "nt":
            processes._ask_to_stop(process)
        else:
            process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0, process.stderr.read()
        assert [json.loads(one)["documents"] for one in process.stdout] == [12]
    assert (workspace.status().documents, workspace.status().unfinished, rejects(workspace)) == (102, [], [])


@pytest.mark.slow
def test_it_goes_on_when_the_server_is_killed_or_wiped(tmp_path):
    posts = as_tables(post_world(3, 600))[0].head(600).select("id", "author", "description", "uploaded_at")
    (folder := tmp_path / "in").mkdir()
    with Workspace(tmp_path / "workspace") as other:
        try:
            other.db_start()
            with running(Workspace(other.folder), folder, meaning="off") as news:
                append(folder / "posts.jsonl", posts[:300].write_ndjson())
                wait_for(lambda: other.status().documents)
                other._session.server.stop(patience=0)
                append(folder / "posts.jsonl", posts[300:500].write_ndjson())
                wait_for(lambda: other._session.server.process() and len(texts(other._session.store)) == 500)
                assert other.forget(document=posts["id"][0]).documents == 1
                append(folder / "posts.jsonl", posts[500:].write_ndjson())
                wait_for(lambda: other.status().documents == 599)
            new = [one["id"] for one in news if one["change"] == "new"]
            assert len(set(new)) == len(new) > 0
            assert_sound(other._session.store)
        finally:
            other._session.server.stop(patience=0)
