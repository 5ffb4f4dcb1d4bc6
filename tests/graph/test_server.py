"""The life of a private server. These tests share one, beside the one that all other tests use."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import asdict
from pathlib import Path

import polars as pl
import psutil
import pytest

from graphevent import BusyError, DatabaseError, InputError, NotReadyError, Workspace
from graphevent.graph import posts
from graphevent.graph.connection import Store
from graphevent.graph.failures import TooLargeError
from graphevent.graph.server import keeper, processes
from graphevent.graph.server.java import free_ports, memory_megabytes
from graphevent.graph.server.local import LocalServer, State
from graphevent.graph.server.storage import Storage
from tests.graph.posts import comments_table, documents_table, ids
from tests.graphs import Killed, digest, graph_lines
from tests.waiting import wait_for

IDLE_SECONDS = 1.5


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A workspace whose server has little transaction memory, in a folder with an awkward name."""
    folder = tmp_path_factory.mktemp("server") / "my wörk space"
    (folder / "neo4j").mkdir(parents=True)
    (folder / "graphevent.json").write_text('{"format": 1}')
    (folder / "neo4j" / "custom.conf").write_text("# Small on purpose\ndb.memory.transaction.max = 6m\n")
    workspace = Workspace(folder)
    yield workspace
    workspace.close()
    workspace._session.server.stop(patience=0)


def test_it_listens_on_loopback_alone_with_a_private_password(own, workspace):
    status = own.db_start()
    assert (status.running, status.pinned, status.documents) == (True, True, 0)
    assert status.address != workspace.status().address
    process = own._session.server.process()
    listening = [socket for socket in process.net_connections() if socket.status == psutil.CONN_LISTEN]
    assert {socket.laddr.ip.removeprefix("::ffff:") for socket in listening} == {"127.0.0.1"}
    assert own._session.server.address.password not in " ".join(process.cmdline())
    if os.name == "posix":
        assert (
            not (own._session.server.password_file.stat().st_mode | own._session.server.home.stat().st_mode)
            & 0o077
        )


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's mapped files")
@pytest.mark.skipif(sys.platform != "linux", reason="Windows has no archive, and macOS no memory_maps")
def test_it_starts_from_the_class_archive(own):
    own.db_start()
    assert any(mapped.path.endswith(".jsa") for mapped in own._session.server.process().memory_maps())


def test_a_batch_beyond_the_servers_memory_is_halved(own):
    with own._session.writing("test", create=True) as store, pytest.raises(TooLargeError):
        store.write("write/authors", rows=[str(number) for number in range(30_000)])
    summary = own.load(documents_table(6000), comments=comments_table(6000, 6000))
    status = own.status()
    assert (summary.documents, status.documents, status.comments, status.waiting_comments) == (
        6000,
        6000,
        6000,
        0,
    )


@pytest.mark.slow
def test_a_server_killed_in_mid_load_restarts_and_the_rerun_finishes(own, monkeypatch):
    documents, comments = documents_table(300, first=20_000), comments_table(300, 300)
    own.db_start()
    before, create_comments = own.status(), posts.create_comments

    def kill_at_the_comments(*arguments):
        processes.end(own._session.server.process(), 0)
        create_comments(*arguments)

    with monkeypatch.context() as patch, pytest.raises(DatabaseError, match="Run the command again"):
        patch.setattr(posts, "create_comments", kill_at_the_comments)
        own.load(documents, comments=comments, prefix="k")
    assert own.status().documents is None
    summary = own.load(documents, comments=comments, prefix="k")
    after = own.status()
    assert (summary.unchanged, summary.comments, after.unfinished) == (300, 300, [])
    assert (after.documents, after.comments) == (before.documents + 300, before.comments + 300)


def test_it_is_not_stopped_under_a_writer(own):
    with own._session.writing("merge", create=True), pytest.raises(BusyError, match="graphevent merge"):
        Workspace(own.folder).db_stop()


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
@pytest.mark.slow
def test_a_full_disk_gives_a_clear_error_and_loses_nothing(own):
    own.db_start()
    own.load(documents_table(10, first=-10))
    before = ids(own._session.store, "Document")
    log = max((own._session.server.home / "data/transactions/neo4j").glob("neostore.transaction.db.*"))
    own._session.server.process().rlimit(psutil.RLIMIT_FSIZE, (log.stat().st_size + 20_000,) * 2)
    more = documents_table(500, first=10_000)
    with pytest.raises(DatabaseError, match="disk is full"):
        own.load(more)

    assert ids(own._session.store, "Document") == before
    own.load(more)
    assert ids(own._session.store, "Document") == before | set(more["id"])


SECRETS = {
    "author": "zebedee_Ωquux",
    "title": "Xylophonic Überraschung 秘密の日記 " * 9,
    "tags": "wombatique,Ноктюрн",
}
# Every kind of value that a property can have, in every size that is stored in a way of its own.
VALUES = """
    [true, 7, -1, 2 ^ 40, 0.0, 1.5, 1099511627776, 0, '', date('2024-05-01'), date('+99999999-01-01'),
     localtime('00:00'), localtime('12:01:02.123456789'), time('00:00Z'), localdatetime('1970-01-01T00:00'),
     datetime('1970-01-01T00:00Z'), datetime('2024-05-01T12:00[Europe/Lisbon]'), duration('PT0S'),
     duration('P1Y2DT3S'), point({x: 0, y: 0}), point({longitude: 1, latitude: 2, height: 0}),
     [], [0.0], [0.0, 0.0, 0.0], [true, false], [-1, 0], [date('2024-05-01')], ['a', 'ж']]
    + [size IN range(1, 70) | range(0, size)] + [size IN range(1, 60) | [i IN range(1, size) | 0]]
    + COLLECT {
        UNWIND ['0', '0-:', 'A', ' z', 'z@', 'z/0', 'Zz0', 'Zz@', 'é', 'ð!', '0f', '0F', 'ж'] AS part
        UNWIND range(1, 64) + [120, 121, 300] AS size
        RETURN left(reduce(text = '', i IN range(1, size) | text + part), size)
    }
"""
LEFT_OVER = 0x5EC2E7C0DE5EC2E7


def files_holding(folder, *words):
    sought = [word.to_bytes(8).lower() for word in words if isinstance(word, int)] + [
        spelling.encode(encoding).lower()
        for word in words
        if isinstance(word, str)
        for spelling in (word, word.casefold())
        for encoding in ("utf-8", "utf-16-le", "utf-16-be")
    ]
    contents = {path: path.read_bytes().lower() for path in folder.rglob("*") if path.is_file()}
    return {path.name for path, content in contents.items() if any(part in content for part in sought)}


def whole_graph(store):
    """The driver cannot read the far date, and gives an object that it shows by its address."""
    dates = "MATCH (n:Mine) WHERE n.b IS :: DATE RETURN toString(n.b) AS date ORDER BY date"
    return sorted(re.sub(r" at 0x\w+", "", line) for line in graph_lines(store)), store.run_text(dates)


@pytest.mark.slow
def test_forgotten_text_is_in_no_file_and_all_else_stays_though_the_wipe_is_killed(own, monkeypatch):
    words = ["zebedee", "xylophonic", "Überraschung", "秘密の日記", "wombatique", "Ноктюрн", LEFT_OVER]
    own.db_start()
    his = documents_table(3, first=-50).with_columns(**{key: pl.lit(text) for key, text in SECRETS.items()})
    no_time = his.head(1).with_columns(id=pl.lit("rejected"), uploaded_at=None)
    assert own.load(pl.concat([his, no_time])).rejects
    for cypher in (
        "CREATE CONSTRAINT mine FOR (n:Mine) REQUIRE n.id IS UNIQUE",
        "CREATE TEXT INDEX titles FOR (d:Document) ON (d.title)",
        f"CREATE (hub:Mine {{id: 'hub', a: 1, b: {LEFT_OVER}}}) WITH hub UNWIND {VALUES} AS value "
        "CREATE (hub)-[:HAS {a: value}]->(:Mine {a: 1, b: value, c: 0.0})",
        "MATCH (hub:Mine {id: 'hub'}) REMOVE hub.a, hub.b",
    ):
        own._session.store.run_text(cypher, write=True)
    (own._session.server.home / "java_pid1.hprof").write_text(SECRETS["title"], encoding="utf-8")
    assert {"neostore.transaction.db.0", "java_pid1.hprof"} < files_holding(own.folder, *words)
    password, before, remove_traces = own._session.server.address.password, {}, Storage.remove_traces
    schema = "SHOW INDEXES YIELD createStatement, state RETURN * ORDER BY createStatement"
    stop = own._session.server.stop

    def note_and_stop():
        with Store(own._session.server.address) as store:
            before.update(graph=whole_graph(store), schema=store.run_text(schema))
        stop()

    def die_without_a_log(*arguments):
        assert remove_traces(*arguments)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(own._session.server, "stop", note_and_stop)
        patch.setattr(Storage, "remove_traces", die_without_a_log)
        own.forget(author=SECRETS["author"])
    assert own.status().unfinished == ["forget"]

    assert own.forget(author=SECRETS["author"]).documents == 0
    assert not files_holding(own.folder, *words)
    assert whole_graph(own._session.store) == before["graph"]
    assert own._session.store.run_text(schema) == [row | {"state": "ONLINE"} for row in before["schema"]]
    status = own.status()
    assert (status.pinned, status.unfinished, own._session.server.address.password) == (True, [], password)
    own._session.store.run_text("MATCH (:Mine {id: 'hub'})-[link]->(n {b: 7}) DELETE link", write=True)
    (degree,) = own._session.store.run_text(
        "MATCH (hub:Mine {id: 'hub'}) "
        "RETURN COUNT { (hub)-[:HAS]->() } AS stored, size([(hub)-[:HAS]->(n) | n.a]) AS counted"
    )
    assert degree["stored"] == degree["counted"] > 1000
    own._session.store.run_text("MATCH (n:Mine) DETACH DELETE n", write=True)


def test_an_unreadable_state_file_kills_nothing(own):
    own.db_start()
    process, state = own._session.server.process(), own._session.server.home / "server.json"
    for damage in (lambda: state.write_text("{"), state.unlink):
        damage()
        looks = iter([True, True, True, False])
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(keeper.processes, "is_alive", lambda _, looks=looks: next(looks))
            keeper.keep(own._session.server, own._session.server.state.token, idle_seconds=0.01)
        assert Workspace(own.folder).db_start().pinned
        assert own._session.server.process() == process
        assert json.loads(state.read_text())["pid"] == process.pid


@pytest.mark.skipif(os.name != "posix", reason="makes a symbolic link")
def test_a_server_is_found_by_another_path_to_its_folder_and_holds_no_pipe_of_ours(own):
    own.db_start()
    process, moved = own._session.server.process(), own.folder.with_name("elsewhere")
    own.folder.rename(moved)
    own.folder.symlink_to(moved)
    try:
        assert Workspace(moved).status().running
        Workspace(moved).db_start()
        assert LocalServer(moved).process() == process
    finally:
        own.folder.unlink()
        moved.rename(own.folder)
    if sys.platform == "linux":
        streams = {str(Path(f"/proc/{process.pid}/fd/{number}").readlink()) for number in range(3)}
        assert streams == {os.devnull, str(own._session.server.log)}


def test_the_keeper_of_an_earlier_release_is_replaced_and_its_server_kept(own):
    own.db_start()
    state = own._session.server.state
    marks = ["graphevent.server.keeper", str(own._session.server.workspace), state.token]
    with subprocess.Popen([sys.executable, "-c", "input()", *marks], stdin=subprocess.PIPE) as earlier:
        (own._session.server.home / "server.json").write_text(
            json.dumps(asdict(state) | {"keeper": earlier.pid})
        )
        own.db_start()
        assert earlier.poll() is not None
    assert own._session.server.state.keeper not in (earlier.pid, state.keeper)
    assert own._session.server.process().pid == state.pid


@pytest.mark.slow
def test_a_stopped_workspace_moves_whole_and_then_stops_only_when_unused(own, tmp_path, monkeypatch):
    own.load(documents_table(10, first=-10))
    expected, documents = digest(own._session.store), own.status().documents
    assert own.db_stop()
    assert not own.db_stop()
    status = own.status()
    assert (status.running, status.documents, own._session.server.process()) == (False, documents, None)

    monkeypatch.setenv("GRAPHEVENT_IDLE_SECONDS", str(IDLE_SECONDS))
    moved = Workspace(shutil.move(own.folder, tmp_path / "moved"))
    try:
        with moved:
            assert digest(moved._session.store) == expected
            process = moved._session.server.process()
            time.sleep(1.5 * IDLE_SECONDS)
            assert processes.is_alive(process), "stopped under a running command"
            # A client that is not graphevent: each query on a connection of its own, which soon closes.
            with Store(moved._session.server.address) as other:
                other.read("read/ping")
        for _ in range(15):
            with Store(moved._session.server.address) as other:
                other.read("read/ping")
            time.sleep(IDLE_SECONDS / 10)
        wait_for(lambda: not processes.is_alive(process))
    finally:
        moved._session.server.stop(patience=0)
        shutil.move(moved.folder, own.folder)


def test_a_java_that_ends_at_once_for_want_of_memory_is_explained(tmp_path):
    (tmp_path / "neo4j").mkdir()
    (tmp_path / "graphevent.json").write_text('{"format": 1}')
    (tmp_path / "neo4j" / "password").write_text("spares the setting of one")
    (tmp_path / "neo4j" / "custom.conf").write_text("server.memory.heap.max_size=1k")
    workspace = Workspace(tmp_path)
    watch = workspace._session.server._watch
    workspace._session.server._watch = lambda: (time.sleep(0.3), watch())
    with pytest.raises(DatabaseError, match=r"too little memory.*Too small maximum heap.*custom\.conf"):
        workspace.db_start()
    workspace._session.server.kill()


def test_a_stale_process_id_is_never_signalled(tmp_path):
    (tmp_path / "neo4j").mkdir()
    (tmp_path / "graphevent.json").write_text('{"format": 1}')
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        stale = State("token", bystander.pid, bystander.pid, 1, 2)
        (tmp_path / "neo4j" / "server.json").write_text(json.dumps(asdict(stale)))
        assert not Workspace(tmp_path).status().running
        assert not Workspace(tmp_path).db_stop()
        assert bystander.poll() is None
        bystander.communicate(b"\n")


def test_a_copy_does_not_take_the_originals_server_for_its_own(database, tmp_path):
    if database.named:
        pytest.skip("needs the tests' private server")
    (tmp_path / "neo4j").mkdir()
    shutil.copy(database.folder / "neo4j" / "server.json", tmp_path / "neo4j")
    assert not LocalServer(tmp_path).stop()
    assert LocalServer(tmp_path).process() is None
    assert LocalServer(database.folder).process()


def test_a_folder_that_is_not_our_workspace_is_left_alone(tmp_path):
    for verb in (Workspace.status, Workspace.db_stop, lambda workspace: workspace._session.store):
        with pytest.raises(NotReadyError, match="no workspace at"):
            verb(Workspace(tmp_path / "typo"))
    (tmp_path / "neo4j").mkdir()
    with pytest.raises(InputError, match="not graphevent's"):
        Workspace(tmp_path).db_start()
    assert [path.name for path in tmp_path.rglob("*")] == ["neo4j"]

    (tmp_path / "graphevent.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="format version 2"):
        Workspace(tmp_path).status()


def test_a_wipe_spares_other_programs_logs_in_a_folder_that_the_user_chose(tmp_path):
    (tmp_path / "custom.conf").write_text("server.directories.logs=shared\n")
    ours = {tmp_path / "logs/console.log", tmp_path / "shared/debug.log.01", tmp_path / "shared/query.log"}
    for path in (*ours, tmp_path / "shared/scraper.log"):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    assert Storage(tmp_path).logs_and_crash_files() == ours


def test_a_taken_port_is_not_reused():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert len({port, *free_ports((port, 0))}) == 3


@pytest.mark.parametrize("machine", [2048, 8192, 24_576, 262_144])
def test_memory_leaves_most_of_the_machine_free(machine):
    assert 600 < sum(memory_megabytes(machine)) < 0.4 * machine


@pytest.mark.slow
def test_a_large_load_restarts_a_server_made_for_short_work_unless_others_use_it(tmp_path, monkeypatch):
    monkeypatch.setattr("graphevent.graph.server.java.LONG_WORK_ROWS", 3)
    workspace = Workspace(tmp_path / "workspace")
    server = workspace._session.server

    def load(*names):
        workspace.load(pl.DataFrame({"id": names, "title": "a post", "uploaded_at": "2024-05-01"}))
        return server.state.pid, "-XX:TieredStopAtLevel=1" in server.process().cmdline()

    try:
        first, is_for_short_work = load("a", "b")
        assert is_for_short_work
        with Workspace(workspace.folder) as reader:
            reader.status()
            reader.query(cypher="RETURN 1")
            assert load("c", "d", "e") == (first, True)
        second, is_for_short_work = load("f", "g", "h")
        assert second != first and not is_for_short_work
        assert load("i", "j", "k") == (second, False)
        assert workspace.status().documents == 11
    finally:
        workspace.close()
        server.stop(patience=0)
