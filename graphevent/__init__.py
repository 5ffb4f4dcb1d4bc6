"""Find the real-world events in a pile of social media.

Example:
    from graphevent import Workspace

    with Workspace("my-collection") as workspace:
        workspace.run("photos.csv")
        print(workspace.events(limit=10))
"""

from typing import TYPE_CHECKING, Any

from graphevent.errors import (
    BusyError,
    DatabaseError,
    GrapheventError,
    InputError,
    ModelError,
    NotFoundError,
    NotReadyError,
)

if TYPE_CHECKING:
    from graphevent.finder import EventFinder
    from graphevent.workspace import Workspace

__all__ = [
    "BusyError",
    "DatabaseError",
    "EventFinder",
    "GrapheventError",
    "InputError",
    "ModelError",
    "NotFoundError",
    "NotReadyError",
    "Workspace",
]


def __getattr__(name: str) -> Any:
    # Lazy, so that importing one module of the package does not import them all.
    if name == "Workspace":
        from graphevent.workspace import Workspace

        return Workspace
    if name == "EventFinder":
        from graphevent.finder import EventFinder

        return EventFinder
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
