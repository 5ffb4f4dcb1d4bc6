"""The table of token vectors in a safetensors file, read a row at a time.

A collection uses a small part of it. The safetensors library would copy it all, and mapping the file brings
nearly all of it into memory too.
"""

import json
from pathlib import Path

import numpy as np

from graphevent.errors import ModelError

# What BERT's kin, Model2Vec and sentence-transformers' static models call their table.
_TABLE_NAMES = ("word_embeddings.weight", "embeddings", "embedding.weight")
_NUMBERS = {"F32": "<f4", "F16": "<f2", "I8": "i1"}
_MAX_HEADER_BYTES = 10_000_000


class TokenTable:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            with path.open("rb") as file:
                length = int.from_bytes(file.read(8), "little")
                tensors = json.loads(file.read(min(length, _MAX_HEADER_BYTES)))
            found = [
                tensor
                for name, tensor in tensors.items()
                if name in _TABLE_NAMES or name.endswith(f".{_TABLE_NAMES[0]}")
            ]
            if not found or "mapping" in tensors:
                raise ValueError("it has no table with a vector for each token")
            if found[0]["dtype"] not in _NUMBERS:
                raise ValueError(f"its numbers are none of {', '.join(_NUMBERS)}")
            self.tokens, width = map(int, found[0]["shape"])
            self._row = np.dtype((_NUMBERS[found[0]["dtype"]], (width,)))
            self._start = 8 + length + int(found[0]["data_offsets"][0])
            if not 0 < self._start < self._start + self.tokens * self._row.itemsize <= path.stat().st_size:
                raise ValueError("it is cut short")
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise ModelError(
                f"Cannot use {path} as an embedding: {error}. If it is damaged, delete it or copy it again."
            ) from error

    def rows(self, tokens: np.ndarray) -> np.ndarray:
        size, data = self._row.itemsize, bytearray()
        with self._path.open("rb", buffering=0) as file:
            for token in tokens.tolist():
                file.seek(self._start + token * size)
                data += file.read(size)
        return np.frombuffer(data, self._row).astype(np.float32, copy=False)

    def sample(self, most: int) -> np.ndarray:
        return self.rows(np.arange(0, self.tokens, 1 + self.tokens // most))
