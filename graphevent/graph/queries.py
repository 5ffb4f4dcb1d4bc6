"""The queries under cypher/, by name, and the import of the driver that runs them."""

import sys
from functools import cache
from importlib import import_module, resources


@cache
def query_text(name: str) -> str:
    """The text of `cypher/NAME.cypher`, for a name such as "read/counts"."""
    return resources.files("graphevent.cypher").joinpath(f"{name}.cypher").read_text(encoding="utf-8")


def import_driver_alone() -> None:
    """Import the driver without pandas and pyarrow, which it loads if installed, at half a second's cost.

    It then takes no pandas value as a parameter, so only a process that is wholly ours calls this.
    """
    hidden = [name for name in ("pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("neo4j")
    finally:
        for name in hidden:
            del sys.modules[name]
