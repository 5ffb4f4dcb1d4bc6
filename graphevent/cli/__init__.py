"""The command line: it only parses and prints."""

from importlib import import_module

from graphevent.cli.frame import app, invoke, main

# Each module adds its commands when imported, and --help lists them in this order.
_MODULES = (
    "run",
    "load",
    "stages",
    "explore",
    "digest",
    "watch",
    "timeline",
    "explain",
    "query",
    "report",
    "handing_over",
    "corrections",
    "experiment",
    "database",
)
for _module in _MODULES:
    import_module(f"graphevent.cli.{_module}")
app.registered_commands.sort(key=lambda entry: _MODULES.index(entry.callback.__module__.rpartition(".")[2]))

__all__ = ["app", "invoke", "main"]
