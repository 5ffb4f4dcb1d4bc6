"""Small collections whose events are known, described without a database or a model."""

import random
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl

from graphevent.core.profiles import unpack
from graphevent.core.window import Window
from graphevent.summaries.digests import digest_clusters
from graphevent.summaries.events import describe_events
from graphevent.tables import DOCUMENTS

DAY = datetime(2024, 6, 15, 12, tzinfo=UTC)
_EVERYDAY = ("street", "bridge", "coffee", "garden", "river", "window", "market", "cat", "sunset", "tram")


def at(hours: float) -> datetime:
    return DAY + timedelta(hours=hours)


def everyday(count: int = 300) -> list[dict]:
    """Unrelated documents over two years, against which something can stand out."""
    chance = random.Random(0)
    return [
        {
            "label": f"everyday{number}",
            "author": f"local{number % 150}",
            "title": "the " + " and the ".join(chance.sample(_EVERYDAY, 2)),
            "tags": ["oldtown"],
            "taken_at": at(chance.uniform(-9000, 9000)),
        }
        for number in range(count)
    ]


def crowd(label: str, titles: list[str | None], **common: object) -> list[dict]:
    """One document for each title, each by another author, an hour apart."""
    return [
        {"label": label, "author": f"{label}{number}", "title": title, "taken_at": at(number)} | common
        for number, title in enumerate(titles)
    ]


_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aeiou"]
_WORDS = ["".join(random.Random(number).sample(_SYLLABLES, 3)) for number in range(1500)]


def small_talk(seed: object, words: int = 6) -> str:
    return " ".join(random.Random(str(seed)).sample(_WORDS, words))


def chatter(count: int = 800, hours: tuple[float, float] = (-240, 96)) -> list[dict]:
    """Unrelated posts by as many people."""
    texts = [small_talk(number) for number in range(count)]
    return [row | {"label": row["author"]} for row in posts("chatter", texts, *hours)]


def posts(label: str, texts: list[str], first: float = 0, last: float = 6, **common: object) -> list[dict]:
    """One post for each text, each by another author, evenly spread between two hours."""
    moments = np.linspace(first, last, len(texts)).round(2)
    return [
        {"label": label, "author": f"{label}{number}", "description": text, "uploaded_at": at(moment)}
        | common
        for number, (text, moment) in enumerate(zip(texts, moments, strict=True))
    ]


def reports(count: int, *words: str) -> list[str]:
    """Texts that each use these words, in their own order and among their own small talk."""
    mixed = ([*words, *small_talk((words, number)).split()] for number in range(count))
    return [" ".join(random.Random(number).sample(text, len(text))) for number, text in enumerate(mixed)]


def frame(rows: list[dict]) -> pl.DataFrame:
    return pl.DataFrame([{"id": f"d{number}"} | row for number, row in enumerate(rows)], DOCUMENTS)


def describe(rows: list[dict], pieces: int = 1, seed: int = 0) -> dict[str, dict]:
    """Each label's event, from its documents dealt at random into up to `pieces` clusters."""
    documents = frame(rows)
    labels, event = np.unique(documents["label"].to_numpy(), return_inverse=True)
    piece = np.random.default_rng(seed).integers(pieces, size=len(event))
    clusters, cluster_of = np.unique(event * pieces + piece, return_inverse=True)
    window = Window(documents)
    authors = (
        documents.group_by("label").agg(pl.col("author").drop_nulls().n_unique()).sort("label")["author"]
    )
    events = describe_events(
        clusters // pieces,
        digest_clusters(window, cluster_of),
        unpack(window.packed_profiles(cluster_of)),
        authors.to_numpy(),
    )
    return dict(zip(labels, events.to_dicts(), strict=True))
