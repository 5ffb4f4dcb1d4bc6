"""What `status` reports."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Status:
    """The counts are None while the server is stopped, unless it recorded them after its last write."""

    workspace: str | None
    running: bool
    address: str | None = None
    browser: str | None = None
    username: str | None = None
    password_file: str | None = None
    # After `db start` the server never stops for being idle.
    pinned: bool = False
    documents: int | None = None
    authors: int | None = None
    comments: int | None = None
    clusters: int | None = None
    events: int | None = None
    # Documents in no cluster, and clusters in no event.
    unclustered: int | None = None
    unmerged: int | None = None
    # Comments whose document has not been loaded, and those that came after it was clustered.
    waiting_comments: int | None = None
    late_comments: int | None = None
    # Clusters whose documents have changed since they were summarised.
    stale_clusters: int | None = None
    # Stages that are running, or that were interrupted and not run again.
    unfinished: list[str] = field(default_factory=list)
    writer: str | None = None
    # The inputs of interrupted loads.
    partial_loads: list[str] = field(default_factory=list)
