"""A stand-in for a term's burst where all times are alike: how much else the documents that hold it share."""

import numpy as np

from graphevent.kernels import kernel
from graphevent.sparse import Rows

_SAMPLED_VISITS = 32
# The mean cosines of unrelated documents, and of those that a story's name brings together.
_UNRELATED, _RELATED = 0.01, 0.15


@kernel
def topicality(starts: np.ndarray, holders: np.ndarray, visit: np.ndarray, vectors: Rows) -> np.ndarray:
    """From 0 to 1 for each term. `holders` lists each term's documents, visit by visit, from `starts`."""
    result, total = np.zeros(len(starts) - 1), np.zeros(len(starts) - 1, np.float32)
    sample = np.empty(_SAMPLED_VISITS, np.int64)
    for term in range(len(result)):
        count, step = 0, 1 + (starts[term + 1] - starts[term]) // _SAMPLED_VISITS
        for document in holders[starts[term] : starts[term + 1] : step]:
            if count == 0 or visit[document] != visit[sample[count - 1]]:
                sample[count] = document
                count += 1
        if count < 3:
            continue
        products = 0.0
        for document in sample[:count]:
            for entry in range(vectors.offsets[document], vectors.offsets[document + 1]):
                if vectors.keys[entry] != term:
                    products += total[vectors.keys[entry]] * vectors.values[entry, 0]
                    total[vectors.keys[entry]] += vectors.values[entry, 0]
        for document in sample[:count]:
            for entry in range(vectors.offsets[document], vectors.offsets[document + 1]):
                total[vectors.keys[entry]] = 0
        closeness = (products / (count * (count - 1) / 2) - _UNRELATED) / (_RELATED - _UNRELATED)
        result[term] = min(1.0, max(0.0, closeness)) * (count - 2) / (count + 0.5)
    return result
