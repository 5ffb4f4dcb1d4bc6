"""Copies and templates count once, so that a flood of them leaves the rest of a collection as it was.

A model that has this signal takes a text's copies for its first author's, in a window's statistics. In
merging, a cluster then weighs as much as its distinct texts.
"""

import numpy as np

from graphevent.core.signals.base import Documents, Members, Signal, Summary


class Copies(Signal):
    name = "copies"
    facts = np.dtype([("originals", "<f4")])

    def summarise(self, window: Documents, members: Members) -> Summary:
        count = len(window.documents)
        distinct = np.unique(members.cluster * count + window.context.original[members.rows])
        return Summary({"originals": np.bincount(distinct // count, minlength=members.count)})
