"""What all commands share: --workspace and --json, the open workspace, errors and Ctrl-C.

Example:
    @command()
    def events(limit: int = 20) -> None:
        '''List the events, best first.'''
        show_table(workspace().events(limit=limit))
"""

from __future__ import annotations

import functools
import gc
import glob
import inspect
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphevent.cli.text import printable
from graphevent.disk import is_full
from graphevent.errors import GrapheventError
from graphevent.progress import Progress
from graphevent.scratch import remove_held, removing_on_signals, sweep

if TYPE_CHECKING:
    from graphevent.workspace import Workspace
    from graphevent.workspace.session import Session

Command = Callable[..., None]

INTERRUPTED = 130
_WINDOWS = os.name == "nt"
_SECONDS_TO_STOP = 1.2
_INTERRUPTED_MESSAGE = "Interrupted. Run the command again to finish it."


def group(help: str) -> typer.Typer:
    # Plain help: rich's takes longer to import than all the rest of --help.
    return typer.Typer(
        help=help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )


app = group("Find the real-world events in a pile of social media.\n\nStart with: graphevent run FILE")


@dataclass
class _Invocation:
    folder: Path | None = None
    json: bool = False
    workspace: Workspace | None = None
    progress: Progress | None = None
    opened: ExitStack = field(default_factory=ExitStack)
    # True for the program itself, False inside a caller's process.
    whole_process: bool = False


_current = _Invocation()


def wants_json() -> bool:
    return _current.json


def progress() -> Progress:
    """Draws steps and notes on standard error."""
    from graphevent.cli.progress import TerminalProgress

    _current.progress = _current.progress or TerminalProgress()
    return _current.progress


def workspace() -> Workspace:
    """The workspace that the user named. It is closed when the command ends."""
    from graphevent.graph.queries import import_driver_alone
    from graphevent.workspace import Workspace

    if not _current.workspace:
        if _current.whole_process:
            import_driver_alone()
        _current.workspace = _current.opened.enter_context(Workspace(_current.folder, progress=progress()))
    return _current.workspace


def session(place: Workspace | None = None) -> Session:
    """For commands that read plain rows, which spares them importing polars."""
    return (place or workspace())._session


def _with_wildcards_expanded(value: Any) -> Any:
    """Windows' shells leave `*.json` to the program. Only lists of files are expanded, never a search."""
    if not (_WINDOWS and isinstance(value, list) and all(isinstance(item, Path) for item in value)):
        return value
    # Brackets are part of a name there. A pattern that matches nothing is reported as a missing file.
    matches = (sorted(glob.glob(str(path.expanduser()).replace("[", "[[]"))) or [path] for path in value)  # noqa: PTH207
    return [Path(match) for found in matches for match in found]


def with_options(template: Callable[..., Any], into: str | None = None) -> Callable[[Command], Command]:
    """Give a command the template's parameters too. What the template returns is passed as `into`."""
    shared = inspect.signature(template, eval_str=True).parameters

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def extended(**arguments: Any) -> None:
            arguments = {name: _with_wildcards_expanded(given) for name, given in arguments.items()}
            value = template(**{name: arguments.pop(name) for name in shared})
            function(**arguments, **({into: value} if into else {}))

        own = inspect.signature(function, eval_str=True).parameters.values()
        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values()) if p.name != into]
        extended.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        extended.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return extended

    return decorate


def _shared_options(
    workspace_folder: Annotated[
        Path | None,
        typer.Option(
            "--workspace",
            "-w",
            metavar="FOLDER",
            help="Where the database is kept. [default: $GRAPHEVENT_WORKSPACE, or ./graphevent-workspace]",
        ),
    ] = None,
    json_output: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    _current.folder = workspace_folder or _current.folder
    _current.json = json_output or _current.json


def command(name: str | None = None, parent: typer.Typer = app) -> Callable[[Command], Command]:
    """Register a command, with --workspace and --json added. Its docstring is its help."""

    def register(function: Command) -> Command:
        help, label, example = inspect.cleandoc(function.__doc__ or "").partition("Example: ")
        # After \b a paragraph is not rewrapped, so the example can be copied.
        epilog = f"\b\n{label}{example}" if example else None
        return parent.command(name, help=help, epilog=epilog)(with_options(_shared_options)(function))

    return register


def subcommands(name: str, help: str) -> typer.Typer:
    """A group such as `db`, to be given to `command` as the parent."""
    commands = group(help)
    commands.callback(help=help)(with_options(_shared_options)(lambda: None))
    app.add_typer(commands, name=name)
    return commands


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"graphevent {version('graphevent')}")
        raise typer.Exit


@app.callback()
@with_options(_shared_options)
def _before_any_command(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def invoke(arguments: Sequence[str], *, whole_process: bool = False) -> int:
    """Run one command line, and return its exit status."""
    global _current
    _current = _Invocation(whole_process=whole_process)
    try:
        sweep()
        with removing_on_signals(), _current.opened:
            app(list(arguments), prog_name="graphevent")
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            return _fail(_INTERRUPTED_MESSAGE, INTERRUPTED)
        return int(stop.code or 0)
    except KeyboardInterrupt:
        return _fail(_INTERRUPTED_MESSAGE, INTERRUPTED)
    except GrapheventError as error:
        return _fail(f"Error: {error}")
    except OSError as error:
        fix = " Free some space, and run the command again." if is_full(error) else ""
        return _fail(
            f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.{fix}"
        )
    return 0


def _fail(message: str, status: int = 1) -> int:
    typer.echo(printable(message, keep_lines=True), err=True)
    return status


def _leave_now() -> None:
    """Whatever was not committed is rolled back by the server, so there is nothing to wait for."""
    if sys.stderr.isatty():
        os.write(2, b"\x1b[?25h")  # A progress bar hides the cursor.
    remove_held()
    os._exit(INTERRUPTED)


def _give_up_waiting() -> None:
    _fail(_INTERRUPTED_MESSAGE)
    _leave_now()


def _on_interrupt(*_: object) -> None:
    # Threads inside a kernel or a query cannot be interrupted, so unwinding has a deadline.
    deadline = threading.Timer(_SECONDS_TO_STOP, _give_up_waiting)
    deadline.daemon = True
    deadline.start()
    # Raised inside a finaliser, the interrupt is lost, and only the deadline ends the command.
    sys.unraisablehook = lambda _: None
    raise KeyboardInterrupt


def _set_up_output() -> None:
    # Windows would write redirected output in the system's code page, which lacks most letters.
    encoding = "utf-8" if _WINDOWS and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def main() -> None:
    signal.signal(signal.SIGINT, _on_interrupt)
    # Imports and query results make many objects and few cycles, so frequent collections only cost time.
    gc.set_threshold(200_000)
    # A thread that has its answer from the server should not wait 5 ms for one that computes.
    sys.setswitchinterval(0.0005)
    # Our tasks have threads of their own, which these would only spin beside.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _set_up_output()
    status = invoke(sys.argv[1:], whole_process=True)
    if status == INTERRUPTED:
        _leave_now()
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:
        # Python would try again as it ends, and print the failure in its own way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = status or _fail(f"Error: Cannot write the output: {error.strerror}.")
    gc.freeze()
    sys.exit(status)
