"""Neo4j's jars: fetched once into the user's cache, and checked against pinned SHA-256s.

Neo4j is GPL-3.0, so it is never bundled. docs/development.md says how `jars.tsv` is made.
"""

import csv
import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from filelock import FileLock

from graphevent.disk import is_full
from graphevent.errors import DatabaseError
from graphevent.files import cache_folder, rename, writing_cache
from graphevent.graph.certificates import untrusted_certificate
from graphevent.progress import Progress

NEO4J_VERSION = "5.26.30"
_ATTEMPTS = 3


@dataclass(frozen=True)
class Jar:
    group: str
    artifact: str
    version: str
    classifier: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return "-".join(filter(None, (self.group, self.artifact, self.version, self.classifier))) + ".jar"

    def is_at(self, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256


def jar_folder() -> Path:
    return cache_folder() / f"neo4j-{NEO4J_VERSION}"


def pinned_jars() -> list[Jar]:
    with Path(__file__).with_name("jars.tsv").open(encoding="utf-8") as file:
        _header, *rows = csv.reader(file, delimiter="\t")
    return [Jar(row[0], row[1], row[2], row[3], int(row[4]), row[5]) for row in rows]


def fetch_jars(jars: list[Jar], progress: Progress, repository: str | None = None) -> list[Path]:
    """Return the jars' paths, after fetching any that is missing or damaged."""
    folder = jar_folder()
    if missing := [jar for jar in jars if not jar.is_at(folder / jar.name)]:
        with writing_cache():
            folder.mkdir(parents=True, exist_ok=True)
            # A lock that someone else made may be open to us where the folder is not.
            TemporaryFile(dir=folder).close()
        size = sum(jar.size for jar in missing)
        with (
            progress.step(f"Fetching Neo4j {NEO4J_VERSION} (first use)", size, "bytes") as advance,
            writing_cache(),
            FileLock(folder / "fetch.lock"),
        ):
            for jar in missing:
                # Another process may have fetched it while we waited for the lock.
                if not jar.is_at(folder / jar.name):
                    _fetch(jar, folder, repository or os.environ.get("GRAPHEVENT_MAVEN_REPOSITORY"))
                advance(jar.size)
    return [folder / jar.name for jar in jars]


def _fetch(jar: Jar, folder: Path, repository: str | None) -> None:
    from jgo.maven import MavenContext

    # jgo writes in place and only warns of a wrong checksum, so it gets a folder of its own.
    partial = folder / "partial"
    remotes = {"mirror": repository.rstrip("/")} if repository else None
    maven = MavenContext(repo_cache=partial, local_repos=[], remote_repos=remotes, timeout=30)
    release = maven.project(jar.group, jar.artifact).at_version(jar.version)
    for _ in range(_ATTEMPTS):
        shutil.rmtree(partial, ignore_errors=True)
        try:
            fetched = release.artifact(classifier=jar.classifier).resolve()
        except (OSError, RuntimeError) as error:
            if is_full(error):
                shutil.rmtree(partial, ignore_errors=True)
                raise
            if reason := untrusted_certificate(error):
                raise DatabaseError(
                    f"Could not fetch Neo4j: this machine does not trust the site's certificate ({reason}). "
                    "If your network inspects traffic, set REQUESTS_CA_BUNDLE to a file with its certificate."
                ) from None
            cause = getattr(error, "strerror", None) or f"the download failed ({type(error).__name__})"
            continue
        if jar.is_at(fetched):
            rename(fetched, folder / jar.name)
            shutil.rmtree(partial)
            return
        cause = "its SHA-256 is not the pinned one, so it was discarded"
    shutil.rmtree(partial, ignore_errors=True)
    raise DatabaseError(
        f"Could not fetch {jar.name}, a part of Neo4j: {cause}. Check the network and the space in {folder}, "
        "and run the command again; it resumes. To use a server of your own instead, set NEO4J_URI."
    )
