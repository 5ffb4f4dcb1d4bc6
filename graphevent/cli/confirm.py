"""Asking before anything is deleted, or changed in bulk."""

import sys
from typing import Annotated

import typer

from graphevent.cli.frame import progress
from graphevent.errors import InputError
from graphevent.stages.outcomes import Confirm

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Go ahead without asking.")]


def asker(yes: bool, done: str = "deleted") -> Confirm:
    def ask(what_goes: str) -> None:
        progress().note(what_goes)
        if yes:
            return
        sys.stderr.write("Go ahead? [y/N] ")
        sys.stderr.flush()
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            if not sys.stdin.isatty():
                sys.stderr.write("\n")
            raise InputError(f"Nothing was {done}. Answer y, or add --yes, to go ahead.")

    return ask
