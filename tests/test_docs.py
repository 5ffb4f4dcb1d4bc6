"""The manual names only commands, options and pages that exist, and its Python examples run."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from graphevent.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(link, page)] == []


@each_page
def test_commands_and_their_options_exist(page):
    main = get_command(app)
    for line in re.findall(
        r"(?:^ {4}|^\$ |`)graphevent ([a-z][^`\n#\"']*)", page.read_text(encoding="utf-8"), re.M
    ):
        name, *words = shlex.split(line.rstrip("\\"))
        assert name in main.commands, line
        known = {option for parameter in main.commands[name].params for option in parameter.opts} | {"--help"}
        assert {word for word in words if word.startswith("--")} <= known, line


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_python_examples_run(workspace, cli, database, monkeypatch, capsys):
    assert cli("demo").status == 0
    for name, value in database.environment.items():
        monkeypatch.setenv(name, value)
    for name in ("explore.md", "python.md"):
        (example,) = re.findall(
            r"```python\n(.*?)```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.S
        )
        exec(example, {})
    assert "3 documents, 1 new events" in capsys.readouterr().out


def test_help_begins_with_run_and_cuts_nothing_short(cli):
    listed = cli("--help").out.partition("Commands:")[2]
    assert (listed.split()[0], "..." in listed) == ("run", False)
    assert (
        "  Example: graphevent experiment photos.csv --comments comments.csv\n" in cli("experiment", "-h").out
    )
