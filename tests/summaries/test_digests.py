import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphevent.core.profiles import unpack
from graphevent.core.window import Window
from graphevent.summaries.digests import MAX_VOICES, digest_clusters, unpack_digests
from graphevent.summaries.events import DESCRIPTIONS, describe_events
from graphevent.summaries.kinds import KINDS
from graphevent.summaries.samples import sample_events
from graphevent.training.worlds import photo_world
from tests.summaries.scenes import at, crowd, describe, everyday, frame


def test_a_digest_is_bounded_however_large_its_cluster():
    window = Window(frame(crowd("it", ["長" * 3000] * 400, description="語" * 3000, tags=["字" * 50] * 60)))
    (digest,) = digest_clusters(window, np.zeros(400, np.int64))
    assert len(digest) < 64_000


@pytest.mark.parametrize("clusters", [1, 3, 40])
def test_an_event_hears_the_same_voices_however_it_was_cut(clusters):
    rows = crowd("it", ["Regatta"] * 200) * 2
    cluster_of = np.random.default_rng(clusters).permutation(len(rows)) % clusters
    digests = unpack_digests(digest_clusters(Window(frame(rows)), cluster_of))
    heard = sample_events(np.zeros(clusters, np.int64), digests).excerpts["voice"]
    assert heard.tolist() == sorted({zlib.crc32(row["author"].encode()) for row in rows})[:MAX_VOICES]


@pytest.mark.parametrize("seed", range(3))
def test_an_event_reads_the_same_in_any_grouping(seed):
    rows = [*everyday(), *crowd("it", ["Harbour Regatta", "Harbour Regatta: boats", "IMG_1"] * 20)]
    whole, shattered = describe(rows)["it"], describe(rows, pieces=9, seed=seed)["it"]
    for field in ("name", "kind", "start", "end", "documents", "authors"):
        assert shattered[field] == whole[field]
    assert shattered["score"] == pytest.approx(whole["score"], rel=0.05)


def test_borrowed_documents_are_in_no_digest():
    window = Window(frame([*everyday(5), *crowd("it", ["Regatta"] * 2)]), borrowed=5)
    (digest,) = digest_clusters(window, np.array([-1] * 5 + [0, 0]))
    assert sample_events(np.array([0]), unpack_digests([digest])).texts["id"].sort().to_list() == ["d5", "d6"]


def test_a_description_does_not_depend_on_the_events_described_with_it():
    documents = photo_world(1, 1500).documents
    cluster_of = np.unique(documents["label"].to_numpy(), return_inverse=True)[1]
    window = Window(documents)
    digests, profiles = digest_clusters(window, cluster_of), window.packed_profiles(cluster_of)

    def described(clusters: slice) -> list[dict]:
        some = unpack(profiles[clusters])
        return describe_events(
            np.arange(len(some.facts)), digests[clusters], some, some.facts["authors"]
        ).to_dicts()

    together = described(slice(None))
    assert described(slice(None, None, -1))[::-1] == together
    assert described(slice(5, 6)) == together[5:6]


def test_no_clusters_give_no_rows():
    nothing = np.zeros(0, np.int64)
    assert describe_events(nothing, [], unpack([]), nothing).schema == DESCRIPTIONS


_TEXT = st.none() | st.text(max_size=30) | st.text("ab #@'1\x1f\n花火ｱﷺ", max_size=30)
_DOCUMENT = st.fixed_dictionaries(
    {
        "label": st.sampled_from("xyz"),
        "author": st.none() | st.sampled_from("abcd"),
        "title": _TEXT,
        "description": _TEXT,
        "tags": st.none() | st.lists(st.text(max_size=8), max_size=3),
        "uploaded_at": st.integers(-(10**5), 10**5).map(at),
    }
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(_DOCUMENT, min_size=1, max_size=12))
def test_any_documents_give_whole_descriptions(rows):
    rows = [row | {"id": f"\x1f{row['label']} {number}"} for number, row in enumerate(rows)]
    for label, event in describe(rows, pieces=2).items():
        members = {row["id"]: row["uploaded_at"] for row in rows if row["label"] == label}
        assert event["name"].strip()
        assert event["kind"] in KINDS
        assert event["score"] >= 0
        assert event["documents"] == len(members)
        assert min(members.values()) <= event["start"] <= event["end"] <= max(members.values())
        assert 0 < len(event["representatives"]) == len(set(event["representatives"]) & set(members))
