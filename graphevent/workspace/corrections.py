"""The verbs that correct events, and `forget`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from graphevent.errors import InputError, NotFoundError
from graphevent.stages.outcomes import Confirm, Forgotten
from graphevent.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    import polars as pl


class CorrectionVerbs(WorkspaceBase):
    def join(self, one: str, other: str, *more: str) -> str:
        """Make events one, whatever later merges predict. Returns the id that stays, which is the oldest.

        Example:
            workspace.join("e3f9a1c2b4d5e", "e77b0c9d1e2f3")
        """
        from graphevent.stages.corrections import join

        with self.writing("join") as store:
            return join(store, [one, other, *more])

    def detach(self, cluster: str) -> str:
        """Make a cluster an event of its own, which only `join` changes. Returns that event's id.

        Example:
            workspace.detach("c77b0c9d1e2f3")
        """
        from graphevent.stages.corrections import detach

        with self.writing("detach") as store:
            return detach(store, cluster)

    def rename(self, event: str, name: str) -> str:
        """Give an event a name that later merges keep; an empty one undoes this. Returns the event's id.

        Example:
            workspace.rename("e3f9a1c2b4d5e", "Harbour festival")
        """
        from graphevent.stages.corrections import rename

        with self.writing("rename") as store:
            return rename(store, event, name)

    def move(self, *documents: str | Sequence[str], to: str) -> str:
        """Move documents to the event `to`, or to one of their own if that is "new". Returns the event's id.

        Example:
            workspace.move("photo-17", "photo-18", to="new")
        """
        from graphevent.stages.moving import NewEvent, move

        target = NewEvent() if to == "new" else to
        ids = [id for given in documents for id in ([given] if isinstance(given, str) else given)]
        if not ids:
            raise InputError("Name at least one document to move.")
        with self.writing("move") as store:
            return move(store, "move", dict.fromkeys(map(str, ids), target), {}, self.progress)[target]

    def corrections(self) -> pl.DataFrame:
        """The corrections, oldest first: number, kind, name, documents, events and in_force.

        Example:
            print(workspace.corrections())
        """
        from graphevent.stages.undoing import list_corrections

        return list_corrections(self.store)

    def undo(self, number: int) -> list[str]:
        """Take back one correction, by its number in `corrections`. Returns the events that this leaves.

        Example:
            workspace.undo(3)
        """
        from graphevent.stages.undoing import undo

        with self.writing("undo") as store:
            return undo(store, number, self.progress)

    def forget(
        self,
        *,
        author: str | Sequence[str] = (),
        document: str | Sequence[str] = (),
        comment: str | Sequence[str] = (),
        private: bool = False,
        confirm: Confirm | None = None,
    ) -> Forgotten:
        """Delete authors or posts, the comments on them, and all that clusters and events took from them.

        `private` stands for all posts that are marked so. `confirm` is told how much will go,
        and may raise to keep it. The workspace's files are then wiped, which restarts its server; the files
        of a server named by NEO4J_URI or `address` are not.

        Example:
            workspace.forget(author="ana")
        """
        from graphevent.graph.rejects import is_in_rejects
        from graphevent.stages.forget import forget

        given = {"authors": author, "documents": document, "comments": comment}
        asked = {kind: [names] if isinstance(names, str) else list(names) for kind, names in given.items()}
        request = asked | {"private": private}
        with self.writing("forget") as store:
            owed = self._owed_wipe()
            owe = partial(self._owe_wipe, request=request)
            rejected = partial(is_in_rejects, self.folder)
            try:
                return forget(store, asked, confirm, self.progress, owe, private=private, rejected=rejected)
            except NotFoundError:
                if not (owed and owed["request"] == request):
                    raise
            except InputError:
                if not owed or any(request.values()):
                    raise
        # The last `forget` was killed after its deletions, and only its wipe was left to do.
        return Forgotten(0, 0, 0)
