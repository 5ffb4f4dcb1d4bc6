"""One self-contained HTML page in our style. Its policy forbids every request and foreign script."""

import hashlib
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def asset(name: str) -> str:
    return resources.files("graphevent.report").joinpath("assets", name).read_text(encoding="utf-8")


def render_page(template: str, title: str, scripts: Sequence[str], **values: Any) -> str:
    """Fill a template that extends page.html, named by its path within the package. Only `scripts` may run.

    assets/page.css styles `main`, `header`, headings and tables, and has the classes `card`, `tiles`,
    `notice`, `muted`, `number` and `scroll`. Images must be inline SVG or `data:`.
    """
    digests = [b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
    return _templates().get_template(template).render(title=title, scripts=scripts, digests=digests, **values)


@cache
def _templates() -> Environment:
    return Environment(loader=PackageLoader("graphevent", "."), autoescape=True, undefined=StrictUndefined)
