"""The public API. Each area's verbs are one small class; `Workspace` joins them."""

from graphevent.workspace.corrections import CorrectionVerbs
from graphevent.workspace.database import DatabaseVerbs
from graphevent.workspace.experimenting import ExperimentVerbs
from graphevent.workspace.exploring import ExploreVerbs
from graphevent.workspace.levels import LevelVerbs
from graphevent.workspace.loading import LoadVerbs
from graphevent.workspace.reporting import ReportVerbs
from graphevent.workspace.stages import StageVerbs


class Workspace(
    StageVerbs,
    CorrectionVerbs,
    ReportVerbs,
    LevelVerbs,
    ExploreVerbs,
    ExperimentVerbs,
    LoadVerbs,
    DatabaseVerbs,
):
    """A collection of posts and the events found in it, kept in Neo4j.

    `folder` defaults to GRAPHEVENT_WORKSPACE, then ./graphevent-workspace, and holds a private server
    that starts when first needed. With NEO4J_URI set, or an `address` given, that server is used instead.

    Example:
        with Workspace("my-collection") as workspace:
            workspace.load("photos.csv", comments="comments.csv")
            print(workspace.status().documents)
    """
