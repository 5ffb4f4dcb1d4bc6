"""The public API."""

from graphevent.workspace.verbs import Workspace

__all__ = ["Workspace"]
