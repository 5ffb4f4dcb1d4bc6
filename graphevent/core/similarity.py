"""What the learned similarity sees of a document and a candidate cluster. A missing value is NaN."""

import numpy as np

from graphevent.core.centroids import Centroids, cell_name, find_cell
from graphevent.core.context import Context, log_hours, log_km
from graphevent.core.weights import BURSTY, WEIGHT, Weights
from graphevent.kernels import kernel

# Past this many visits nearby, the similarity would grow so wary that near-copies stayed apart.
_MOST_CROWDED = 1000
FEATURES = (
    "cosine",
    "bursty_cosine",
    "contained",
    "bursty_overlap",
    "shared_terms",
    "terms",
    "document_burst",
    "cluster_burst",
    "cohesion",
    "gap_to_interval",
    "gap_to_mean",
    "gap_to_latest",
    "span",
    "upload_gap",
    "upload_lag",
    "latest_upload_lag",
    "has_taken",
    "latest_has_taken",
    "has_uploaded",
    "has_author",
    "same_author",
    "author_gap",
    "author_upload_gap",
    "distance",
    "has_distance",
    "size",
    "authors",
    "crowd",
    "reach",
    "documents_since",
    "follows_author",
    "rival_cosine",
)
COSINE, FOLLOWS_AUTHOR, RIVAL_COSINE = (
    FEATURES.index(n) for n in ("cosine", "follows_author", "rival_cosine")
)


@kernel
def compare(
    out: np.ndarray, document: int, cluster: int, centroids: Centroids, weights: Weights, context: Context
) -> None:
    """Fill in FEATURES, all but the last two, which depend on the other candidates."""
    vectors = weights.vectors
    dot = bursty_dot = contained = bursty_square = shared = 0.0
    first, last = vectors.offsets[document], vectors.offsets[document + 1]
    for entry in range(first, last):
        weight, bursty = vectors.values[entry, WEIGHT], vectors.values[entry, BURSTY]
        bursty_square += bursty * bursty
        slot = find_cell(centroids.cell_key, cell_name(cluster, vectors.keys[entry]))
        if centroids.cell_key[slot] >= 0:
            dot += weight * centroids.cell[slot, WEIGHT]
            bursty_dot += bursty * centroids.cell[slot, BURSTY]
            contained += weight * weight
            shared += 1
    size, latest = centroids.size[cluster], centroids.latest[cluster]
    length = np.sqrt(centroids.squares[cluster, WEIGHT]) + 1e-6
    bursty_length = np.sqrt(centroids.squares[cluster, BURSTY])
    out[0] = dot / length
    out[1] = bursty_dot / (bursty_length * np.sqrt(bursty_square) + 1e-6)
    out[2] = contained
    out[3] = np.sqrt(bursty_dot / length)
    out[4] = np.log(np.float32(1 + shared))
    out[5] = np.log(np.float32(1 + last - first))
    out[6] = np.sqrt(bursty_square)
    out[7] = bursty_length / length
    out[8] = length / size

    moment, uploaded = context.moment[document], context.uploaded[document]
    start, end = centroids.moments[cluster, 0], centroids.moments[cluster, 1]
    out[9] = log_hours(max(0.0, start - moment, moment - end))
    out[10] = log_hours(moment - centroids.moments[cluster, 2] / size)
    out[11] = log_hours(moment - context.moment[latest])
    out[12] = log_hours(end - start)
    out[13] = log_hours(uploaded - context.uploaded[latest])
    out[14] = log_hours(uploaded - moment)
    out[15] = log_hours(context.uploaded[latest] - context.moment[latest])
    out[16] = context.has_taken[document]
    out[17] = context.has_taken[latest]
    out[18] = not np.isnan(uploaded)

    out[19] = context.author[document] >= 0
    out[20], out[21], out[22] = 0.0, np.nan, np.nan
    if context.author[document] >= 0:
        slot = find_cell(centroids.cell_key, cell_name(cluster, -1 - context.author[document]))
        if centroids.cell_key[slot] >= 0:
            own = int(centroids.cell[slot, 0])
            out[20] = 1.0
            out[21] = log_hours(moment - context.moment[own])
            out[22] = log_hours(uploaded - context.uploaded[own])
    out[23] = log_km(context.place, document, centroids.place, cluster)
    out[24] = not np.isnan(out[23])
    out[25] = np.log(np.float32(min(size, 500)))
    out[26] = np.log(np.float32(1 + min(centroids.authors[cluster], 200)))
    out[27] = np.log(np.float32(min(weights.crowd[document], _MOST_CROWDED)))
    out[28] = np.log(np.float32(weights.reach))
    out[29] = np.log(np.float32(document - latest))
