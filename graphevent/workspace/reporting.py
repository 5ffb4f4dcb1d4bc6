"""The verb `report`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from graphevent.errors import InputError
from graphevent.report.outcome import DEFAULT_EVENTS, Reported
from graphevent.workspace.handing_over import HandoverVerbs

_MOST_EVENTS = 20_000  # more never fit in the file


class ReportVerbs(HandoverVerbs):
    def report(
        self,
        file: str | os.PathLike[str],
        *,
        title: str | None = None,
        limit: int = DEFAULT_EVENTS,
        timezone: str = "UTC",
        pseudonymise: bool = False,
        keep: str | Sequence[str] = (),
        include_private: bool = False,
    ) -> Reported:
        """Write the best `limit` events as one web page, under 10 MB, that works offline.

        Example:
            written = workspace.report("lyon.html", title="Lyon in photographs", timezone="Europe/Paris")
            print(written.events, written.documents_left_out)
        """
        from graphevent.explore.targets import output_path

        if Path(file).suffix.lower() not in (".html", ".htm"):
            raise InputError(f"{file} is not the name of a web page. End it in .html.")
        if limit < 1:
            raise InputError(f"--limit must be 1 or more, not {limit}.")
        zone, path = zone_name(timezone), output_path(self.store, file)
        with self.reading_levels() as store:
            from graphevent.explore.public import NOTHING, withhold_private
            from graphevent.report.contents import read_contents

            withheld = NOTHING if include_private else withhold_private(store, None, self.progress)
            contents = read_contents(store, min(limit, _MOST_EVENTS), self.progress, withheld)
        if names := self._pseudonyms(pseudonymise, keep):
            from graphevent.report.pseudonyms import pseudonymised

            contents = pseudonymised(contents, names)
        with self.progress.step("Writing the page"):
            from graphevent.report.writing import write_report

            written = write_report(contents, path, title, timezone=zone)
        return replace(written, private_documents=withheld.documents, private_comments=withheld.comments)


def zone_name(given: str) -> str:
    from zoneinfo import available_timezones

    if given == "UTC":
        return given
    # Web browsers know every zone of the database but these two.
    names = {name.lower(): name for name in available_timezones() - {"Factory", "localtime"}}
    if not (name := names.get(given.strip().lower().replace(" ", "_"))):
        raise InputError(
            f"--timezone {given!r} is not the name of a zone. Give one such as Europe/Paris or UTC."
        )
    return name
