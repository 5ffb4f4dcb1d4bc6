"""The verbs that write the result for others: `export` and `methods`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphevent.errors import InputError
from graphevent.workspace.exploring import ExploreVerbs

if TYPE_CHECKING:
    from graphevent.explore.export import Exported
    from graphevent.explore.pseudonyms import Pseudonyms


class HandoverVerbs(ExploreVerbs):
    def export(
        self,
        file: str | os.PathLike[str],
        *,
        events: bool = False,
        comments: bool = False,
        only: str | Sequence[str] | None = None,
        kind: str | None = None,
        columns: str | Sequence[str] | None = None,
        pseudonymise: bool = False,
        keep: str | Sequence[str] = (),
        include_private: bool = False,
    ) -> Exported:
        """Write the documents, `events` or `comments` as .csv, .xlsx, .parquet, .geojson, .graphml or .gexf.

        `only` and `kind` say which events to keep. An existing file is replaced only by a whole export.
        With `pseudonymise`, `keep` has public names, such as a company's, that stay as words in text.

        Example:
            workspace.export("shared.csv", kind="event", columns=["event_id", "author"], pseudonymise=True)
        """
        from graphevent.explore.export import Request, export
        from graphevent.explore.targets import output_path

        if events and comments:
            raise InputError("A file holds the --events or the --comments. Export each to its own.")
        table = "events" if events else "comments" if comments else "documents"
        if isinstance(columns, str):
            columns = columns.replace(",", " ").split()
        request = Request(table, kind, columns, include_private, pseudonymise)
        request.check(Path(file))
        path, ids = output_path(self.store, file), self._event_ids(only)
        names = self._pseudonyms(pseudonymise, keep)
        return export(self.reading_levels(), path, request, ids, names, self.progress)

    def methods(self) -> dict[str, Any]:
        """How the events were found: `text`, a paragraph for a paper, and the facts that it states.

        Example:
            print(workspace.methods()["text"])
        """
        from graphevent.explore.methods import methods

        with self.reading() as store:
            return methods(store)

    def _pseudonyms(self, wanted: bool, keep: str | Sequence[str] = ()) -> Pseudonyms | None:
        if not wanted:
            if keep:
                raise InputError("--keep spares a word from --pseudonymise. Add that, or drop --keep.")
            return None
        from graphevent.explore.pseudonyms import make_key, read_key, read_pseudonyms

        with self.reading() as store:
            has_key = read_key(store)
        if not has_key:
            with self.writing("export") as store:
                make_key(store)
        with self.progress.step("Reading names"):
            return read_pseudonyms(self.store, [keep] if isinstance(keep, str) else keep)
