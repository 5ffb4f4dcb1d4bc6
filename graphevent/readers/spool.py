"""Frames that stay in memory while they are small, and go to disk when they are not."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from graphevent.readers import limits


class Spool:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._held: list[pl.DataFrame] = []
        self._files: list[Path] = []
        self.rows = 0
        self._bytes = 0.0

    def add(self, frame: pl.DataFrame) -> None:
        if frame.is_empty():
            return
        self._held.append(frame)
        self.rows += frame.height
        self._bytes += frame.estimated_size()
        if self.pieces_needed > 1:
            self._spill()

    @property
    def pieces_needed(self) -> int:
        return math.ceil(max(self.rows / limits.PIECE_ROWS, self._bytes / limits.PIECE_BYTES))

    def _spill(self) -> None:
        for frame in self._held:
            with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as file:
                frame.write_parquet(file, compression="lz4", statistics=False)
            self._files.append(Path(file.name))
        self._held.clear()

    def __iter__(self) -> Iterator[pl.DataFrame]:
        for path in self._files:
            yield pl.read_parquet(path.read_bytes())
        yield from self._held

    def drain(self) -> Iterator[pl.DataFrame]:
        """Yield each frame for the last time, freeing its space."""
        while self._files:
            path = self._files.pop(0)
            yield pl.read_parquet(path.read_bytes())
            path.unlink()
        while self._held:
            yield self._held.pop(0)

    def by_id(self, count: int) -> Iterator[pl.DataFrame | None]:
        """Drain into `count` frames of one schema, with all the rows of an id in the same-numbered frame."""
        buckets = [self]
        if count > 1:
            buckets = [Spool(self.scratch) for _ in range(count)]
            for frame in self.drain_in_full_pieces():
                parts = frame.with_columns(bucket=pl.col("id").hash() % count).partition_by(
                    "bucket", as_dict=True, include_key=False
                )
                for (number,), part in parts.items():
                    buckets[number].add(part)
                    buckets[number]._spill()
        for bucket in buckets:
            yield pl.concat(bucket.drain()) if bucket.rows else None

    def drain_in_full_pieces(self) -> Iterator[pl.DataFrame]:
        """Drain with small frames joined, for work that has a cost for each frame."""
        gathered: list[pl.DataFrame] = []
        size = 0.0
        for frame in self.drain():
            gathered.append(frame)
            size += max(frame.height / limits.PIECE_ROWS, frame.estimated_size() / limits.PIECE_BYTES)
            if size >= 1:
                yield pl.concat(gathered)
                gathered, size = [], 0.0
        if gathered:
            yield pl.concat(gathered)
