"""The verbs `stories` and `timeline`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphevent.explore.timeline import MOST_DEVELOPMENTS, list_stories, read_timeline
from graphevent.workspace.exploring import ExploreVerbs

if TYPE_CHECKING:
    import polars as pl


class LevelVerbs(ExploreVerbs):
    def stories(self, limit: int | None = None) -> pl.DataFrame:
        """The stories, best first: each is two or more events of one affair.

        Example:
            workspace.stories(5).select("id", "name", "event_ids")
        """
        import polars as pl

        from graphevent.explore.levels import STORY_ROWS

        with self.reading_levels() as store:
            return pl.DataFrame(list_stories(store, limit), STORY_ROWS)

    def timeline(self, id: str, limit: int | None = MOST_DEVELOPMENTS) -> pl.DataFrame:
        """The main developments of an event or a story, in order of time.

        Example:
            workspace.timeline("e3f9a1c2b4d5e").select("start", "headline", "documents")
        """
        import polars as pl

        from graphevent.explore.levels import DEVELOPMENT_ROWS

        with self.reading_levels() as store:
            return pl.DataFrame(read_timeline(store, id, limit)[1], DEVELOPMENT_ROWS)
