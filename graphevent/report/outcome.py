"""The report's limits, and what writing one tells the caller. Light to import."""

from dataclasses import dataclass

DEFAULT_EVENTS = 5_000
MAX_BYTES = 9_500_000


@dataclass(frozen=True)
class Reported:
    file: str
    bytes: int
    events: int
    documents: int
    events_left_out: int
    documents_left_out: int
    replies: int
    # Left out for being private, and counted in nothing above. The comments include those on private posts.
    private_documents: int = 0
    private_comments: int = 0
