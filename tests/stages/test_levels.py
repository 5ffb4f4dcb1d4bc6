"""Stories and developments in the graph, through everything that changes events."""

import polars as pl
import pytest

from graphevent.errors import NotFoundError
from graphevent.graph.state import update_state
from graphevent.graph.values import plain
from graphevent.graph.windows import read_documents
from graphevent.stages.levels import first_levels, write_first_levels
from graphevent.tables import TIME
from tests.graphs import Killed, graph_lines, killed_at_write
from tests.stages.affairs import affair, chatter, news
from tests.stages.scenes import assert_sound


@pytest.fixture
def ferry(workspace):
    workspace.run(affair())
    return workspace


def places(workspace, column="development_id") -> dict[str, str | None]:
    return dict(workspace.documents().select("id", column).iter_rows())


def pieces(workspace, column="development_id") -> dict[str, set]:
    """For each piece of news, the ids that its posts have."""
    found = {}
    for id, place in places(workspace, column).items():
        found.setdefault(id.partition("-")[0], set()).add(place)
    return found


def levels(store) -> list[str]:
    return [line for line in graph_lines(store) if "DEVELOP" in line.upper() or "STORY" in line.upper()]


def test_a_story_is_told_piece_by_piece(ferry, cli):
    assert_sound(ferry._session.store)
    (story,) = ferry.stories().to_dicts()
    assert (story["events"], story["documents"]) == (2, 40)
    assert ferry.events().filter(story_id=story["id"])["id"].sort().to_list() == sorted(story["event_ids"])
    told = ferry.timeline(story["id"])
    order = ["aground", "rescued", "oil", "charged", "bail"]
    assert told.select("first_document", "first_author", "documents", "authors").rows() == [
        (f"{piece}-0", f"by-{piece}-0", 8, 8) for piece in order
    ]
    assert [pieces(ferry)[piece] for piece in order] == [{id} for id in told["id"]]
    texts = dict(affair().select("id", "text").iter_rows())
    assert all(row["headline"] == texts[row["headline_document"]] for row in told.to_dicts())
    assert ferry.timeline(told["id"][0]).equals(told[:3])
    assert ferry.timeline(story["id"], 2)["event_id"].to_list() == story["event_ids"]

    fair = places(ferry, "event_id")["fair-0"]
    assert ferry.timeline(fair).select("id", "first_document").rows() == [(fair, "fair-0")]
    assert [row["id"] for row in cli("timeline", story["id"], "--json").json] == told["id"].to_list()
    assert "first: by-oil-0 in oil-0" in cli("timeline", story["id"]).out
    assert story["id"] in cli("stories").out
    with pytest.raises(NotFoundError, match="no story 's123'"):
        ferry.timeline("s123")

    oil = told.row(2, named=True)
    explained = ferry.explain(oil["id"])
    assert (explained["document"]["id"], explained["compared_with"]) == (oil["headline_document"], 7)
    assert {"word": "diesel", "documents": 7} in explained["fields"][0]["shared"]
    assert "7 other documents of the development" in cli("explain", oil["id"]).out
    assert oil["id"] in cli("explain", "oil-3").out
    assert [ferry.explain(oil["id"], told["id"][n])["together"] for n in (0, 3)] == [True, False]
    assert "marigold" in ferry.explain(story["id"])["shared_keywords"]


def test_ids_outlast_an_earlier_post_and_a_reset_gives_the_same_groups(ferry):
    before = pieces(ferry), pieces(ferry, "story_id")
    ferry.run(news("aground", "bail", each=2, first=-2))
    assert (pieces(ferry), pieces(ferry, "story_id")) == before
    assert ferry.timeline(ferry.stories()["id"][0])["first_document"][0] == "aground--2"
    assert_sound(ferry._session.store)

    ferry.cluster(reset=True)
    assert levels(ferry._session.store) == []
    ferry.merge()
    assert pieces(ferry)["oil"] == before[0]["oil"]
    assert_sound(ferry._session.store)


def test_levels_follow_corrections_and_forget(ferry):
    before, events, story = pieces(ferry), places(ferry, "event_id"), ferry.stories()["id"][0]
    ferry.move("oil-0", "oil-1", to="new")
    assert pieces(ferry)["oil"] == before["oil"] | {None}
    assert_sound(ferry._session.store)
    ferry.undo(1)
    assert pieces(ferry) == before

    quoted = ferry.timeline(story).row(2, named=True)
    ferry.forget(document=[quoted["headline_document"], "bail-0"])
    own_words = set(quoted["headline"].split()) - {
        *["Marigold", "Skerry", "ferry", "storm", "wreck", "diesel", "leaking", "the"]
    }
    assert not [word for word in own_words if word[1:] in "\n".join(graph_lines(ferry._session.store))]
    assert pieces(ferry) == before
    assert_sound(ferry._session.store)

    joined = ferry.join(events["oil-0"], events["bail-1"])
    told = ferry.timeline(story)
    assert (ferry.stories().height, set(told["event_id"]), told["documents"].sum()) == (0, {joined}, 38)
    assert set(told["id"]) <= set().union(*before.values())
    assert_sound(ferry._session.store)


def test_in_a_large_event_only_what_is_near_a_change_is_read(workspace, monkeypatch):
    from graphevent.stages import developments

    for module in ("developments", "levels"):
        monkeypatch.setattr(f"graphevent.stages.{module}.WHOLE_EVENT", 12)
    workspace.run(affair())
    before, read, develop = pieces(workspace), [], developments.develop
    monkeypatch.setattr(developments, "develop", lambda rows: read.extend(rows["id"]) or develop(rows))
    event = places(workspace, "event_id")["oil-0"]
    workspace.rename(event, "The ferry")
    assert read == []
    workspace.move("fair-0", to=event)
    assert "fair-0" in read
    assert not [id for id in read if id.startswith("aground")]
    workspace.forget(document="oil-0")
    assert workspace.timeline(event)["first_document"].to_list() == ["aground-0", "rescued-0", "oil-1"]
    assert pieces(workspace)["aground"] == before["aground"]
    assert_sound(workspace._session.store)


def test_a_kill_while_levels_are_written_changes_nothing(ferry):
    events = places(ferry, "event_id")
    store, expected = ferry._session.store, None
    # Each round joins the two events and takes that back. The first is undisturbed.
    for step in (1_000, 5, 7, 8):
        try:
            with killed_at_write(step):
                ferry.join(events["oil-0"], events["bail-0"])
        except Killed:
            ferry.merge()
        found = [line for line in levels(store) if "GrapheventDevelopment" in line or "IN_DEV" in line]
        assert found == (expected := expected or found), step
        assert_sound(store)
        ferry.undo(ferry.corrections()["number"][-1])


def test_other_peoples_stories_are_left_alone(workspace):
    store = workspace._session.store
    store.run_text(
        "CREATE (:Story {id: 's1', name: 'theirs'})-[:DEVELOPS]->(:Development {id: 1})", write=True
    )
    theirs = levels(store)
    workspace.run(pl.concat([news(), chatter()]))
    assert workspace.stories().height == 1
    assert store.run_text("MATCH (n:Story|Development) RETURN count(n) AS n") == [{"n": 2}]

    (id,) = pieces(workspace)["oil"]
    store.run_text(
        "MATCH (v:GrapheventDevelopment {id: $id}) CREATE (:Note)-[:ABOUT]->(v)", {"id": id}, write=True
    )
    workspace.cluster(reset=True)
    assert levels(store) == sorted([*theirs, f"GrapheventDevelopment [('id', '{id}')]"])
    workspace.merge()
    assert pieces(workspace)["oil"] == {id}


def test_a_migrated_graph_gets_its_levels_when_first_asked(ferry):
    expected = ferry.timeline(ferry.stories()["id"][0])
    ferry._session.store.run_text("MATCH (n:Story|Development) DETACH DELETE n", write=True)
    ferry._session.store.run_text("MATCH (e:Event) REMOVE e.terms, e.story_id", write=True)
    update_state(ferry._session.store, outdated=True)
    assert ferry.timeline(ferry.stories()["id"][0]).equals(expected)


@pytest.mark.parametrize("whole_event", [4_000, 12])
def test_levels_found_in_memory_are_those_found_from_the_graph(workspace, monkeypatch, whole_event):
    monkeypatch.setattr("graphevent.stages.developments.WHOLE_EVENT", whole_event)
    workspace.run(affair())
    store = workspace._session.store
    expected = graph_lines(store)
    store.run_text("MATCH (n:Story|Development) DETACH DELETE n", write=True)
    store.run_text("MATCH (e:Event) REMOVE e.story_id", write=True)

    rows = store.run_text("MATCH (d:Document)-->(:Cluster)-->(e) RETURN elementId(d) AS node, e.id AS event")
    homes = pl.DataFrame(rows)
    documents = read_documents(store, homes["node"].to_list()).join(homes, on="node")
    events = pl.DataFrame([plain(row["e"]) for row in store.run_text("MATCH (e:Event) RETURN e {.*} AS e")])
    write_first_levels(store, first_levels(documents, events.cast({"start": TIME, "end": TIME})), documents)
    assert graph_lines(store) == expected
