"""What a graph tells of the strays that were placed after the rounds."""

import polars as pl

from graphevent.core.comment_links import NO_LINKS
from graphevent.core.merging.evidence import EVIDENCE
from graphevent.core.merging.rounds import Merged
from graphevent.core.merging.settings import MergeSettings
from graphevent.graph.events import read_members
from graphevent.stages.deciding import decide
from graphevent.training.worlds import as_tables, post_world
from tests.stages.scenes import homes


def test_explain_and_methods_say_that_strays_were_placed(workspace, store, cli):
    workspace.run(as_tables(post_world(5, 1500))[0])
    for rounds in (12, 4):
        workspace.merge(rounds=rounds)
        placed = "MATCH (c)-[p:PART_OF]->(e) WHERE p.round > $rounds RETURN c.id AS cluster, e.id AS event"
        strays = store.run_text(placed, {"rounds": rounds})
        event = strays[0]["event"]
        assert {merge["cluster"] for merge in workspace.explain(event)["merges"] if merge["stray"]} == {
            row["cluster"] for row in strays if row["event"] == event
        }
        said = " ".join(cli("explain", strays[0]["cluster"]).out.split())
        assert "when strays were placed" in said
        assert f"round {rounds + 1}" not in said
        assert "Stray clusters" in workspace.methods()["text"]
    workspace.merge(rounds=1)
    assert "Stray" not in workspace.methods()["text"]


def test_a_stray_keeps_no_evidence_of_an_earlier_merge(albums, store):
    members = read_members(store, sorted({cluster for cluster, _ in homes(store).values()}))
    members = members.with_columns(similarity=0.5, comments=pl.lit(3, pl.Int64), corrected=True)
    host, stray = members["id"][:2]

    class Placing:
        def merge(self, *_, oldest, **__):
            oldest[1] = 0
            row = {"cluster": stray, "partner": host, "probability": 0.7, "round": 13}
            return Merged(oldest, pl.DataFrame([row], EVIDENCE))

    after = decide(Placing(), MergeSettings(), members, [stray], NO_LINKS)
    assert after["round", "similarity", "comments", "corrected"][:2].rows() == [
        (None, 0.5, 3, True),
        (13, None, None, None),
    ]
