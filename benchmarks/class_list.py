"""Record the classes that Neo4j loads for our work, from which each machine builds its class archive."""

import lzma
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from graphevent import Workspace
from graphevent.graph.server import java
from graphevent.graph.server.classes import CLASS_LIST

_LONGEST_LINE = 4_000  # that Java reads in such a list

if __name__ == "__main__":
    with TemporaryDirectory() as scratch, Workspace(Path(scratch) / "workspace") as workspace:
        recorded = Path(scratch) / "list"
        java.JAVA_OPTIONS.append(f"-XX:DumpLoadedClassList={recorded}")
        with workspace.demo():
            best = workspace.events(limit=1)["id"][0]
            workspace.search(workspace.event(best)["name"])
            workspace.report(Path(scratch) / "report.html")
        workspace.db_stop()
        lines = (re.sub(r" id: \d+$", "", line) for line in recorded.read_text(encoding="utf-8").splitlines())
        kept = "".join(f"{line}\n" for line in lines if len(line) < _LONGEST_LINE and " source: " not in line)
    CLASS_LIST.write_bytes(lzma.compress(kept.encode()))
