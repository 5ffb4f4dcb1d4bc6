"""The peers. Each runs in a process of its own, and prints its seconds and B-Cubed as JSON.

python -m benchmarks.peers splink|twembeddings|class-lr DOCUMENTS.parquet [BASELINES]
python -m benchmarks.peers linkage DOCUMENTS.parquet sentences|characters

Their thresholds are the best ones for the benchmark's own data, and no training is timed: both favour them.
"""

import json
import logging
import sys
import time
from itertools import groupby, islice

import numpy as np
import polars as pl

from graphevent.measures import score


def splink(documents: pl.DataFrame) -> tuple[float, pl.Series, np.ndarray]:
    """Record linkage on author, rare tags, time and place, trained on the labels of the first third."""
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on, comparison_library

    def records(part: pl.DataFrame) -> object:
        counts = part["tags"].explode().value_counts()
        common = counts.filter(pl.col("count") >= 600)["tags"].drop_nulls().to_list()
        rare = pl.col("tags").list.filter(~pl.element().is_in(common))
        columns = part.select(
            "author",
            "event",
            "latitude",
            "longitude",
            unique_id="id",
            rare_tags=pl.when(rare.list.len() > 0).then(rare),
            hour=pl.col("taken_at").dt.epoch("s") / 3600,
            day=pl.col("taken_at").dt.epoch("d"),
            upload_day=pl.col("uploaded_at").dt.epoch("d"),
        )
        return DuckDBAPI().register(columns.to_arrow())

    levels = [f"abs(hour_l - hour_r) < {hours}" for hours in (3, 12, 30, 100)] + ["ELSE"]
    comparisons = [
        comparison_library.ExactMatch("author"),
        comparison_library.ArrayIntersectAtSizes("rare_tags", [3, 2, 1]),
        comparison_library.CustomComparison([{"sql_condition": level} for level in levels], "hour"),
        comparison_library.DistanceInKMAtThresholds("latitude", "longitude", [0.3, 2, 30]),
    ]
    blocks = [block_on("day"), block_on("author", "upload_day"), "l.day + 1 = r.day", "l.day = r.day + 1"]
    settings = SettingsCreator("dedupe_only", comparisons, blocks, 0.001, retain_matching_columns=False)
    learner = Linker(records(documents.head(len(documents) // 3)), settings)
    learner.training.estimate_u_using_random_sampling(5_000_000)
    learner.training.estimate_m_from_label_column("event")

    began = time.perf_counter()
    linker = Linker(records(documents), learner.misc.save_model_to_json())
    matches = linker.inference.predict(threshold_match_probability=0.5)
    found = (
        linker.clustering.cluster_pairwise_predictions_at_threshold(matches, 0.99).as_duckdbpyrelation().pl()
    )
    return time.perf_counter() - began, found["event"], found["cluster_id"].to_numpy()


def twembeddings(documents: pl.DataFrame) -> tuple[float, pl.Series, np.ndarray]:
    """First story detection on tf-idf vectors, over a day's worth of posts."""
    from scipy import sparse
    from twembeddings import ClusteringAlgoSparse, build_features_matrix, embeddings

    # It reads an attribute that SciPy has since dropped.
    for matrix in (sparse.coo_matrix, sparse.csc_matrix, sparse.csr_matrix):
        matrix.A = property(matrix.toarray)
    batch, days = 8, documents["uploaded_at"].dt.date().n_unique()
    cleaning = {"remove_mentions": True, "unidecode": True, "lower": True, "hashtag_split": True}

    began = time.perf_counter()
    weighting = embeddings.TfIdf(lang="en", no_pandas=True)
    counts = weighting.add_new_samples(
        [build_features_matrix.format_text(t, **cleaning) for t in documents["description"]]
    )
    detector = ClusteringAlgoSparse(TWEMBEDDINGS_THRESHOLD, len(documents) // days // batch * batch, batch)
    detector.add_vectors(weighting.compute_vectors(counts, min_df=10).tocsr())
    found = np.array(detector.incremental_clustering())
    return (
        time.perf_counter() - began,
        documents["event"],
        np.where(found < 0, -1 - np.arange(len(found)), found),
    )


def class_lr(documents: pl.DataFrame, baselines: str) -> tuple[float, pl.Series, np.ndarray]:
    """The first paper's CLASS-LR in plain NumPy, from `paper.py` in the given folder, on the last third."""
    sys.path.insert(0, baselines)
    import paper

    third = len(documents) // 3
    weights, last = paper.train_lr(documents.head(third)), documents.slice(2 * third)
    began = time.perf_counter()
    found = paper.single_pass(
        paper.represent(last), paper.FEATURES, weights / weights.sum(), CLASS_LR_THRESHOLD
    )
    return time.perf_counter() - began, last["event"], found


def _sentence_cosines(texts: list[str]) -> np.ndarray:
    """By all-MiniLM-L6-v2, quantised. Texts of one length go together, so none is padded."""
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from sklearn.preprocessing import normalize
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(SENTENCE_MODEL, "tokenizer.json")).compile()
    network = InferenceSession(hf_hub_download(SENTENCE_MODEL, "onnx/model_quantized.onnx"))
    tokens = [encoding.ids[:48] for encoding in tokenizer.encode_batch(texts, padding=None)]
    vectors = np.empty((len(texts), 384), np.float32)
    by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
    for _, alike in groupby(by_length, lambda row: len(tokens[row])):
        while rows := list(islice(alike, 64)):
            ids = np.array([tokens[row] for row in rows])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            vectors[rows] = network.run(None, inputs)[0].mean(axis=1)
    vectors = normalize(vectors)
    vectors = normalize(vectors - vectors.mean(axis=0))
    return vectors @ vectors.T


def _character_cosines(texts: list[str]) -> np.ndarray:
    from sklearn.feature_extraction.text import TfidfVectorizer

    pairs = TfidfVectorizer(
        analyzer="char", ngram_range=(2, 2), min_df=2, sublinear_tf=True, dtype=np.float32
    )
    vectors = pairs.fit_transform(texts)
    return (vectors @ vectors.T).toarray()


def linkage(documents: pl.DataFrame, vectors: str) -> tuple[float, pl.Series, np.ndarray]:
    """Average linkage on all pairs' cosines, which fade by up to two fifths with the time between them."""
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    began = time.perf_counter()
    text = pl.concat_str("title", "description", separator=". ", ignore_nulls=True)
    texts = documents.select(text.str.replace_all(r"https?://\S+|@\w+", "")).to_series().to_list()
    likeness = {"sentences": _sentence_cosines, "characters": _character_cosines}[vectors](texts)
    uploaded = documents["uploaded_at"]
    days = ((uploaded - uploaded.min()).dt.total_seconds() / 86_400).cast(pl.Float32).to_numpy()
    likeness *= 0.6 + 0.8 / (2 + np.abs(np.subtract.outer(days, days)))
    tree = hierarchy.average(squareform(2 - likeness, checks=False))
    seconds = time.perf_counter() - began
    truth, labelled = documents["event"].drop_nulls(), documents["event"].is_not_null().to_numpy()
    cuts = (hierarchy.fcluster(tree, 2 - least / 100, "distance")[labelled] for least in range(1, 41))
    return seconds, truth, max(cuts, key=lambda found: score(truth, found).bcubed)


SENTENCE_MODEL = "Xenova/all-MiniLM-L6-v2"
TWEMBEDDINGS_THRESHOLD = 0.8
CLASS_LR_THRESHOLD = 0.25
PEERS = {"splink": splink, "twembeddings": twembeddings, "class-lr": class_lr, "linkage": linkage}

if __name__ == "__main__":
    logging.disable(logging.WARNING)
    seconds, truth, found = PEERS[sys.argv[1]](pl.read_parquet(sys.argv[2]), *sys.argv[3:])
    print(json.dumps({"seconds": seconds, "bcubed": score(truth, found).bcubed}))
