import tempfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pytest

from graphevent.readers import ReadOptions, limits, stage
from graphevent.tables import COMMENTS, DOCUMENTS, NOTICES


@dataclass
class Loaded:
    documents: pl.DataFrame
    comments: pl.DataFrame
    reports: list
    rejects: list[dict]
    # (kind, id), sorted.
    notices: list[tuple]

    def column(self, name):
        values = self.documents[name]
        return (values.dt.strftime("%Y-%m-%d %H:%M:%S") if values.dtype == pl.Datetime else values).to_list()

    def count(self, name):
        return sum(getattr(report, name) for report in self.reports)

    @property
    def notes(self):
        return " ".join(note for report in self.reports for note in report.notes)


def _table(paths, schema):
    pieces = [pl.read_parquet(path) for path in paths]
    assert all(piece.schema == schema and piece.height for piece in pieces)
    rows = pl.concat([schema.to_frame(), *pieces]).sort("id")
    assert rows["id"].n_unique() == rows["id"].count() == rows.height
    return rows


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load(write):
    """Stage paths, frames, or text to be saved as a file, and check what must hold for every load."""

    def load(*sources, **options):
        given = [
            write(f"input{number}", source) if isinstance(source, str | bytes) else source
            for number, source in enumerate(sources)
        ]
        with tempfile.TemporaryDirectory() as folder:
            staged = stage(given, Path(folder), ReadOptions(**options))
            rejects = pl.read_csv(staged.rejects, infer_schema=False).to_dicts() if staged.rejects else []
            tables = _table(staged.documents, DOCUMENTS), _table(staged.comments, COMMENTS)
            notices = pl.concat([NOTICES.to_frame(), *map(pl.read_parquet, staged.notices)])
        loaded = Loaded(*tables, staged.reports, rejects, sorted(notices.select("kind", "id").rows()))
        for one in staged.reports:
            assert (
                one.rows
                == one.documents
                + one.comments
                + one.repeated
                + one.not_posts
                + one.rejected
                + one.private
                + one.deleted
            )
        assert loaded.count("documents") == loaded.documents.height
        assert loaded.count("comments") == loaded.comments.height
        assert loaded.count("rejected") == len(rejects)
        assert loaded.documents.select(pl.coalesce("uploaded_at", "taken_at")).null_count().item() == 0
        return loaded

    return load


@pytest.fixture
def use_tiny_pieces(monkeypatch):
    def use():
        monkeypatch.setattr(limits, "PIECE_ROWS", 5)
        monkeypatch.setattr(limits, "CHUNK_BYTES", 97)

    return use
