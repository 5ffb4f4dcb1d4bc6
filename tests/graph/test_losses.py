"""Nothing is overwritten or left half loaded in silence, and what a source withdraws is withdrawn."""

import shutil
from pathlib import Path
from unittest.mock import Mock

import polars as pl
import pytest

from graphevent import InputError
from graphevent.graph.inputs import UNRECORDED, refuse_overwriting_input
from graphevent.graph.state import update_state
from tests.graph.posts import NOON, comment, ids, load_rows, notice, placements, post
from tests.graphs import Killed, check_every_kill, graph_lines, killed_at_write, wipe
from tests.links import links

MORNING, EVENING = ["Fire at the harbour", "Smoke over the harbour"], ["Concert in the park", "Great gig"]


def table(texts, **columns):
    return pl.DataFrame({"id": ["1", "2"], "text": texts, "date": "2025-06-15"} | columns)


@pytest.mark.parametrize(
    ("columns", "zone"),
    [
        ({}, None),
        ({"id": ["p1", "p2"]}, None),
        ({"id": ["observation_1", "observation_2"]}, None),
        ({"author": "me"}, "Asia/Tokyo"),
        ({"date": "2025-06-15 10:00"}, None),
    ],
)
def test_two_tables_that_count_from_one_never_overwrite_each_other(workspace, store, columns, zone):
    workspace.load(table(MORNING, **columns), timezone=zone)
    before = graph_lines(store)
    with pytest.raises(InputError, match=r"another text.*--prefix"):
        workspace.load(table(EVENING, **columns), timezone=zone)
    assert graph_lines(store) == before
    assert workspace.load(table(EVENING, **columns), timezone=zone, prefix="b-").documents == 2


def test_two_tables_with_tags_for_text_never_overwrite_each_other(workspace):
    morning, evening = (table(tags).rename({"text": "tags"}) for tags in (["fire", "smoke"], ["gig", "park"]))
    workspace.load(morning)
    with pytest.raises(InputError, match="--prefix"):
        workspace.load(evening)
    with pytest.raises(InputError, match="--prefix"):
        workspace.load(morning, evening, dry_run=True)


def test_texts_that_merely_share_words_are_no_edit(workspace):
    workspace.load(table(MORNING))
    with pytest.raises(InputError, match="another text"):
        workspace.load(table(["Concert at the harbour", "Fireworks over the harbour"]))


def test_a_migrated_graph_replaces_no_file_that_might_be_an_input(workspace, store, tmp_path):
    update_state(store, {"inputs": UNRECORDED})
    table(MORNING).write_csv(mine := tmp_path / "mine.csv")
    table(MORNING, event_id="e1").write_parquet(exported := tmp_path / "exported.parquet")
    refuse_overwriting_input(store, exported)
    with pytest.raises(InputError, match="may have been loaded"):
        refuse_overwriting_input(store, mine)


def test_an_edited_table_is_still_an_edit(workspace, store):
    for columns, edited in (
        ({}, ["Fire at the old harbour", "Smoke over the harbour!"]),
        ({"author": "me", "date": "2025-06-15 10:00"}, EVENING),
        ({"date": "2025-06-15 10:00:07"}, EVENING),
    ):
        wipe(store)
        workspace.load(table(MORNING, **columns))
        assert workspace.load(table(edited, **columns)).updated == 2


def test_two_tables_of_comments_that_count_from_one_never_overwrite_each_other(workspace):
    load_rows(workspace, post("a"), comment("1", "a", author=None, created_at=None, text="Lovely"))
    with pytest.raises(InputError, match="another text"):
        load_rows(workspace, comment("1", "a", author=None, created_at=None, text="Where is this?"))


def test_a_reply_keeps_its_details_when_its_parent_comes(workspace, store):
    reply = post(
        "r", "a", title="T", tags=["bridge"], latitude=1.0, longitude=2.0, url="u", label="e", likes=3
    )
    load_rows(workspace, reply)
    load_rows(workspace, post("a"))
    (row,) = store.run_text("MATCH (c:Comment) RETURN [c.tags, c.location.y, c.url, c.label, c.likes] AS c")
    assert row["c"] == [["bridge"], 1.0, "u", "e", 3]
    later = graph_lines(store)
    wipe(store)
    load_rows(workspace, reply, post("a"))
    assert graph_lines(store) == later


def sky(row):
    return row | {"platform": "bluesky"}


THREAD = [
    sky(row)
    for row in (
        post("a"),
        post("b"),
        post("reply", "a"),
        comment("like", "a", kind="favourite"),
        comment("c", "b"),
    )
]


def test_a_deletion_notice_removes_an_earlier_post_for_good_but_not_others_replies(workspace, store):
    load_rows(workspace, *THREAD)
    workspace.cluster()
    workspace.merge()
    summary = load_rows(
        workspace, notice("a"), notice("c"), notice("b", platform="twitter"), notice("absent")
    )
    assert (summary.removed, ids(store, "Document"), placements(store)) == (3, {"b"}, {"reply": None})
    assert workspace.events()["documents"].to_list() == [1]
    assert (load_rows(workspace, THREAD[0], sky(post("absent"))).deleted, ids(store, "Document")) == (
        2,
        {"b"},
    )


def test_an_older_file_brings_back_nothing_of_a_deleted_account(workspace, store):
    load_rows(workspace, *THREAD)
    load_rows(workspace, notice("by-a", "deleted_author"), notice("by-c", "deleted_author"))
    others = [post("namesake", author="by-a", platform="reddit"), sky(post("by-a", author=None))]
    summary = load_rows(workspace, THREAD[0], THREAD[4], sky(post("unseen", author="by-a")), *others)
    assert (summary.deleted, ids(store, "Document")) == (3, {"b", "namesake", "by-a"})


@pytest.mark.slow
def test_a_load_with_notices_killed_at_any_write(workspace, store):
    rows = [sky(post("new")), notice("a"), notice("by-c", "deleted_author"), notice("b", "private")]
    assert (
        check_every_kill(store, lambda: load_rows(workspace, *THREAD), lambda: load_rows(workspace, *rows))
        > 8
    )
    assert ids(store, "Author") == {"by-b", "by-new", "by-reply"}


@pytest.mark.parametrize("dies_in", ["load_notices.erase", "load.repair", "regroup._apply"])
@pytest.mark.slow
def test_a_killed_deletion_is_not_forgotten_when_another_file_is_loaded(workspace, store, dies_in):
    load_rows(workspace, *THREAD)
    workspace.cluster()
    workspace.merge()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(f"graphevent.stages.{dies_in}", Mock(side_effect=Killed))
        load_rows(workspace, notice("a"))
    assert load_rows(workspace, sky(post("a2"))).partial_loads
    assert not load_rows(workspace, notice("a")).partial_loads
    assert (workspace.events()["documents"].to_list(), workspace.status().unfinished) == ([1], [])


def test_posts_found_to_be_private_are_marked_and_can_be_forgotten(workspace, store):
    load_rows(workspace, *THREAD, post("chat"), post("7"))
    found = [notice("chat", "private"), notice("7", "private"), notice("by-reply", "private_author")]
    assert load_rows(workspace, *found).marked_private == 2
    gone = workspace.forget(private=True)
    assert (gone.documents, gone.comments, ids(store, "Document")) == (1, 1, {"a", "b", "7"})


def test_an_interrupted_load_is_remembered_until_it_is_run_again_or_abandoned(workspace, cli, tmp_path):
    table(MORNING).write_csv(first := tmp_path / "first.csv")
    for step in range(20):
        with pytest.raises(Killed), killed_at_write(step):
            workspace.load(first)
        if workspace.status().unfinished:
            break
    pl.DataFrame({"id": ["x"], "text": "Other", "date": NOON}).write_csv(other := tmp_path / "other.csv")
    outcome = cli("run", other)
    assert (outcome.status, "first.csv was interrupted" in outcome.err) == (0, True)
    assert workspace.status().unfinished == ["load"]
    assert cli("load", "--abandon").status == 0
    assert workspace.status().unfinished == []


def test_a_load_can_be_abandoned_at_once(workspace):
    load_rows(workspace, post("a"))
    with pytest.raises(Killed), killed_at_write(3):
        load_rows(workspace, post("b"))
    assert workspace.status().unfinished == ["load"]
    workspace.load(abandon=True)
    assert workspace.cluster().documents == 1


def test_someone_whose_only_row_was_rejected_can_be_forgotten(workspace):
    rows = {"id": ["a", "b", "c"], "author": ["ana", "bo", "zed"], "text": "Hi", "date": [NOON, NOON, None]}
    rejects = Path(workspace.load(pl.DataFrame(rows)).rejects)
    assert workspace.forget(author="zed").documents == 0
    assert not rejects.exists()


def test_a_file_that_was_loaded_is_known_under_any_path(workspace, store, tmp_path):
    table(MORNING).write_csv(mine := tmp_path / "mine.csv")
    (other := tmp_path / "other.csv").touch()
    workspace.load(mine)
    refuse_overwriting_input(store, other)
    (tmp_path / "moved").mkdir()
    for path in (mine, Path(shutil.copy(mine, tmp_path / "moved")), *links(tmp_path / "link.csv", mine)):
        with pytest.raises(InputError, match="was loaded from"):
            refuse_overwriting_input(store, path)


@pytest.mark.parametrize("batch", [0, 10])
def test_a_mastodon_post_seen_from_a_second_server_is_the_stored_one(workspace, store, monkeypatch, batch):
    monkeypatch.setattr("graphevent.stages.load_matching.BATCH_SIZE", batch)
    toot = {"platform": "mastodon", "url": "https://a.example/@ana/1"}
    load_rows(workspace, post("1", author="5", **toot))
    summary = load_rows(
        workspace, post("900", author="6", description="1", **toot), post("901", "900", platform="mastodon")
    )
    assert (summary.unchanged, placements(store)) == (1, {"901": "1"})


def test_a_run_on_reposts_alone_says_what_is_missing(workspace, cli):
    load_rows(workspace, comment("r", "absent", kind="repost"))
    assert "without the posts that they point to" in cli("cluster").err
