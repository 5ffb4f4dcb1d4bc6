"""What the merge classifier sees of two groups, the larger first. A missing value is NaN.

Likeness counts for more where nothing else is as like, so a pair's content is also measured against each
group's other candidates. That needs two steps: `likeness` for all pairs, then `pair_features`.
"""

import numpy as np

from graphevent.core.context import log_hours, log_km
from graphevent.core.merging.groups import NEAR_HOURS, SURROUNDINGS, TRAITS, Groups
from graphevent.core.merging.links import GIVEN, MUTUAL, RECEIVED
from graphevent.core.merging.timelines import EARLY, MIDDLE, documents_near, interval_gap, nearest_gap
from graphevent.core.profiles import HOLDERS
from graphevent.core.weights import BURSTY, WEIGHT
from graphevent.kernels import kernel
from graphevent.sparse import Rows, key_count

LIKENESS = (
    "cosine",
    "bursty_cosine",
    "contained",
    "bursty_contained",
    "covered",
    "shared_terms",
    "best_shared_burst",
    "total_shared_burst",
    "best_term",
    "larger_matched",
    "smaller_matched",
    "larger_burst_matched",
    "smaller_burst_matched",
    "exclusive",
    "surprise",
    "shared_authors",
    "larger_by_shared_authors",
    "smaller_by_shared_authors",
    "shared_commenters",
    "total_comments",
    "mutual_comments",
    "larger_share",
    "smaller_share",
)
_RIVALS = ("rival", "bursty_rival", "larger_rival", "neighbourhood")
_CIRCUMSTANCES = (
    "gap",
    "later_start",
    "interval_gap",
    "nearest_gap",
    "upload_gap",
    "nearest_upload_gap",
    "has_uploads",
    *(f"larger_within_{hours:.0f}h" for hours in NEAR_HOURS),
    *(f"dominance_within_{hours:.0f}h" for hours in NEAR_HOURS),
    "distance",
    "has_distance",
)
FEATURES = (
    *LIKENESS,
    *_CIRCUMSTANCES,
    *SURROUNDINGS,
    *(f"{side}_{name}" for side in ("larger", "smaller") for name in (*_RIVALS, *TRAITS)),
)
COSINE, TOTAL_COMMENTS, MUTUAL_COMMENTS = (
    LIKENESS.index(name) for name in ("cosine", "total_comments", "mutual_comments")
)
_AUTHORS, _COMMENTERS = LIKENESS.index("shared_authors"), LIKENESS.index("shared_commenters")
_IS_COUNT = np.array([name.startswith(("shared_", "total_", "mutual_", "surprise")) for name in LIKENESS])
_LIKENESS_WIDTH = len(LIKENESS)
_OWN_WIDTH = len(LIKENESS) + len(_CIRCUMSTANCES) + 2 * len(_RIVALS)


def likeness(groups: Groups, pairs: np.ndarray) -> np.ndarray:
    """LIKENESS for pairs in order of their larger group. Counts and cosines are as measured, not rescaled."""
    out = np.zeros((len(pairs), len(LIKENESS)), np.float32)
    _compare_terms(out, pairs, groups.terms, groups.burst, groups.voice, groups.holders)
    out[:, _AUTHORS:_COMMENTERS] = _overlap(pairs, groups.authors, key_count(groups.authors))
    if len(groups.links.commenters.keys):
        out[:, _COMMENTERS] = _overlap(pairs, groups.links.commenters, key_count(groups.links.commenters))[
            :, 0
        ]
        _compare_comments(out[:, TOTAL_COMMENTS:], pairs, groups.links.partners, groups.received)
    return out


@kernel
def _look_up(entry_of: np.ndarray, rows: Rows, pairs: np.ndarray, pair: int) -> int:
    """Point `entry_of` from each key to the entry of the pair's larger group, and give that group."""
    group = pairs[pair, 0]
    if pair == 0 or pairs[pair - 1, 0] != group:
        if pair > 0:
            for entry in range(rows.offsets[pairs[pair - 1, 0]], rows.offsets[pairs[pair - 1, 0] + 1]):
                entry_of[rows.keys[entry]] = -1
        for entry in range(rows.offsets[group], rows.offsets[group + 1]):
            entry_of[rows.keys[entry]] = entry
    return group


@kernel
def _compare_terms(
    out: np.ndarray, pairs: np.ndarray, terms: Rows, burst: np.ndarray, voice: np.ndarray, holders: np.ndarray
) -> None:
    entry_of, values, all_voices = np.full(len(holders), -1, np.int32), terms.values, voice.sum()
    for pair in range(len(pairs)):
        larger, smaller = _look_up(entry_of, terms, pairs, pair), pairs[pair, 1]
        for entry in range(terms.offsets[smaller], terms.offsets[smaller + 1]):
            match = entry_of[terms.keys[entry]]
            if match < 0:
                continue
            weight = values[match, WEIGHT] * values[entry, WEIGHT]
            bursty = values[match, BURSTY] * values[entry, BURSTY]
            held = values[match, HOLDERS] * values[entry, HOLDERS]
            shared_burst = np.sqrt(held * bursty * burst[larger] * burst[smaller] / weight)
            out[pair, 0] += weight
            out[pair, 1] += bursty
            out[pair, 2] += values[entry, WEIGHT] ** 2
            out[pair, 3] += values[entry, BURSTY] ** 2
            out[pair, 4] += values[match, WEIGHT] ** 2
            out[pair, 5] += np.sqrt(held)
            out[pair, 6] = max(out[pair, 6], shared_burst)
            out[pair, 7] += shared_burst
            out[pair, 8] = max(out[pair, 8], weight)
            # A term is matched in full only if it is as widespread on the other side.
            ratio = values[entry, HOLDERS] / values[match, HOLDERS]
            out[pair, 9] += values[match, WEIGHT] ** 2 * min(1, ratio)
            out[pair, 10] += values[entry, WEIGHT] ** 2 / max(1, ratio)
            out[pair, 11] += values[match, BURSTY] ** 2 * min(1, ratio)
            out[pair, 12] += values[entry, BURSTY] ** 2 / max(1, ratio)
            within = values[match, HOLDERS] * voice[larger] + values[entry, HOLDERS] * voice[smaller]
            everywhere = holders[terms.keys[entry]]
            out[pair, 13] += weight * within / everywhere
            elsewhere = (max(0.0, everywhere - within) + 1) / (
                all_voices - voice[larger] - voice[smaller] + 20
            )
            out[pair, 14] += values[entry, HOLDERS] * np.log1p(
                np.float32(0.3 * values[match, HOLDERS] / elsewhere)
            )


@kernel
def _overlap(pairs: np.ndarray, rows: Rows, vocabulary: int) -> np.ndarray:
    """How many keys a pair shares, and each side's sum over them."""
    entry_of, out = np.full(vocabulary, -1, np.int32), np.zeros((len(pairs), 3), np.float32)
    for pair in range(len(pairs)):
        _look_up(entry_of, rows, pairs, pair)
        for entry in range(rows.offsets[pairs[pair, 1]], rows.offsets[pairs[pair, 1] + 1]):
            match = entry_of[rows.keys[entry]]
            if match >= 0:
                out[pair, 0] += 1
                out[pair, 1] += rows.values[match, 0]
                out[pair, 2] += rows.values[entry, 0]
    return out


@kernel
def _compare_comments(out: np.ndarray, pairs: np.ndarray, partners: Rows, received: np.ndarray) -> None:
    entry_of = np.full(len(received), -1, np.int32)
    for pair in range(len(pairs)):
        larger, smaller = _look_up(entry_of, partners, pairs, pair), pairs[pair, 1]
        link = entry_of[smaller]
        if link >= 0:
            given, taken = partners.values[link, GIVEN], partners.values[link, RECEIVED]
            out[pair, 0], out[pair, 1] = given + taken, partners.values[link, MUTUAL]
            # Sums over clusters count an author once for each of their clusters, so a share can pass 1.
            out[pair, 2] = min(1.0, taken / max(received[larger], 1.0))
            out[pair, 3] = min(1.0, given / max(received[smaller], 1.0))


@kernel
def _affinity(groups: Groups, larger: int, smaller: int) -> float:
    """How much of a likeness survives the time between two groups."""
    return 0.2 + 0.8 * 72 / (72 + interval_gap(groups.moments, larger, smaller))


@kernel
def rivals_of(groups: Groups, pairs: np.ndarray, like: np.ndarray) -> np.ndarray:
    """For each group: its two best affinities by cosine, bursty cosine and to larger groups; sum; count."""
    rivals = np.zeros((len(groups.documents), 8), np.float32)
    for pair in range(len(pairs)):
        near = _affinity(groups, pairs[pair, 0], pairs[pair, 1])
        for side in range(2):
            group = pairs[pair, side]
            for kind in range(2 + side):
                value = np.float32(like[pair, kind % 2] * near)
                rivals[group, 2 * kind + 1] = max(
                    rivals[group, 2 * kind + 1], min(rivals[group, 2 * kind], value)
                )
                rivals[group, 2 * kind] = max(rivals[group, 2 * kind], value)
            rivals[group, 6] += like[pair, 0] * near
            rivals[group, 7] += 1
    return rivals


@kernel
def pair_features(groups: Groups, pairs: np.ndarray, like: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    # Not len(FEATURES): a cached kernel would keep that number after another file had changed it.
    width = _OWN_WIDTH + groups.surroundings.shape[1] + 2 * groups.traits.shape[1]
    features = np.empty((len(pairs), width), np.float32)
    moments, uploads = groups.moments, groups.uploads
    for pair in range(len(pairs)):
        larger, smaller, out = pairs[pair, 0], pairs[pair, 1], features[pair]
        for column in range(_LIKENESS_WIDTH):
            value = like[pair, column]
            out[column] = (
                np.log1p(min(value, np.float32(200))) if _IS_COUNT[column] and value > 0 else np.sqrt(value)
            )

        at = _LIKENESS_WIDTH
        middle = moments.marks[smaller, MIDDLE]
        later_start = moments.marks[smaller, EARLY] - moments.marks[larger, EARLY]
        out[at] = log_hours(middle - moments.marks[larger, MIDDLE])
        out[at + 1] = np.sign(later_start) * np.log(np.float32(1 + abs(later_start)))
        out[at + 2] = log_hours(interval_gap(moments, larger, smaller))
        out[at + 3] = log_hours(nearest_gap(moments, larger, smaller))
        out[at + 4] = log_hours(uploads.marks[smaller, MIDDLE] - uploads.marks[larger, MIDDLE])
        out[at + 5] = log_hours(nearest_gap(uploads, larger, smaller))
        out[at + 6] = not np.isnan(out[at + 4])
        for scale in range(3):
            near = documents_near(moments, larger, middle, NEAR_HOURS[scale])
            others = groups.everyone_near[smaller, scale] - documents_near(
                moments, smaller, middle, NEAR_HOURS[scale]
            )
            out[at + 7 + scale] = np.sqrt(near / groups.documents[larger])
            out[at + 10 + scale] = np.sqrt(np.sqrt(near / (others + 1)))
        out[at + 13] = log_km(groups.place, larger, groups.place, smaller)
        out[at + 14] = not np.isnan(out[at + 13])
        at += 15
        for column in range(groups.surroundings.shape[1]):
            out[at] = groups.surroundings[smaller, column]
            at += 1

        near = _affinity(groups, larger, smaller)
        for group in (larger, smaller):
            for kind in range(3):
                own, best = np.float32(like[pair, kind % 2] * near), rivals[group, 2 * kind]
                rival = rivals[group, 2 * kind + 1] if own == best else best
                out[at + kind] = own / (own + rival + np.float32(0.01))
            out[at + 3] = np.sqrt(rivals[group, 6] / rivals[group, 7])
            at += 4
            for trait in range(groups.traits.shape[1]):
                out[at] = groups.traits[group, trait]
                at += 1
    return features
