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
        self._frames: list[pl.DataFrame | Path] = []
        self.rows, self._bytes = 0, 0.0

    def add(self, frame: pl.DataFrame) -> None:
        if frame.height:
            self._frames.append(frame)
            self.rows, self._bytes = self.rows + frame.height, self._bytes + frame.estimated_size()
        if self.pieces_needed > 1:
            self._spill()

    @property
    def pieces_needed(self) -> int:
        return math.ceil(max(self.rows / limits.PIECE_ROWS, self._bytes / limits.PIECE_BYTES))

    def _spill(self) -> None:
        for place, frame in enumerate(self._frames):
            if not isinstance(frame, Path):
                with tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as file:
                    frame.write_parquet(file, compression="lz4", statistics=False)
                self._frames[place] = Path(file.name)

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return (pl.read_parquet(one.read_bytes()) if isinstance(one, Path) else one for one in self._frames)

    def drain(self) -> Iterator[pl.DataFrame]:
        """Yield each frame for the last time, freeing its space."""
        while self._frames:
            yield next(iter(self))
            if isinstance(frame := self._frames.pop(0), Path):
                frame.unlink()

    def by_id(self, count: int) -> Iterator[pl.DataFrame]:
        """Drain into `count` frames of one schema, with all the rows of an id in the same-numbered frame."""
        buckets = [self]
        if count > 1:
            buckets = [Spool(self.scratch) for _ in range(count)]
            for frame in self.drain_in_full_pieces():
                keyed = frame.with_columns(bucket=pl.col("id").hash() % count)
                for (number,), part in keyed.partition_by("bucket", as_dict=True, include_key=False).items():
                    buckets[number].add(part)
                    buckets[number]._spill()
        return (pl.concat(bucket.drain()) if bucket.rows else pl.DataFrame({"id": []}) for bucket in buckets)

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
