"""The verbs `join`, `detach`, `rename` and `forget`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from graphevent.errors import InputError, NotFoundError
from graphevent.stages.outcomes import Confirm, Forgotten
from graphevent.workspace.base import WorkspaceBase


class CorrectionVerbs(WorkspaceBase):
    def join(self, one: str, other: str) -> str:
        """Make two events one, whatever later merges predict. Returns the id that stays, which is the older.

        Example:
            workspace.join("e3f9a1c2b4d5e", "e77b0c9d1e2f3")
        """
        from graphevent.stages.corrections import join

        with self.writing("join") as store:
            return join(store, one, other)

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
        from graphevent.stages.forget import forget

        given = {"authors": author, "documents": document, "comments": comment}
        asked = {kind: [names] if isinstance(names, str) else list(names) for kind, names in given.items()}
        request = asked | {"private": private}
        with self.writing("forget") as store:
            owed = self._owed_wipe()
            owe = partial(self._owe_wipe, request=request)
            try:
                return forget(store, asked, confirm, self.progress, owe, private=private)
            except NotFoundError:
                if not (owed and owed["request"] == request):
                    raise
            except InputError:
                if not owed or any(request.values()):
                    raise
        # The last `forget` was killed after its deletions, and only its wipe was left to do.
        return Forgotten(0, 0, 0)
