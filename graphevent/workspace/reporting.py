"""The verb `report`."""

import os
from pathlib import Path

from graphevent.errors import InputError
from graphevent.report.outcome import DEFAULT_EVENTS, Reported
from graphevent.workspace.base import WorkspaceBase

_MOST_EVENTS = 20_000  # more never fit in the file


class ReportVerbs(WorkspaceBase):
    def report(
        self, file: str | os.PathLike[str], *, title: str | None = None, limit: int = DEFAULT_EVENTS
    ) -> Reported:
        """Write the best `limit` events as one web page, under 10 MB, that works offline.

        Example:
            written = workspace.report("lyon.html", title="Lyon in photographs")
            print(written.events, written.documents_left_out)
        """
        from graphevent.graph.readiness import whole_events
        from graphevent.report.page import check_page_path

        path = Path(file).expanduser()
        check_page_path(path)
        if limit < 1:
            raise InputError(f"--limit must be 1 or more, not {limit}.")
        with whole_events(store := self.store):
            from graphevent.report.contents import read_contents

            contents = read_contents(store, min(limit, _MOST_EVENTS), self.progress)
        with self.progress.step("Writing the page"):
            from graphevent.report.writing import write_report

            return write_report(contents, path, title)
