"""Where a private Neo4j keeps its data, and removing all of it that is not the live graph."""

import re
import shutil
from pathlib import Path

from graphevent.errors import DatabaseError
from graphevent.files import rename
from graphevent.graph.server import java

# What a crashed Java leaves in its folder, with parts of its memory.
_CRASH_FILES = ("*.hprof", "hs_err_pid*", "replay_pid*", "core", "core.[0-9]*")
# Neo4j's logs. A folder that the user has chosen for them may hold other programs' too.
_LOGS = ("debug", "neo4j", "query", "security", "http", "gc")


class Storage:
    def __init__(self, home: Path) -> None:
        custom = java.custom_settings(home)
        data = home / custom.get("server.directories.data", "data")
        transactions = home / custom.get("server.directories.transaction.logs.root", data / "transactions")
        self._home = home
        self._logs = home / custom.get("server.directories.logs", "logs")
        self._database = data / "databases" / "neo4j"
        self._transaction_log = transactions / "neo4j"
        # Folders are renamed to these before they are emptied, so that Neo4j never meets half of one.
        self._discarded_indexes = data / "discarded-indexes"
        self._discarded_log = transactions / "discarded-log"

    def settings(self) -> dict[str, str]:
        """Neo4j may start without a transaction log only if it was we who discarded it."""
        return {"db.recovery.fail_on_missing_files": "false"} if self._discarded_log.exists() else {}

    def log_is_back(self) -> None:
        """To be called once the database has answered."""
        if self._discarded_log.exists():
            shutil.rmtree(self._discarded_log)

    def remove_traces(self, marks: list[str]) -> bool:
        """Leave only live data in a stopped server's files. False, with nothing done, if it must recover.

        After each step the database starts whole. It builds its indexes and counts again from the graph.
        """
        from graphevent.graph.server.records import FORMATS, zero_dead_bytes

        said = java.run_admin_tool(self._home, ["database", "info", "neo4j"], marks)
        facts = dict(re.findall(r"^(.+?): +(\S+)", said, re.MULTILINE))
        if facts.get("Store needs recovery") != "false":
            return False
        if (store_format := facts.get("Store format version")) not in FORMATS:
            raise DatabaseError(f"The store has the format {store_format}, which graphevent cannot wipe.")
        zero_dead_bytes(self._database, store_format)
        _discard(self._database / "schema", self._discarded_indexes)
        self._discarded_indexes.rmdir()
        # These note the last transaction that they counted, and a new log numbers its own afresh.
        for counts in ("neostore.counts.db", "neostore.relationshipgroupstore.degrees.db"):
            (self._database / counts).unlink(missing_ok=True)
        _discard(self._transaction_log, self._discarded_log)
        for path in self.logs_and_crash_files():
            path.unlink()
        return True

    def logs_and_crash_files(self) -> set[Path]:
        return {
            *(self._home / "logs").glob("*.log*"),
            *(path for name in _LOGS for path in self._logs.glob(f"{name}.log*")),
            *(path for pattern in _CRASH_FILES for path in self._home.glob(pattern)),
        }


def _discard(folder: Path, discarded: Path) -> None:
    """Leave no `folder`, and `discarded` empty."""
    if discarded.exists():
        shutil.rmtree(discarded)
    rename(folder, discarded)
    for path in discarded.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
