import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from graphevent import DatabaseError
from graphevent.graph.server.jars import NEO4J_VERSION, Jar, fetch_jars, pinned_jars
from graphevent.progress import SILENT

CONTENT = b"a jar" * 1000
JAR = Jar("org.example", "part", "1.0", "linux", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The jar's file in a repository that is served on loopback."""
    path = tmp_path / "repository/org/example/part/1.0/part-1.0-linux.jar"
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "repository")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("GRAPHEVENT_MAVEN_REPOSITORY", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GRAPHEVENT_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield path
        server.shutdown()


def test_a_damaged_cache_and_half_a_download_mend_themselves(published, tmp_path):
    (cached,) = fetch_jars([JAR], SILENT)
    cached.write_bytes(CONTENT[:-1] + b"!")
    half = cached.parent / "partial" / published.relative_to(tmp_path / "repository")
    half.parent.mkdir(parents=True)
    half.write_bytes(CONTENT[:100])
    assert fetch_jars([JAR], SILENT)[0].read_bytes() == CONTENT

    published.unlink()
    assert fetch_jars([JAR], SILENT) == [cached]


@pytest.mark.parametrize(("content", "cause"), [(b"another jar", "SHA-256"), (None, "download failed")])
def test_a_wrong_or_missing_jar_is_never_kept(published, tmp_path, content, cause):
    published.write_bytes(content) if content else published.unlink()
    with pytest.raises(DatabaseError, match=cause):
        fetch_jars([JAR], SILENT)
    assert not list((tmp_path / "cache").rglob("*.jar"))


def test_the_pins_and_the_compose_file_name_one_version():
    assert {jar.version for jar in pinned_jars() if jar.artifact == "neo4j"} == {NEO4J_VERSION}
    compose = (Path(__file__).parents[2] / "docker-compose.yml").read_text()
    assert f"image: neo4j:{NEO4J_VERSION}-community" in compose
