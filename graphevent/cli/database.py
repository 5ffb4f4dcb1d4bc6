"""The commands `status`, `db start` and `db stop`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphevent.cli.frame import command, subcommands, wants_json, workspace
from graphevent.cli.output import show_fields, show_json, show_result

if TYPE_CHECKING:
    from graphevent.workspace.status import Status


def _server(status: Status) -> str:
    if not status.running:
        return "stopped; the next command starts it"
    if not status.workspace:
        return "named by NEO4J_URI"
    return (
        "running until `graphevent db stop`" if status.pinned else "running; stops after half an hour unused"
    )


def _next_step(status: Status) -> str | None:
    if status.writer:
        return None
    if status.unfinished:
        of_what = {"load": f" of {', '.join(status.partial_loads)}"} if status.partial_loads else {}
        return "; ".join(
            f"`{stage}`{of_what.get(stage, '')} was interrupted: run it again" for stage in status.unfinished
        )
    if status.unclustered or status.stale_clusters:
        return "graphevent cluster, then graphevent merge"
    if status.unmerged or status.late_comments:
        return "graphevent merge"
    return "graphevent run FILE" if status.documents == 0 else None


def _with_pending(number: int | None, pending: dict[str, int | None]) -> str | None:
    parts = ", ".join(f"{count:,} {what}" for what, count in pending.items() if count)
    return None if number is None else f"{number:,}" + (f" ({parts})" if parts else "")


def _show(status: Status) -> None:
    if wants_json():
        show_json(status)
        return
    comments = {
        "waiting for their document": status.waiting_comments,
        "new since merge": status.late_comments,
    }
    clusters = {"not yet merged": status.unmerged, "changed since cluster": status.stale_clusters}
    show_fields(
        {
            "Workspace": status.workspace,
            "Server": _server(status),
            "Address": status.address,
            "Browser": status.browser,
            "Sign in": status.password_file
            and f"{status.username}, with the password in {status.password_file}",
            "Documents": _with_pending(status.documents, {"not yet clustered": status.unclustered}),
            "Authors": status.authors,
            "Comments": _with_pending(status.comments, comments),
            "Clusters": _with_pending(status.clusters, clusters),
            "Events": status.events,
            "Writer": status.writer,
            "Next": _next_step(status),
        }
    )


@command()
def status() -> None:
    """Show the address, counts and work left to do."""
    _show(workspace().status())


db = subcommands("db", "Start or stop the workspace's own Neo4j.")


@command("start", db)
def start() -> None:
    """Start the server, and keep it up until `db stop`."""
    _show(workspace().db_start())


@command("stop", db)
def stop() -> None:
    """Stop the server. The workspace can then be moved or copied."""
    stopped = workspace().db_stop()
    show_result({"stopped": stopped}, "Stopped." if stopped else "The server was not running.")
