"""Writes workspace.tar.xz. Run it with the release that had format 1: python write.py FOLDER

The workspace is left in the middle of a `join`, so that it has every kind of thing that format 1 could hold.
"""

import json
import sys
import tarfile
from contextlib import suppress
from pathlib import Path

import polars as pl
from tests.pipeline.scenes import album, comment_model, comments, events_by_author, four_albums, homes

from graphevent import Workspace
from tests.graphs import Killed, killed_at_write

folder = Path(sys.argv[1])
folder.mkdir()
ids = {}
with Workspace(folder / "workspace") as workspace:
    workspace.db_start()
    store = workspace.store
    later = [album("kite", "eve", 60), album("jazz", "flo", 120), album("race", "gus", 180)]
    workspace.run(pl.concat([four_albums(), *later]), model=comment_model(folder / "model.json"))
    ids["first"], home = events_by_author(store), homes(store)
    workspace.run(comments=comments(("cy", "di-snow-1")))
    workspace.rename(ids["first"]["cy"], "Race and snow")
    workspace.join(workspace.join(ids["first"]["ana"], ids["first"]["bo"]), ids["first"]["eve"])
    ids["detached"] = workspace.detach(home["ana-kite-0"][0])
    workspace.forget(author="bo")
    store.run_text("MATCH (a:Author {id: 'ana'}) CREATE (:Note {id: 'mine'})-[:ABOUT]->(a)", write=True)
    # Two people called alex.
    workspace.load(pl.concat([album("snow", "alex", 300, size=1), album("kite", "alex", 400, size=1)]))
    for id, platform in (("alex-snow-0", "twitter"), ("alex-kite-0", "reddit")):
        store.run_text(
            "MATCH (d:Document {id: $id}) SET d.platform = $platform",
            {"id": id, "platform": platform},
            write=True,
        )
    workspace.cluster()
    workspace.merge()
    with suppress(Killed), killed_at_write(2):
        workspace.join(ids["first"]["flo"], ids["first"]["gus"])
    assert workspace.status().unfinished == ["join"]
    workspace.db_stop()
(folder / "workspace" / "ids.json").write_text(json.dumps(ids))


def anonymous(member):
    member.uname = member.gname = ""
    return None if member.name.endswith((".lock", "server.json")) else member


with tarfile.open(folder / "workspace.tar.xz", "w:xz") as archive:
    for name in ("graphevent.json", "ids.json", "neo4j/data", "neo4j/password"):
        archive.add(folder / "workspace" / name, name, filter=anonymous)
