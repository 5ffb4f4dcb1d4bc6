import json
import subprocess
import sys
from datetime import UTC, datetime

import polars as pl
import pytest
import typer

from graphevent.cli import app, invoke
from graphevent.cli.output import jsonable, show_table
from graphevent.cli.progress import TerminalProgress


def test_help_imports_nothing_heavy():
    script = "import sys; from graphevent.cli import invoke; invoke(['--help']); print(*sys.modules)"
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "Commands:" in said
    assert not {"polars", "numpy", "numba", "neo4j", "sklearn", "rich"} & set(said.splitlines()[-1].split())


def test_every_command_has_help_and_the_shared_options():
    pending = list(typer.main.get_command(app).commands.values())
    for command in pending:
        pending += getattr(command, "commands", {}).values()
        assert command.help
        assert {"--workspace", "--json"} <= {name for parameter in command.params for name in parameter.opts}


def test_shared_options_go_before_or_after_the_command(workspace, cli):
    assert cli("--json", "status").json == cli("status", "--json").json
    assert "Documents  0" in cli("status").out


@pytest.mark.parametrize("line", ["-w X db stop", "db -w X stop", "db stop --workspace X", "status -w X"])
def test_a_mistyped_workspace_is_one_plain_error(line, tmp_path, capsys):
    typo = tmp_path / "typo"
    assert invoke([str(typo) if word == "X" else word for word in line.split()]) == 1
    out, err = capsys.readouterr()
    assert not out
    assert err.startswith(f"Error: There is no workspace at {typo}.")
    assert not typo.exists()


def test_bad_options_are_explained(capsys):
    assert invoke(["load", "a.csv", "--map", "author"]) == 1
    assert "FIELD=COLUMN" in capsys.readouterr().err
    assert invoke(["load", "--no-such-option"]) == 2


def test_text_in_tables_and_notes_stays_text(capsys):
    invoke(["--version"])
    text = "[bold]x[/red] :smile: \x1b]0;title\x07 a\nb \u202e"
    show_table([{"[i]name": text, "n": 1200}])
    TerminalProgress().note(text)
    out, err = capsys.readouterr()
    assert "[bold]x[/red] :smile: \ufffd]0;title\ufffd a b \ufffd" in out
    assert "[i]name" in out
    assert "1,200" in out
    assert err == "[bold]x[/red] :smile: \ufffd]0;title\ufffd a\nb \ufffd\n"


def test_json_is_strict():
    frame = pl.DataFrame({"at": [datetime(2024, 5, 1, tzinfo=UTC)], "x": [float("nan")], "tags": [["é"]]})
    expected = [{"at": "2024-05-01T00:00:00+00:00", "x": None, "tags": ["é"]}]
    assert json.loads(json.dumps(jsonable(frame), allow_nan=False)) == expected


def test_a_long_step_logs_its_rate_and_time_left(capsys, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("graphevent.cli.progress.time", type("Clock", (), {"monotonic": lambda: now[0]}))
    with TerminalProgress().step("Loading", 4000, "rows") as advance:
        now[0] = 20
        advance(1000)
    assert capsys.readouterr().err.splitlines()[0] == "Loading: 25%, 50 rows/s, 0:01:00 left"
