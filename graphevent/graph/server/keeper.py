"""A small process beside each private server, which stops it once it has gone unused."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from graphevent.errors import DatabaseError
from graphevent.graph.queries import import_driver_alone
from graphevent.graph.server import processes
from graphevent.graph.server.local import LocalServer
from graphevent.scratch import is_scratch, sweep

IDLE_SECONDS = 1800
_LOOKS_PER_IDLE_PERIOD = 10
_LOOKS_TO_BE_SURE = 2


class Traffic:
    """Sees every client, Browser included, through the serial numbers of the server's transactions."""

    def __init__(self, server: LocalServer) -> None:
        self._server = server
        self._expected: int | None = None

    def seen(self) -> bool:
        """Whether anyone else has a transaction open, or has begun one since the last look."""
        import_driver_alone()
        from graphevent.graph.connection import Store

        try:
            with Store(self._server.address) as store:
                running = store.read("read/transactions")
        except (DatabaseError, OSError):
            return False
        serial = max(int(row["id"].rpartition("-")[2]) for row in running)
        expected, self._expected = self._expected, serial + 1
        return len(running) > 1 or serial != expected


def keep(server: LocalServer, token: str, idle_seconds: float) -> None:
    process = server.process()
    traffic = Traffic(server)
    interval = idle_seconds / _LOOKS_PER_IDLE_PERIOD
    next_look = time.monotonic() + interval
    looks_lost = 0
    while process and processes.is_alive(process):
        time.sleep(min(interval, 2))
        if is_scratch(server.workspace):
            sweep()  # A killed command's server need not wait for the next command.
        state = server.state
        # With its folder deleted, moved or replaced, nothing else can find this server any more.
        looks_lost = looks_lost + 1 if server.is_gone() or state.token not in ("", token) else 0
        if looks_lost >= _LOOKS_TO_BE_SURE:
            processes.end(process, 0)
        elif state.token == token and not state.pinned and time.monotonic() >= next_look:
            next_look = time.monotonic() + interval
            if traffic.seen():
                server.mark_used()
            with suppress(OSError), server.lock:
                state = server.state
                if state.token == token and not state.pinned and server.idle_seconds() >= idle_seconds:
                    server.stop()


if __name__ == "__main__":
    idle = float(os.environ.get("GRAPHEVENT_IDLE_SECONDS") or IDLE_SECONDS)
    keep(LocalServer(Path(sys.argv[1])), sys.argv[2], idle)
