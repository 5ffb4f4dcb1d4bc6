"""What each event's digests say of its size, and of the collection around it."""

from typing import NamedTuple

import numpy as np

from graphevent.summaries.kinds import MIN_PEOPLE


class Counts(NamedTuple):
    """One entry for each event."""

    documents: np.ndarray
    authors: np.ndarray
    people: np.ndarray  # authors, and documents that have none
    witnesses: np.ndarray  # the same with copies discounted, or posts where few accounts made them all
    dominance: np.ndarray  # its share of its window's people, if that is half or more, and else 0
    is_personal: np.ndarray  # whether its collection has too few accounts for others to confirm anything
    by_post: np.ndarray  # whether each post counts as a person
    hours: np.ndarray  # from its first document to its last


def count_events(
    event_of: np.ndarray, headers: np.ndarray, documents: np.ndarray, authors: np.ndarray
) -> Counts:
    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(event_of, values)

    def most(values: np.ndarray) -> np.ndarray:
        return highest(event_of, values, len(authors), -np.inf)

    people, in_clusters = authors + total(headers["anonymous"]), total(headers["people"])
    # An author who is in several of the event's clusters counts once.
    by_post = most(headers["by_post"]) > 0
    counted = np.where(by_post, in_clusters, people)
    share = counted / most(headers["window_people"])
    return Counts(
        total(documents),
        authors,
        people,
        counted * total(headers["credit"]) / in_clusters,
        np.minimum(share, 1) * (share >= 0.5),
        most(headers["window_accounts"]) < MIN_PEOPLE,
        by_post,
        most(headers["ends"][:, 1]) + most(-headers["ends"][:, 0]),
    )


def highest(group: np.ndarray, values: np.ndarray, count: int, least: float = 0.0) -> np.ndarray:
    found = np.full(count, least)
    np.maximum.at(found, group, values.astype(np.float64))
    return found
