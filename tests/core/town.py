"""A fixed little collection that uses every field, for golden values. It must never change."""

import polars as pl

from tests.core.builders import at, collection

_TEXTS = (
    "Fußball final at the harbour stadium ⚽",
    "The war memorial by the sea, UK news",
    "Fussball im #HarbourStadium, das war gut",
    "Memorial parade in the UK 🇬🇧",
    "花火大会 fireworks at the harbour",
)
DOCUMENTS = collection(
    {
        "author": None if n % 11 == 5 else f"person{n % 4 + n // 20}",
        "title": _TEXTS[n // 3 % 5] + f" part{n % 7}",
        "tags": ["town", f"week{n // 10}"][n % 2 :],
        "taken_at": None if n % 6 == 4 else at(60 * (n // 10) + 1.7 * n),
        "uploaded_at": at(60 * (n // 10) + 2 * n + 3),
        "latitude": None if n % 3 == 1 else 50 + n % 5 / 100,
        "longitude": None if n % 3 == 1 else n // 10 / 50,
    }
    for n in range(40)
)
# Eight clusters, of which the first two, and the next two, are in one group.
CLUSTER_OF = [n // 5 for n in range(40)]
IDS = pl.Series(list("abcdefgh"))
GROUP_OF = [0, 0, 1, 1, 2, 3, 4, 5]
PAIRS = [("a", "c", 3, 1, 1, 2, 1), ("b", "d", 0, 2, 0, 1, 0), ("a", "b", 1, 1, 1, 0, 1)]
COMMENTERS = [("a", "p", 6), ("b", "q", 4), ("c", "p", 5), ("d", "r", 2)]
