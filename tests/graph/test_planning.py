import json
import re

from graphevent.graph.planning import ADDITION_QUERIES, plan
from graphevent.graph.queries import query_text

QUERIES = json.loads(ADDITION_QUERIES.read_bytes())


def test_the_list_gives_each_query_its_parameters():
    for name, _, parameters in QUERIES:
        assert set(re.findall(r"\$(\w+)", re.sub("//.*", "", query_text(name)))) <= set(parameters), name


def test_planning_a_write_changes_nothing(store):
    count = "MATCH (n) RETURN count(n) AS nodes"
    before = store.run_text(count)
    plan(store, "write/note", True, {"id": "planned", "content": "text"})
    assert store.run_text(count) == before
