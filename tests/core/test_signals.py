"""What every signal must keep to. Stored models depend on each golden value.

After adding a feature or a version, `python -m tests.core.test_signals` adds its values, and no more.
"""

import base64
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from graphevent.core import tuning
from graphevent.core.comment_links import COMMENTERS, PAIRS, CommentLinks, index_links
from graphevent.core.merging.scoring import Rounds, measured
from graphevent.core.model import Model
from graphevent.core.network import Scorer, network_of
from graphevent.core.profiles import HEADER, SECTION, unpack
from graphevent.core.signals import FIRST, LATEST, SIGNALS, signals_of
from graphevent.core.window import Window
from graphevent.errors import ModelError
from graphevent.training.worlds import post_world
from tests.core import town

GOLDEN = Path(__file__).with_name("golden_features.json")
FORMAT_1 = [base64.b64decode(line) for line in GOLDEN.with_name("format_1_profiles.txt").read_text().split()]
VERSIONS = [(name, version) for name, kind in SIGNALS.items() for version in range(1, kind.latest + 1)]
BY_COSINE = Scorer(("cosine",), network_of([np.array([[8, -3]])], np.zeros(1)), 0.5)
LINKS = CommentLinks(
    pl.DataFrame(town.PAIRS, PAIRS, orient="row"), pl.DataFrame(town.COMMENTERS, COMMENTERS, orient="row")
)


def packed(signals):
    return Window(town.DOCUMENTS, 0, signals).packed_profiles(np.array(town.CLUSTER_OF))


def all_pairs(signals, profiles):
    rounds = Rounds(Model(signals, BY_COSINE, BY_COSINE), unpack(profiles), index_links(LINKS, town.IDS))
    groups = rounds.candidates(np.array(town.GROUP_OF)).groups
    return measured(signals, groups, np.column_stack(np.triu_indices(len(groups), 1)))


def digests(name, version):
    """For each of a signal's features, a weighted mean over the town's pairs, and how many lack it."""
    signals, signal = signals_of({name: version}), SIGNALS[name](version)
    result = Window(town.DOCUMENTS, 0, signals).run_pass(Model(signals, BY_COSINE, BY_COSINE), record=True)
    seen = all_pairs(signals, packed(signals))
    of_pairs = signal.features(seen.groups, seen.pairs, seen.measures)
    assert sorted(of_pairs) == sorted(signal.pair_features)
    columns = {
        f"pass {feature}": result.features[feature][result.candidates >= 0]
        for feature in signal.pass_features
    }
    columns |= {f"pair {feature}": of_pairs[feature] for feature in signal.pair_features}
    return {
        f"{name} {version} {feature}": [
            round(float(np.nansum(values * (1 + np.arange(len(values)) % 5)) / len(values)), 5),
            int(np.isnan(values).sum()),
        ]
        for feature, values in columns.items()
    }


@pytest.mark.parametrize(("name", "version"), VERSIONS)
def test_features_keep_their_golden_values(name, version):
    golden = json.loads(GOLDEN.read_text())
    expected = {
        key: pytest.approx(value, abs=2e-4)
        for key, value in golden.items()
        if key.startswith(f"{name} {version} ")
    }
    assert digests(name, version) == expected


def test_no_two_signals_share_a_mark_a_fact_or_a_feature():
    for names_of in (
        lambda kind: [kind.name[:4]],
        lambda kind: kind.facts.names,
        lambda kind: kind.pass_features,
        lambda kind: kind.pair_features,
    ):
        names = [name for kind in SIGNALS.values() for name in names_of(kind)]
        assert len(set(names)) == len(names)


def test_a_model_gets_the_features_that_it_names_in_its_own_order():
    names = ("gap", "cosine", "larger_share")
    seen = all_pairs(LATEST, packed(LATEST))
    assert np.array_equal(seen.features(names)[:, ::-1], seen.features(names[::-1]))
    assert np.allclose(seen.features(names)[:, 1] ** 2, seen.measures["cosine"])


def test_a_file_that_names_no_signals_gets_the_first_definitions():
    content = Model(LATEST, BY_COSINE, BY_COSINE).to_json()
    assert Model.from_json(content).signals == LATEST != FIRST
    del content["signals"]
    assert Model.from_json(content).signals == FIRST


def test_no_model_is_given_another_versions_window_or_clusters():
    with pytest.raises(ValueError, match="the window was read for"):
        Window(town.DOCUMENTS).run_pass(Model(FIRST, BY_COSINE, BY_COSINE))
    for signals, profiles in ((FIRST, packed(LATEST)), (LATEST, FORMAT_1)):
        with pytest.raises(ModelError, match=r"signal 'terms'.*cluster --reset"):
            all_pairs(signals, profiles)


def assert_same(one, other):
    assert one.facts.tobytes() == other.facts.tobytes()
    for name, (offsets, entries) in one.lists.items():
        assert np.array_equal(offsets, other.lists[name].offsets)
        for field in entries.dtype.names or ():
            assert np.allclose(entries[field], other.lists[name].entries[field], rtol=0, atol=1e-5)


def test_format_1_profiles_read_as_todays_do_alone_or_among_them():
    today = packed(FIRST)
    mixed = [pair[place % 2] for place, pair in enumerate(zip(FORMAT_1, today, strict=True))]
    for profiles in (FORMAT_1, mixed):
        read, expected = unpack(profiles), unpack(today)
        assert np.allclose(read.facts["place"], expected.facts["place"])
        read.facts["place"] = expected.facts["place"]
        assert_same(read, expected)
        assert read.versions == expected.versions


def test_an_unknown_section_is_skipped_and_an_absent_one_is_missing():
    whole = packed(LATEST)
    unknown = np.array([(b"odou", 7, 3)], SECTION).tobytes() + b"abc"
    assert_same(unpack([p[: HEADER.itemsize] + unknown + p[HEADER.itemsize :] for p in whole]), unpack(whole))

    fewer = packed([signal for signal in LATEST if signal.name not in ("people", "place")])
    read = unpack([whole[0], fewer[1], whole[2]])
    assert (
        np.isnan(read.facts["authors"]).tolist() == np.isnan(read.facts["place"][:, 0]).tolist() == [0, 1, 0]
    )
    assert (np.diff(read.lists["people"].offsets) > 0).tolist() == [1, 0, 1]
    assert read.facts["documents"].tolist() == [5, 5, 5]


def test_a_profile_that_is_cut_short_is_not_read_past_its_end():
    with pytest.raises(ValueError, match="cut short"):
        unpack([packed(LATEST)[0][:-9]])


def test_profiles_are_bounded():
    profiles = Window(post_world(4, 3000).documents).profiles(np.arange(3000) % 7)
    assert np.diff(profiles.terms.offsets).tolist() == [tuning.PROFILE_TERMS[2]] * 7
    assert np.diff(profiles.lists["people"].offsets).tolist() == [tuning.PROFILE_AUTHORS] * 7


if __name__ == "__main__":
    values = {key: value for version in VERSIONS for key, value in digests(*version).items()}
    lines = (
        f"{json.dumps(key)}: {value}" for key, value in (values | json.loads(GOLDEN.read_text())).items()
    )
    GOLDEN.write_text("{\n" + ",\n".join(lines) + "\n}\n")
