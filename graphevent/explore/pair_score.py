"""What the merge classifier makes of two events as they stand, from their stored profiles."""

import numpy as np

from graphevent.core.comment_links import index_links
from graphevent.core.merging.scoring import Pairs, Rounds, measured
from graphevent.core.model import Model
from graphevent.core.profiles import unpack
from graphevent.explore.lookup import Row
from graphevent.graph.connection import Store
from graphevent.graph.events import read_members
from graphevent.graph.readiness import resolve_event
from graphevent.graph.state import read_state
from graphevent.stages.merge import last_choices
from graphevent.stages.merge_context import read_batch
from graphevent.stages.methods import OwnMethod


def score_pair(store: Store, events: list[str]) -> Row:
    """Whether either was `detached`, or both are `corrected`; and, unless a paper's method made them, the
    classifier's `probability`, the `theta` that it needed, their `similarity`, and whether they are
    `candidates` for each other."""
    own = read_members(store, [cluster for event in events for cluster in resolve_event(store, event)[1]])
    verdict = dict.fromkeys(("probability", "theta", "similarity", "candidates")) | {
        "detached": own["detached"].any(),
        "corrected": own.drop_nulls("joined")["event"].n_unique() == len(events),
    }
    model, settings = last_choices(store)
    if not (model and isinstance(model.method, OwnMethod)):
        return verdict
    # A pair is judged against its rivals, so the events around it are read too, as a later merge would.
    members, links = read_batch(store, own["id"].to_list(), [], read_state(store).merged_through or 0)
    _, oldest, event_of = np.unique(members["event"].to_numpy(), return_index=True, return_inverse=True)
    group_of, own_model = np.unique(oldest[event_of], return_inverse=True)[1], model.method.model
    rounds = Rounds(own_model, unpack(members["profile"].to_list()), index_links(links, members["id"]))
    pair = [int(group_of[members["event"].index_of(event)]) for event in events]
    theta = settings.thetas(own_model.merger.threshold)[-1]
    return verdict | {"theta": theta} | _score(rounds.candidates(group_of), pair, own_model)


def _score(seen: Pairs, groups: list[int], model: Model) -> Row:
    are_candidates = bool(np.isin(seen.pairs, groups).all(axis=1).any())
    if not are_candidates:
        larger_first = sorted(groups, key=lambda group: (-seen.groups.documents[group], group))
        seen = measured(seen.signals, seen.groups, np.vstack([seen.pairs, larger_first]))
    seen = seen.only(np.flatnonzero(np.isin(seen.pairs, groups).all(axis=1)))
    return {
        "probability": float(seen.probabilities(model.merger)[0]),
        "similarity": float(seen.measures["cosine"][0]),
        "candidates": are_candidates,
    }
