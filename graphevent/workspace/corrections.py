"""The verbs that correct events, and `forget`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from graphevent.errors import InputError, NotFoundError
from graphevent.stages.outcomes import Confirm, Forgotten
from graphevent.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    import polars as pl

    from graphevent.stages.correcting import Corrected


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

    def correct(
        self, file: str | os.PathLike[str], *, encoding: str | None = None, confirm: Confirm | None = None
    ) -> Corrected:
        """Apply the `event_id` and `event_name` cells that were edited in an export, all or none.

        `confirm` is told what will change, and may raise to prevent it.

        Example:
            print(workspace.correct("review.xlsx").moved)
        """
        from graphevent.readers.edits import read_edited
        from graphevent.stages.correcting import correct

        cells = read_edited(file, encoding)
        with self.writing("correct") as store:
            return correct(store, cells, confirm, self.progress)

    def mute(
        self,
        *,
        word: str | Sequence[str] = (),
        author: str | Sequence[str] = (),
        event: str | Sequence[str] = (),
        undo: bool = False,
    ) -> list[str]:
        """Keep events out of the rankings, now and later. Returns those that leave, or with `undo` come back.

        A `word` mutes events with it in their name or keywords, and an `author` those that are mostly theirs.

        Example:
            workspace.mute(word="nowplaying", author=["weatherbot", "jobsbot"])
        """
        from graphevent.graph.corrections import Correction
        from graphevent.stages.muting import mute

        given: dict[Any, str | Sequence[str]] = {
            "mute_word": word,
            "mute_author": author,
            "mute_event": event,
        }
        asked = [
            Correction(kind, name)
            for kind, names in given.items()
            for name in ([names] if isinstance(names, str) else names)
        ]
        if not asked:
            raise InputError("Say what to mute, with --word TEXT, --author ID or --event ID.")
        with self.writing("mute") as store:
            return mute(store, asked, undo=undo)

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
