import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone

from graphevent import EventFinder, InputError
from graphevent.core.comment_links import NO_LINKS
from graphevent.measures import score
from graphevent.training.worlds import as_tables, photo_world
from tests.stages.scenes import album, comments, four_albums


def same_partition(one, other):
    return len(set(zip(one, other, strict=True))) == len(set(one)) == len(set(other))


@pytest.fixture
def no_server(monkeypatch):
    monkeypatch.setattr(
        "graphevent.stages.scratch.LocalServer", lambda *_: pytest.fail("a server was started")
    )


@pytest.mark.slow
def test_it_finds_and_names_what_run_does_and_comments_help(workspace, monkeypatch):
    monkeypatch.setattr("graphevent.core.window.WINDOW_DOCUMENTS", 400)
    documents, said = as_tables(photo_world(7, 1500))
    documents = documents.sample(fraction=1, shuffle=True, seed=0)
    workspace.run(documents, comments=said)
    stored = documents.select("id").join(workspace.documents(), on="id", maintain_order="left")
    finder = EventFinder()
    labels = finder.fit_predict(documents, comments=said)
    assert same_partition(labels, stored["event_id"])
    assert finder.events_["name"].gather(labels).to_list() == stored["event_name"].to_list()
    assert finder.events_["documents"].to_list() == np.bincount(labels).tolist()
    assert finder.events_["score"].is_sorted(descending=True)
    # Comments help the shipped model. This is checked here since counting them takes a server's start.
    helped, without = (
        score(documents["event"], each) for each in (labels, EventFinder().fit_predict(documents))
    )
    assert 1 - helped.bcubed <= 0.85 * (1 - without.bcubed)


@pytest.mark.parametrize("kind", ["polars", "lazy", "pandas"])
def test_labels_follow_the_frames_own_order_without_ids_or_a_server(kind, no_server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = pl.concat([four_albums(), four_albums().head(3)]).sample(fraction=1, shuffle=True, seed=1)
    frame = rows.drop("id", "event")
    given = {
        "polars": frame,
        "lazy": frame.lazy(),
        "pandas": pd.DataFrame(frame.to_dict(as_series=False), index=range(99, 80, -1)),
    }
    assert same_partition(EventFinder().fit_predict(given[kind]), rows["event"])
    assert list(tmp_path.iterdir()) == []


def test_events_are_described_alike_in_parts_of_any_size(no_server, monkeypatch):
    documents, _ = as_tables(photo_world(7, 600))
    whole = EventFinder().fit(documents)
    monkeypatch.setattr("graphevent.summaries.events._CLUSTERS_IN_A_PART", 10)
    parted = EventFinder().fit(documents)
    assert len(whole.events_) > 20
    assert parted.events_.equals(whole.events_)
    assert parted.labels_.tolist() == whole.labels_.tolist()


def test_a_row_that_cannot_be_used_keeps_its_place(no_server):
    frame = four_albums().drop("taken_at")
    frame[5, "uploaded_at"] = None
    with pytest.warns(UserWarning, match="1 of 16 rows have the label -1, the first at position 5"):
        labels = EventFinder().fit_predict(frame)
    assert labels[5] == -1
    assert same_partition(np.delete(labels, 5), np.delete(frame["event"], 5))


def test_replies_and_reposts_have_the_event_of_their_post(monkeypatch):
    counted = []

    def count(self, documents, said, memberships):
        counted.extend(said.select("parent", "kind").rows())
        return NO_LINKS

    monkeypatch.setattr("graphevent.stages.scratch._Counter.__call__", count)
    answers = album("snow", "eve", 30, 2).with_columns(
        in_reply_to=pl.Series(["bo-jazz-0", None]), repost_of=pl.Series([None, "ana-kite-0"])
    )
    labels = EventFinder().fit_predict(pl.concat([four_albums(), answers], how="diagonal"))
    assert labels[16:].tolist() == [labels[4], labels[0]]
    assert sorted(counted) == [("ana-kite-0", "repost"), ("bo-jazz-0", "reply")]


def test_its_arguments_survive_cloning_and_reach_the_reader(no_server):
    frame = pl.DataFrame({"said": ["harbour fire"] * 2, "time": ["02/03/2024 10:00", "02/03/2024 10:05"]})
    finder = clone(EventFinder(mapping={"description": "said"}, timezone="Asia/Tokyo", date_order="dmy"))
    assert str(finder.fit(frame).events_["start"].min()) == "2024-03-02 01:00:00+00:00"


@pytest.mark.parametrize(
    ("finder", "frame", "message"),
    [
        (EventFinder("galaxy"), four_albums(), "no level 'galaxy'"),
        (EventFinder(), "posts.csv", "not a str"),
        (EventFinder(), np.zeros((3, 3)), "not a ndarray"),
        (EventFinder(), four_albums().clear(), "no rows"),
        (EventFinder(), comments(("ana", "d1")), "only comments"),
    ],
)
def test_bad_input_is_refused_with_the_cause(finder, frame, message):
    with pytest.raises(InputError, match=message):
        finder.fit(frame)


def test_the_manuals_example_runs(no_server):
    (example,) = re.findall(
        r"```python\n(.*?)```", (Path(__file__).parents[1] / "docs/finder.md").read_text("utf-8"), re.S
    )
    exec(example, names := {})
    assert same_partition(names["frame"]["found"], "abab")


def test_importing_the_package_does_not_import_scikit_learn():
    subprocess.run(
        [sys.executable, "-c", "import graphevent, sys; assert 'sklearn' not in sys.modules"], check=True
    )
