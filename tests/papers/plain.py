"""The first paper's methods as it words them: dense vectors, and every cluster for every document."""

import math
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl

from graphevent.papers.methods import Method
from graphevent.papers.names import PLACE, TIME
from graphevent.papers.representations import represent
from graphevent.tables import DOCUMENTS, conform

START = datetime(2008, 8, 8, tzinfo=UTC)


def documents_of(rows: list[dict]) -> pl.DataFrame:
    filled = [
        {"id": f"d{at:04}", "uploaded_at": START + timedelta(hours=at), **row} for at, row in enumerate(rows)
    ]
    return conform(pl.DataFrame(filled, infer_schema_length=None), DOCUMENTS)


def awkward_documents(seed: int, count: int = 70) -> pl.DataFrame:
    """Few words, times and places, so that ties abound; missing fields; and gaps of over a year."""
    random = np.random.default_rng(seed)
    words = ["the", "of", "rock", "rocking", "rocks", "jazz", "park", "live", "night", "fair", "art", "walk"]
    places = [(40.7, -74.0), (40.7001, -74.0), (51.5, -0.1), (-33.9, 151.2), (10.0, 179.9), (10.0, -179.9)]

    def some(most):
        return random.choice(words, random.integers(most + 1)).tolist()

    rows = []
    for _ in range(count):
        latitude, longitude = places[random.integers(len(places))] if random.random() < 0.5 else (None, None)
        taken = START - timedelta(hours=int(random.choice([0, 1, 2, 30, 31, 900, 9000, 20000])))
        row = {
            "title": " ".join(some(2)) or None,
            "description": " ".join(some(7)) or None,
            "tags": some(3),
            "taken_at": taken if random.random() < 0.9 else None,
            "latitude": latitude,
            "longitude": longitude,
        }
        rows.append(rows[random.integers(len(rows))] if rows and random.random() < 0.2 else row)
    return documents_of(rows)


def haversine(one, other):
    (north, east), (other_north, other_east) = np.radians(one), np.radians(other)
    half = math.sin((other_north - north) / 2) ** 2
    half += math.cos(north) * math.cos(other_north) * math.sin((other_east - east) / 2) ** 2
    return 2 * math.asin(min(1, math.sqrt(half)))


def midpoint(points):
    north, east = np.radians(points).T
    x, y, z = (
        np.mean(axis) for axis in (np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north))
    )
    return math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x))


class Plain:
    def __init__(self, documents: pl.DataFrame):
        self.rows = documents.to_dicts()
        self.minutes = np.array(
            [(row["taken_at"] or row["uploaded_at"]).timestamp() / 60 for row in self.rows]
        )
        self.places = [(row["latitude"], row["longitude"]) for row in self.rows]
        self.representation = represent(documents)
        self.dense = {}

    def similarity(self, clusterer, document, members):
        feature, setting, _ = clusterer
        if feature == TIME:
            return max(0, 1 - abs(self.minutes[document] - self.minutes[members].mean()) / 525_600)
        if feature == PLACE:
            known = [self.places[member] for member in members if self.places[member][0] is not None]
            if not known or self.places[document][0] is None:
                return 0
            return 1 - haversine(self.places[document], midpoint(known)) / math.pi
        if (feature, setting) not in self.dense:
            self.dense[feature, setting] = self.representation.text(feature, setting).toarray()
        own, centroid = (
            self.dense[feature, setting][document],
            self.dense[feature, setting][members].mean(axis=0),
        )
        lengths = math.sqrt((own @ own) * (centroid @ centroid))
        return own @ centroid / lengths if lengths else 0

    def cluster(self, method: Method) -> tuple[list[int], list[float]]:
        parts = list(zip(method.clusterers, method.weights, strict=True))
        if method.name == "ENS-PART":
            partitions = [(self.cluster(Method.alone(each))[0], weight) for each, weight in parts]

        def sigma(document, members):
            if method.name == "ENS-PART":
                votes = [sum(w * (of[document] == of[other]) for of, w in partitions) for other in members]
                return sum(votes) / len(votes)
            scores = [(self.similarity(each, document, members), each, weight) for each, weight in parts]
            if method.name == "ENS-SIM":
                return sum(weight * (score > each.threshold + 1e-9) for score, each, weight in scores)
            return sum(weight * score if weight > 0 else -weight * (1 - score) for score, _, weight in scores)

        clusters, found, similarities = [], [], []
        for document in range(len(self.rows)):
            scores = [round(sigma(document, members), 9) for members in clusters]
            joins = scores and max(scores) > round(method.threshold, 9)
            found.append(scores.index(max(scores)) if joins else len(clusters))
            similarities.append(max(scores) if joins else math.nan)
            if not joins:
                clusters.append([])
            clusters[found[-1]].append(document)
        return found, similarities
