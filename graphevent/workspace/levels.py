"""The verbs `stories` and `timeline`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from graphevent.errors import InputError
from graphevent.explore.timeline import MOST_DEVELOPMENTS, list_stories, read_timeline
from graphevent.workspace.handing_over import HandoverVerbs
from graphevent.workspace.reporting import zone_name

if TYPE_CHECKING:
    import polars as pl

_LABELS_ON_A_PAGE = 20


class LevelVerbs(HandoverVerbs):
    def stories(self, limit: int | None = None) -> pl.DataFrame:
        """The stories, best first: each is two or more events of one affair.

        Example:
            workspace.stories(5).select("id", "name", "event_ids")
        """
        import polars as pl

        from graphevent.explore.levels import STORY_ROWS

        with self.reading_levels() as store:
            return pl.DataFrame(list_stories(store, limit), STORY_ROWS)

    def timeline(
        self,
        id: str,
        limit: int | None = None,
        *,
        out: str | os.PathLike[str] | None = None,
        timezone: str = "UTC",
        pseudonymise: bool = False,
        keep: str | Sequence[str] = (),
        include_private: bool = False,
    ) -> pl.DataFrame:
        """The main developments of an event or a story, in order of time: by default 40, or 20 in a figure.

        With `out` they are drawn as an SVG figure, to which the other options apply.

        Example:
            workspace.timeline("e3f9a1c2b4d5e").select("start", "headline", "documents")
            workspace.timeline("e3f9a1c2b4d5e", 12, out="figure.svg", timezone="Europe/Paris")
        """
        import polars as pl

        from graphevent.explore.levels import DEVELOPMENT_ROWS, public_timeline, read_volume
        from graphevent.explore.targets import output_path, writing_to

        if limit is None:
            limit = MOST_DEVELOPMENTS if out is None else _LABELS_ON_A_PAGE
        if out is None:
            if pseudonymise or keep:
                raise InputError("--pseudonymise applies to a figure. Add --out FILE.svg.")
            with self.reading_levels() as store:
                return pl.DataFrame(read_timeline(store, id, limit)[1], DEVELOPMENT_ROWS)
        if Path(out).suffix.lower() != ".svg":
            raise InputError(f"{out} is not the name of an SVG figure. End it in .svg.")
        from graphevent.report.figure import bar_minutes, draw_timeline

        zone, path = ZoneInfo(zone_name(timezone)), output_path(self.store, out)
        names = self._pseudonyms(pseudonymise, keep)
        with self.reading_levels() as store:
            subject, rows = public_timeline(store, id, limit, include_private, self.progress)
            minutes = bar_minutes(subject["start"], subject["end"])
            volume = read_volume(store, subject, minutes, include_private)
        if names:
            subject["name"], rows = names.for_field("name")(subject["name"]), names.table(rows)
        with writing_to(path) as partial:
            partial.write_bytes(draw_timeline(subject, rows.to_dicts(), volume, minutes, zone))
        return rows
