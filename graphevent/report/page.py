"""One self-contained HTML page in our style. Its policy forbids every request and foreign script."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from importlib import resources
from pathlib import Path

from graphevent.errors import InputError
from graphevent.files import replacing


def asset(name: str) -> str:
    return resources.files("graphevent.report").joinpath("assets", name).read_text(encoding="utf-8")


def render_page(title: str, body: str, *, style: str = "", scripts: Sequence[str] = ()) -> str:
    """`title` is plain text. `body` is HTML, in which the caller has escaped all users' text.

    assets/page.css styles `main`, `header`, headings and tables, and has the classes `card`, `tiles`,
    `notice`, `muted`, `number` and `scroll`. Only `scripts` may run; images are inline SVG or `data:`.
    """
    digests = (b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests) or "'none'"
    policy = (
        f"default-src 'none'; base-uri 'none'; img-src data:; style-src 'unsafe-inline'; script-src {allowed}"
    )
    return "\n".join(
        (
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
            '<meta http-equiv="x-dns-prefetch-control" content="off">',
            '<meta name="referrer" content="no-referrer">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            '<link rel="icon" href="data:,">',
            f"<title>{escape(title)}</title>",
            f"<style>\n{asset('page.css')}{style}</style>\n</head>\n<body>",
            body,
            *(f"<script>{script}</script>" for script in scripts),
            "</body>\n</html>\n",
        )
    )


def check_page_path(path: Path) -> None:
    """Refuse a name that would replace something other than a page, before any work is done."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} is not the name of a web page. End it in .html.")
    if path.is_dir() or not path.resolve().parent.is_dir():
        raise InputError(f"{path} is a folder, or lies in one that does not exist. Choose another name.")


def write_page(path: Path, page: str) -> None:
    """An earlier file is replaced only by a whole page, which keeps that file's permissions."""
    try:
        with replacing(path) as partial:
            partial.write_bytes(page.encode(errors="replace"))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from None
