"""What the merge classifier makes of two events as they stand, from their stored profiles."""

import numpy as np

from graphevent.core.merging.pair_features import COSINE, likeness, pair_features, rivals_of
from graphevent.core.merging.rounds import Round
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.network import Network, probabilities
from graphevent.core.profiles import unpack
from graphevent.explore.lookup import Row
from graphevent.graph.connection import Store
from graphevent.graph.events import read_members
from graphevent.graph.readiness import resolve_event
from graphevent.graph.state import read_state
from graphevent.stages.merge import last_choices
from graphevent.stages.merge_context import read_batch
from graphevent.stages.methods import OwnMethod


def second_opinion(store: Store, events: list[str]) -> Row:
    """Whether either was `detached`; and, unless a paper's method made them, the classifier's `probability`,
    the `theta` that it needed, their `similarity`, and whether they are `candidates` for each other."""
    own = read_members(store, [cluster for event in events for cluster in resolve_event(store, event)[1]])
    opinion = dict.fromkeys(("probability", "theta", "similarity", "candidates")) | {
        "detached": own["detached"].any()
    }
    model, settings = last_choices(store)
    if not (model and isinstance(model.method, OwnMethod)):
        return opinion
    # A pair is judged against its rivals, so the events around it are read too, as a later merge would.
    members, links = read_batch(store, own["id"].to_list(), [], read_state(store).merged_through or 0)
    _, oldest, event_of = np.unique(members["event"].to_numpy(), return_index=True, return_inverse=True)
    rounds: list[Round] = []
    profiles = unpack(members["profile"].to_list())
    once = MergeSettings(rounds=1)
    model.method.merge(members["id"], profiles, links, once, oldest=oldest[event_of], watch=rounds.append)
    pair = [int(rounds[0].group_of[members["event"].index_of(event)]) for event in events]
    merger = model.method.model.merger
    return (
        opinion | {"theta": settings.thetas(merger.threshold)[-1]} | _score(rounds[0], pair, merger.network)
    )


def _score(seen: Round, groups: list[int], network: Network) -> Row:
    for row in np.flatnonzero(np.isin(seen.pairs, groups).all(axis=1)):
        probability, like, candidates = seen.probability[row], seen.likeness[row], True
        break
    else:
        larger_first = sorted(groups, key=lambda group: (-seen.groups.documents[group], group))
        pair = np.array([larger_first], seen.pairs.dtype)
        alike = likeness(seen.groups, pair)
        rivals = rivals_of(seen.groups, np.vstack([seen.pairs, pair]), np.vstack([seen.likeness, alike]))
        probability = probabilities(network, pair_features(seen.groups, pair, alike, rivals))[0]
        like, candidates = alike[0], False
    return {"probability": float(probability), "similarity": float(like[COSINE]), "candidates": candidates}
