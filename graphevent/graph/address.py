"""Where a database is. Picklable, so that a worker can open its own connection."""

import os
from dataclasses import dataclass, field

from graphevent.errors import InputError


@dataclass(frozen=True)
class Address:
    uri: str
    username: str = "neo4j"
    # None for a server that asks for none.
    password: str | None = field(default=None, repr=False)
    # None for the user's home database.
    database: str | None = None
    # A workspace's own server, as opposed to one that may hold other people's nodes.
    private: bool = False

    def __post_init__(self) -> None:
        # The URI appears in messages, so it must hold no secret.
        if "@" in self.uri:
            raise InputError(
                "NEO4J_URI holds a user or password. Set NEO4J_USERNAME and NEO4J_PASSWORD instead."
            )

    @classmethod
    def from_environment(cls) -> "Address | None":
        if not (uri := os.environ.get("NEO4J_URI")):
            return None
        return cls(
            uri,
            os.environ.get("NEO4J_USERNAME") or "neo4j",
            os.environ.get("NEO4J_PASSWORD") or None,
            os.environ.get("NEO4J_DATABASE") or None,
        )
