"""Kills at each write, real signals, and a server with little memory."""

import signal
import time
from contextlib import suppress
from itertools import count

import polars as pl
import pytest

from graphevent import BusyError, NotFoundError, NotReadyError
from graphevent.graph.connection import Transaction
from graphevent.graph.failures import TooLargeError
from graphevent.graph.permits import Permit
from graphevent.graph.state import read_state
from graphevent.stages.methods import model_in_file
from tests.graphs import Killed, check_every_kill, digest, graph_lines, killed_at_write, wipe
from tests.stages.scenes import album, comments, events_by_author, four_albums, homes

LINKS = comments(("ana", "bo-jazz-1"), ("eve", "cy-race-1"))


def test_cluster_killed_at_any_write(workspace, store, windows_of):
    windows_of(6)
    assert check_every_kill(store, lambda: workspace.load(four_albums()), workspace.cluster) >= 8


@pytest.mark.slow
def test_a_later_merge_killed_at_any_write(workspace, store, by_comments):
    def prepare():
        workspace.run(four_albums(), model=by_comments)
        workspace.load(album("kite", "eve", 12), comments=LINKS)
        workspace.cluster()

    assert check_every_kill(store, prepare, workspace.merge) >= 8
    assert len(set(events_by_author(store).values())) == 3


@pytest.mark.parametrize("command", ["rebuild", "reset", "forget", "detach"])
@pytest.mark.slow
def test_a_rewrite_killed_at_any_write(workspace, store, by_comments, command):
    def prepare():
        workspace.run(four_albums(), comments=LINKS, model=by_comments)

    def forget():
        with suppress(NotFoundError):
            workspace.forget(author="ana", document="cy-race-0")
        with workspace._session.writing("tidy"):
            pass

    prepare()
    oldest = homes(store)["ana-kite-0"][0]
    commands = {
        "rebuild": lambda: workspace.merge(theta=0.9),
        "reset": lambda: workspace.cluster(reset=True),
        "forget": forget,
        "detach": lambda: workspace.detach(oldest),
    }
    assert check_every_kill(store, prepare, commands[command]) >= 5


def test_readers_see_a_whole_result_or_are_told(albums, store):
    albums.load(album("kite", "eve", 5), comments=LINKS)
    albums.cluster()
    seen = [albums.events().select("id", "documents").rows()]
    for step in count():
        try:
            with killed_at_write(step):
                albums.merge()
            break
        except Killed:
            try:
                seen.append(albums.events().select("id", "documents").rows())
            except NotReadyError as error:
                seen.append(str(error))
    told = "The events were being rewritten when `graphevent merge` was interrupted. Run it again."
    wholes = [seen[0], albums.events().select("id", "documents").rows()]
    assert told in seen
    assert all(answer == told or answer in wholes for answer in seen)


@pytest.mark.slow
def test_a_window_too_large_for_one_transaction_is_halved_and_still_survives_kills(
    workspace, store, monkeypatch
):
    def prepare():
        workspace.run(album("snow", "eve", -30))
        workspace.load(four_albums())

    prepare()
    workspace.cluster()
    expected, run = graph_lines(store), Transaction.run

    def with_little_memory(transaction, name, /, **parameters):
        if name == "write/clusters" and len(parameters["rows"]) > 1:
            raise TooLargeError
        return run(transaction, name, **parameters)

    monkeypatch.setattr(Transaction, "run", with_little_memory)
    assert check_every_kill(store, prepare, workspace.cluster) >= 9
    assert graph_lines(store) == expected


def test_a_task_that_outlives_its_command_commits_nothing(workspace, store):
    with pytest.raises(Killed), workspace._session.writing("cluster"):
        (permit,) = Permit.issue(store, 1)
        raise Killed
    with workspace._session.writing("load"), permit.connect() as late, pytest.raises(BusyError):
        permit.write(late, "write/authors", rows=["ghost"])
    assert workspace.status().authors == 0


@pytest.mark.slow
def test_real_signals_in_each_stage(workspace, store, photos, spawn, tmp_path):
    documents = pl.concat(photos[0].with_columns(id=f"{copy}:" + pl.col("id")) for copy in range(2))
    documents.write_parquet(path := tmp_path / "photos.parquet")
    workspace.run(path)
    expected = digest(store)
    wipe(store)
    for stage, sent in (("cluster", signal.SIGKILL), ("cluster", signal.SIGINT), ("merge", signal.SIGKILL)):
        process = spawn("run", path)
        while process.poll() is None and not (
            stage in read_state(store).unfinished and _is_writing(workspace, process)
        ):
            time.sleep(0.01)
        process.send_signal(sent)
        _, said = process.communicate()
        assert "Traceback" not in said
        assert process.returncode in (0, 130 if sent == signal.SIGINT else -signal.SIGKILL)
    workspace.run(path)
    assert digest(store) == expected


def _is_writing(workspace, process) -> bool:
    return f"process {process.pid} " in (workspace.status().writer or "")


def test_an_interrupted_reset_is_finished_with_its_own_model(workspace, store, by_comments):
    workspace.run(four_albums())
    for step in count():
        with pytest.raises(Killed), killed_at_write(step):
            workspace.cluster(reset=True, model=by_comments)
        if workspace.status().unfinished:
            break
    assert workspace.status().unfinished == ["cluster --reset"]
    workspace.run(four_albums())
    assert read_state(store).model == model_in_file(by_comments).fingerprint
