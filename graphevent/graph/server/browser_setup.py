"""Our style sheet and saved queries, for Neo4j Browser.

Browser keeps both in the web browser's storage, which only a page from its own address can write, and a
Community server has no setting for them. So the private server runs a copy of Browser's jar, plus one page.
"""

import hashlib
import json
import shutil
from importlib import resources
from pathlib import Path
from zipfile import ZipFile

from graphevent.files import replacing, writing_cache

SETUP_PAGE = "graphevent.html"
_MARK = "-with-setup-"
_CYPHER = resources.files("graphevent.cypher")


def style_sheet() -> str:
    return _text("graphevent.grass")


def saved_queries() -> dict[str, str]:
    files = (file for folder in ("browser", "explore") for file in _CYPHER.joinpath(folder).iterdir())
    texts = {
        Path(file.name).stem: file.read_text(encoding="utf-8")
        for file in files
        if file.name.endswith(".cypher")
    }
    # Browser names a favourite after its first comment.
    return {name: f"// {name}\n{text}" for name, text in sorted(texts.items())}


def with_setup_page(jars: list[Path]) -> list[Path]:
    """The class path, with the copy in place of Browser's own jar."""
    return [_extended(jar) if "neo4j-browser" in jar.name else jar for jar in jars]


def has_setup_page(home: Path) -> bool:
    """Whether the server in this folder was started with the copy."""
    return _MARK.encode() in (home / "conf" / "classpath").read_bytes()


def _text(name: str) -> str:
    return _CYPHER.joinpath("browser").joinpath(name).read_text(encoding="utf-8")


def _extended(jar: Path) -> Path:
    added = {
        SETUP_PAGE: _text(SETUP_PAGE),
        "graphevent.js": _text("graphevent.js"),
        "graphevent.json": json.dumps({"style": style_sheet(), "queries": saved_queries()}),
    }
    digest = hashlib.sha256(json.dumps(added).encode()).hexdigest()[:12]
    copy = jar.parent.parent / "browser" / f"{jar.stem}{_MARK}{digest}.jar"
    if not copy.exists():
        with writing_cache():
            copy.parent.mkdir(exist_ok=True)
            with replacing(copy) as partial, ZipFile(shutil.copyfile(jar, partial), "a") as archive:
                for name, text in added.items():
                    archive.writestr(f"browser/{name}", text)
    return copy
