"""`status` and `db stop`, which must work whatever state the server is in."""

from dataclasses import replace

from graphevent.errors import BusyError, InputError
from graphevent.graph.server.folder import last_counts
from graphevent.workspace.session import Session
from graphevent.workspace.status import Status


def status(session: Session) -> Status:
    server = session.server
    if server and not server.process():
        session.require_workspace()
        status = Status(str(session.folder), running=False, **last_counts(session.folder))
        if owed := session.owed_wipe():
            status = replace(status, unfinished=sorted({*status.unfinished, owed["command"]}))
        return status

    from graphevent.graph.lock import current_writer
    from graphevent.graph.status import graph_counts

    store = session.store
    status = Status(None, True, store.address.uri, username=store.address.username, **graph_counts(store))
    status = replace(status, writer=current_writer(store))
    if server:
        status = replace(status, workspace=str(session.folder), browser=server.browser_url)
        status = replace(status, password_file=str(server.password_file), pinned=server.state.pinned)
    return status


def stop(session: Session) -> bool:
    if not session.server:
        raise InputError("NEO4J_URI is set, and graphevent stops no server but a workspace's own. Unset it.")
    session.require_workspace()
    if session.server.process() and (writer := session.writer()):
        raise BusyError(f"The database is being written by {writer}. Wait for it, or stop it with Ctrl-C.")
    session.disconnect()
    with session.progress.step("Stopping Neo4j"):
        stopped = session.server.stop()
    session.server.unpin()
    return stopped
