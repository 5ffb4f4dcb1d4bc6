"""Explanations on a graph with known merges."""

from datetime import UTC, datetime, timedelta

import pytest

from graphevent import InputError, NotFoundError
from graphevent.explore.resemblance import compare
from graphevent.explore.wording import chance, gap, km_between

pytestmark = pytest.mark.usefixtures("explored")


def test_a_document_is_compared_field_by_field():
    def document(title, tags, minutes, latitude, author):
        taken = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(minutes=minutes)
        values = {"title": title, "tags": tags, "taken_at": taken, "latitude": latitude, "author": author}
        return values | {"longitude": 0.0, "description": None, "uploaded_at": None}

    others = [
        document("fete #LanternParade", None, 10, 1.0, "ana"),
        document(None, ["lantern"], -30, None, "bo"),
        document("unrelated", [], 500, 3.0, None),
    ]
    fields = {
        row["field"]: row for row in compare(document("Fête of lanterns", ["x"], 0, 0.0, "ana"), others)
    }
    assert list(fields) == ["title", "tags", "taken_at", "place", "author"]
    assert fields["title"]["summary"] == "shares 2 of 3 words: lanterns (2), fête (1)"
    assert fields["tags"]["shared"] == []
    assert (fields["taken_at"]["nearest_seconds"], fields["taken_at"]["median_seconds"]) == (600, 1800)
    assert fields["place"]["summary"] == "111 km from the nearest, typically 222 km"
    assert fields["author"]["same"] == 1


def test_wording():
    assert [gap(1), gap(90), gap(7200), gap(400 * 86_400)] == [
        "1 second",
        "90 seconds",
        "2 hours",
        "13 months",
    ]
    assert [chance(0.99999), chance(0.5), chance(0)] == ["over 0.999", "0.500", "under 0.001"]
    paris, lyon = {"latitude": 48.8567, "longitude": 2.3508}, {"latitude": 45.7597, "longitude": 4.8422}
    assert km_between(paris, lyon) == pytest.approx(392.2, abs=0.1)


def test_a_document_has_its_stored_score(explored, sample, cli):
    first, second, *_ = posts = sample.posts(cluster="c011")
    found = explored.explain(second["id"])
    assert (found["score"], found["event"]["id"], found["compared_with"]) == (
        second["score"],
        "e010",
        len(posts) - 1,
    )
    assert found["fields"][0]["shared"][0] == {"word": "photo", "documents": len(posts) - 1}
    assert f"{second['score']:.3f}" in cli("explain", second["id"]).out
    assert "began the cluster c011" in cli("explain", first["id"]).out
    assert explored.explain("m0")["document"]["id"] == sample.comments[0]["document"]


def test_an_event_has_each_merge_with_the_comments_behind_it(explored, sample, cli):
    found = explored.explain("e000")
    assert [(merge["cluster"], merge["probability"]) for merge in found["merges"]] == [
        (cluster["id"], cluster["evidence"]["probability"]) for cluster in sample.clusters[2:0:-1]
    ]
    sides = {"c002": ({"c002"}, {"c001"}), "c001": ({"c001", "c002"}, {"c000"})}
    for merge in found["merges"]:
        assert len(merge["examples"]) == 3
        for comment in merge["examples"]:
            one, other = sides[merge["cluster"]]
            assert comment["cluster"] in one | other
            homes = {row["cluster"] for row in sample.posts(author=comment["commenter"])}
            assert homes & (other if comment["cluster"] in one else one)
            assert comment["commenter"] != comment["author"]
    assert all(text in cli("explain", "e000").out for text in ("c002", "5 comments", "“Nice”"))


def test_two_ids_in_one_event_have_the_merges_between_them(explored, sample):
    def steps(*ids):
        found = explored.explain(*ids)
        assert found["together"]
        return [merge["cluster"] for merge in found["merges"]]

    oldest, middle, last = ([row["id"] for row in sample.posts(cluster=f"c01{part}")] for part in range(3))
    assert steps(oldest[0], oldest[1]) == []
    assert steps(last[0], oldest[0]) == ["c012", "c011"]
    assert steps(middle[0], last[0]) == steps("c011", "e012") == ["c012"]


def test_unknown_and_equal_ids_are_refused(explored):
    with pytest.raises(NotFoundError, match="'nothing'"):
        explored.explain("e000", "nothing")
    with pytest.raises(InputError, match="same"):
        explored.explain("e000", "e000")
