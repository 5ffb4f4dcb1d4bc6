"""A made-up embedding, in the files that real ones come in."""

import json

import numpy as np


def write_embedding(
    folder, words=("fire", "smoke", "goal"), name="embeddings", seed=0, dtype="F32", rows=None
):
    folder.mkdir(parents=True, exist_ok=True)
    vocabulary = {word: number for number, word in enumerate(("[UNK]", *words))}
    model = {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": model,
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    table = np.random.default_rng(seed).standard_normal((rows or len(vocabulary), 24)).astype("<f4")
    header = json.dumps(
        {name: {"dtype": dtype, "shape": table.shape, "data_offsets": [0, table.nbytes]}}
    ).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + table.tobytes())
    return folder
