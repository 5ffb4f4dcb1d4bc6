import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphevent.core.profiles import unpack
from graphevent.core.window import Window
from graphevent.summaries.digest_format import pack_digests, unpack_digests
from graphevent.summaries.digests import MAX_PEOPLE, MAX_POSTERS, digest_clusters
from graphevent.summaries.events import DESCRIPTIONS, describe_documents, describe_events
from graphevent.summaries.kinds import KINDS
from graphevent.summaries.samples import sample_events
from graphevent.training.worlds import photo_world, post_world
from tests.summaries.scenes import at, chatter, crowd, describe, everyday, frame


def test_a_digest_is_bounded_however_large_its_cluster():
    window = Window(frame(crowd("it", ["長" * 3000] * 400, description="語" * 3000, tags=["字" * 50] * 60)))
    (digest,) = digest_clusters(window, np.zeros(400, np.int64))
    assert len(digest) < 64_000


@pytest.mark.parametrize("clusters", [1, 3, 40])
@pytest.mark.parametrize("size", [MAX_PEOPLE, MAX_POSTERS])
def test_an_event_has_the_same_sample_however_it_was_cut(clusters, size):
    rows = crowd("it", ["Regatta"] * 200) * 2 if size == MAX_PEOPLE else chatter(200)
    cluster_of = np.random.default_rng(clusters).permutation(len(rows)) % clusters
    digests = unpack_digests(digest_clusters(Window(frame(rows)), cluster_of))
    heard = sample_events(np.zeros(clusters, np.int64), digests).excerpts["person"]
    assert heard.tolist() == sorted({zlib.crc32(row["author"].encode()) >> 1 for row in rows})[:size]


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


# Three people's photos of a regatta, as release 1 of the digest stored them.
_VERSION_1 = bytes.fromhex(
    "030000000003000000ffffffff8f221d41ffffffff97221d41cfc4c33b01000000ffffffff97221d41ffffffff97221d41ff"
    "ffffff97221d41043d0a37425c8f9a40140000007595caa201000000ffffffff93221d41ffffffff93221d41ffffffff9322"
    "1d41043d0a37425c8f9a4014000000e3a5cdd501000000ffffffff8f221d41ffffffff8f221d41ffffffff8f221d41043d0a"
    "37425c8f9a4014000000486172626f757220526567617474611f1f1f6432486172626f757220526567617474611f1f1f6431"
    "486172626f757220526567617474611f1f1f6430"
)


def test_a_digest_of_version_1_reads_alone_and_beside_new_ones():
    rows = crowd("it", ["Harbour Regatta"] * 3, latitude=45.76, longitude=4.83)
    window, together = Window(frame(rows)), np.zeros(3, np.int64)
    (new,) = digest_clusters(window, together)
    profiles = unpack(window.packed_profiles(together) * 3)
    old, *others = describe_events(
        np.arange(3), [_VERSION_1, new, _VERSION_1], profiles, np.full(3, 3)
    ).to_dicts()
    assert others == [old, old]
    assert (old["name"], old["kind"], old["score"], old["place"]) == (
        "Harbour Regatta",
        "event",
        3,
        "Lyon, France",
    )
    assert (old["start"], old["end"]) == (at(0), at(2))


def test_a_lone_document_has_a_short_digest_that_loses_nothing(monkeypatch):
    window, packed = Window(post_world(1, 1500).documents), []
    monkeypatch.setattr("graphevent.summaries.digests.pack_digests", lambda whole: packed.append(whole))
    digest_clusters(window, np.minimum(np.arange(len(window.documents)) % 1200, 1100))
    (whole,) = packed
    digests = pack_digests(whole)
    again = unpack_digests(digests)
    assert [bytes(part) for part in again] == [bytes(part) for part in whole]
    assert whole.excerpts["rising"][:, 0].any()
    assert len(b"".join(digests)) < len(b"".join(map(bytes, whole))) - 50 * 800


def test_any_groups_of_documents_can_be_described_against_the_rest():
    rows = [*everyday(), *crowd("it", ["Harbour Regatta"] * 9)]
    (event,) = describe_documents(Window(frame(rows)), np.array([-1] * 300 + [0] * 9)).to_dicts()
    assert event == describe(rows)["it"]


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
        assert event["headline_document"] in (members if event["headline"] else [None])
        assert 0 < len(event["representatives"]) == len(set(event["representatives"]) & set(members))
