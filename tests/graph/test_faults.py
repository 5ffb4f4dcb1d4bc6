"""Kills, dropped connections and rival writers."""

import pickle
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlparse

import neo4j
import pytest

from graphevent import BusyError, Workspace
from graphevent.graph.connection import Store
from graphevent.graph.lock import current_writer
from graphevent.graph.schema import writing
from tests.graph.posts import (
    cluster_each_document,
    comment,
    comments_table,
    documents_table,
    ids,
    load_rows,
    placements,
    post,
)
from tests.graphs import Killed, check_every_kill, digest, graph_lines, killed_at_write, wipe
from tests.waiting import wait_for

EARLIER = [
    post("a"),
    post("o", "m"),
    post("o2", "o"),
    comment("w", "b"),
    comment("w2", "w"),
    comment("c", "a"),
]
LATER = [
    post("a", title="edited"),
    comment("c", "a", text="edited"),
    post("b"),
    post("m", "a"),
    post("r", "o2"),
    post("x", "y"),
    post("y", "x"),
    comment("like", "r"),
    comment("waits", "absent"),
]


def test_a_load_killed_at_any_write_is_finished_by_a_rerun(workspace, store):
    def prepare():
        load_rows(workspace, *EARLIER)
        cluster_each_document(store)

    assert check_every_kill(store, prepare, lambda: load_rows(workspace, *LATER)) >= 10


def test_any_load_places_what_a_killed_one_left_waiting(workspace, store):
    load_rows(workspace, comment("w", "b"), comment("w2", "absent"))
    with pytest.raises(Killed), killed_at_write(4):
        load_rows(workspace, post("b"))
    assert (ids(store, "Document"), placements(store)["w"]) == ({"b"}, None)
    assert workspace.status().unfinished == ["load"]
    assert load_rows(workspace, post("other")).partial_loads
    assert (placements(store)["w"], workspace.status().unfinished) == ("b", ["load"])
    assert not load_rows(workspace, post("b"), post("more")).partial_loads
    assert workspace.status().unfinished == []


def test_a_commit_whose_answer_is_lost_is_not_repeated(workspace, store, monkeypatch):
    load_rows(workspace, *EARLIER)
    load_rows(workspace, *LATER)
    expected = graph_lines(store)
    wipe(store)
    commit = Store.commit

    def commit_unheard(store, transaction):
        commit(store, transaction)
        raise neo4j.exceptions.IncompleteCommit

    for rows in (EARLIER, LATER):
        with workspace._session.writing("load"), monkeypatch.context() as patch:
            patch.setattr(Store, "commit", commit_unheard)
            load_rows(workspace, *rows)
    assert graph_lines(store) == expected


def wait_until(condition, process):
    wait_for(lambda: condition() or process.poll() is not None)
    assert process.poll() is None or condition(), process.communicate()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.slow
def test_real_signals_in_mid_load(workspace, store, spawn, tmp_path):
    documents, comments = tmp_path / "documents.parquet", tmp_path / "comments.parquet"
    documents_table(2000).write_parquet(documents)
    comments_table(12_000, 2000).write_parquet(comments)
    workspace.load(documents, comments=comments)
    expected = digest(store)
    wipe(store)

    def freeze_at(label):
        process = spawn("load", documents, "--comments", comments)
        wait_until(
            lambda: current_writer(store) and store.run_text(f"MATCH (n:{label}) RETURN 1 LIMIT 1"), process
        )
        process.send_signal(signal.SIGSTOP)
        return process

    process = freeze_at("Author")
    with pytest.raises(BusyError, match=f"graphevent load.*process {process.pid} "):
        workspace.load(documents)
    process.kill()
    process.wait()
    wait_for(lambda: not current_writer(store))

    process = freeze_at("Document")
    process.send_signal(signal.SIGINT)
    process.send_signal(signal.SIGCONT)
    assert process.wait() == 130
    said = process.stderr.read()
    assert "Interrupted" in said
    assert "Traceback" not in said
    wait_for(lambda: not current_writer(store))

    workspace.load(documents, comments=comments)
    assert digest(store) == expected


def test_one_of_several_racing_writers_wins_and_readers_are_not_blocked(store):
    all_tried = threading.Barrier(3)

    def race(name):
        with Store(pickle.loads(pickle.dumps(store.address))) as rival:
            try:
                with writing(rival, name):
                    all_tried.wait(60)
                    return "won"
            except BusyError as error:
                assert rival.run_text("MATCH (n:Graphevent) RETURN count(n) AS n") == [{"n": 1}]
                all_tried.wait(60)
                return str(error)

    with ThreadPoolExecutor(3) as pool:
        outcomes = dict(zip("abc", pool.map(race, "abc"), strict=True))
    (winner,) = (name for name, outcome in outcomes.items() if outcome == "won")
    assert sum(f"`graphevent {winner}`" in outcome for outcome in outcomes.values()) == 2
    assert current_writer(store) is None
    assert not ids(store, "GrapheventLock")


class Relay:
    """A loopback port that passes bytes on to the tests' server, until its connections are cut."""

    def __init__(self, host, port):
        self._target = (host, port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.uri = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                pair = [self._listener.accept()[0], socket.create_connection(self._target)]
                self._sockets += pair
                for ends in (pair, pair[::-1]):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)

    def cut(self):
        while self._sockets:
            with self._sockets.pop() as end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.close()
        self.cut()


@pytest.fixture
def relayed(workspace):
    address = workspace._session.store.address
    uri = urlparse(address.uri)
    if uri.scheme != "bolt":
        pytest.skip("only a plain Bolt connection can be relayed")
    relay = Relay(uri.hostname, uri.port or 7687)
    with Workspace(workspace.folder, address=replace(address, uri=relay.uri, private=False)) as through_relay:
        yield through_relay, relay
    relay.close()


def test_dropped_connections_are_retried_and_the_lock_is_taken_again(relayed, store, monkeypatch):
    workspace, relay = relayed
    load_rows(workspace, *EARLIER, *LATER[2:])
    expected = graph_lines(store)
    wipe(store)
    commit, cuts = Store.commit, iter([False, True, False] * 5)

    def cut_then_commit(store, transaction):
        if next(cuts, False):
            relay.cut()
        commit(store, transaction)

    with workspace._session.writing("load"), monkeypatch.context() as patch:
        patch.setattr(Store, "commit", cut_then_commit)
        load_rows(workspace, *EARLIER, *LATER[2:])
        relay.cut()
    assert graph_lines(store) == expected


def test_a_writer_that_lost_its_lock_to_another_commits_nothing(relayed, workspace, store):
    first, relay = relayed
    with pytest.raises(BusyError, match="another writer has run"), first._session.writing("load"):
        relay.cut()
        wait_for(lambda: not current_writer(store))
        load_rows(workspace, post("second"))
        load_rows(first, post("first"))
    assert ids(store, "Document") == {"second"}


def test_ctrl_c_is_not_hidden_by_a_failure_in_the_drivers_clean_up(store, monkeypatch):
    def interrupted(*_):
        try:
            raise KeyboardInterrupt
        finally:
            raise BufferError

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(type(store), "commit", interrupted)
        store.write("write/authors", rows=["ana"])
    assert store.run_text("MATCH (a:Author) RETURN a") == []


def test_a_write_is_tried_again_when_the_drivers_buffer_is_held(store, monkeypatch):
    commit, failures = Store.commit, [BufferError()]

    def fail_once(store, transaction):
        if failures:
            raise failures.pop()
        commit(store, transaction)

    monkeypatch.setattr(Store, "commit", fail_once)
    store.write("write/authors", rows=["ana"])
    assert ids(store, "Author") == {"ana"}


def test_a_thread_that_outlives_the_lock_commits_nothing(store):
    with writing(store, "merge"):
        straggler = store.for_threads()
    with pytest.raises(BusyError):
        straggler.write("write/authors", rows=["ghost"])
    assert store.run_text("MATCH (a:Author) RETURN a") == []
