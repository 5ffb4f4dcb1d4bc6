"""Event ids that no cluster bears any more, each with a cluster of the event that it stands for."""

import json

from graphevent.graph.connection import Store
from graphevent.graph.state import read_note

FORMER_IDS = "former_ids"


def read_former_ids(store: Store) -> dict[str, str]:
    return dict(json.loads(read_note(store, FORMER_IDS) or "{}"))
