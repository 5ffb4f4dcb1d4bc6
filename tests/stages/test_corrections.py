"""`join`, `detach` and `rename`."""

import random

import polars as pl
import pytest

from graphevent import InputError, NotFoundError
from graphevent.graph.readiness import resolve_event
from tests.stages.scenes import (
    album,
    assert_sound,
    comments,
    contents,
    event_node,
    events_by_author,
    homes,
)


def test_corrections_outlast_merges_and_rebuilds(albums, store, cli, monkeypatch):
    albums.run(comments=comments(("cy", "di-snow-1")))
    was, home = events_by_author(store), homes(store)
    assert cli("join", was["bo"], was["ana"], "--json").json == {"event": was["ana"]}
    assert cli("rename", was["bo"], "Ours' `name`").status == 0
    alone = cli("detach", home["di-snow-0"][0], "--json").json["event"]
    expected = was | {"bo": was["ana"], "di": alone}
    monkeypatch.setattr("graphevent.stages.merge.BATCH_CLUSTERS", 1)
    for step in (
        lambda: albums.run(comments=comments(("di", "cy-race-1"))),
        lambda: albums.merge(theta=0.9),
        lambda: albums.merge(strategy="all"),
    ):
        step()
        assert events_by_author(store) == expected
        assert event_node(store, was["ana"])["name"] == "Ours' `name`"
        assert_sound(store)
    assert albums.join(alone, was["cy"]) == was["cy"]
    albums.rename(was["ana"], "")
    assert "Ours" not in event_node(store, was["ana"])["name"]


def test_corrections_outlast_a_reset_with_another_model(albums, store):
    albums.run(comments=comments(("cy", "di-snow-1")))
    was = events_by_author(store)
    albums.rename(albums.join(was["ana"], was["bo"]), "Kept")
    alone = albums.detach(clusters_by_author(store)["cy"])
    # The pass would put this in the detached cluster.
    albums.load(album("race", "cy", 4).with_columns(id="late" + pl.col("id")))
    for _ in range(2):
        albums.cluster(reset=True)
        albums.merge()
        now = events_by_author(store)
        assert (now["ana"], now["bo"], now["cy"]) == (was["ana"], was["ana"], alone)
        assert (event_node(store, now["bo"])["name"], event_node(store, alone)["documents"]) == ("Kept", 4)
        assert [resolve_event(store, was[name])[0] for name in ("bo", "cy")] == [now["ana"], now["di"]]
        assert_sound(store)


def test_an_event_keeps_its_id_and_name_when_its_oldest_cluster_is_detached(albums, store):
    was, home = events_by_author(store), homes(store)
    event = albums.join(was["bo"], was["cy"])
    albums.rename(event, "Kept")
    alone = albums.detach(home["bo-jazz-0"][0])
    albums.merge(theta=0.9)
    assert events_by_author(store) == was | {"cy": event, "bo": alone}
    assert (event_node(store, event)["name"], alone != event) == ("Kept", True)
    albums.join(event, was["ana"])
    assert resolve_event(store, event)[0] == was["ana"]
    assert_sound(store)


def test_bad_corrections_change_nothing(albums, store):
    before, event = contents(store), events_by_author(store)["ana"]
    for error, attempt in (
        (NotFoundError, lambda: albums.join(event, "e0")),
        (NotFoundError, lambda: albums.detach(event)),
        (NotFoundError, lambda: albums.rename("", "name")),
        (InputError, lambda: albums.rename(event, "n" * 501)),
        (NotFoundError, lambda: albums.forget(author=["ana", "nobody"])),
        (InputError, albums.forget),
    ):
        with pytest.raises(error):
            attempt()
    assert contents(store) == before


def test_a_joined_event_spans_both_its_parts(workspace, store):
    crowd, straggler = (
        [album("snow", f"p{number}", 0) for number in range(6)],
        album("race", "late", 200, size=1),
    )
    workspace.run(pl.concat([*crowd, straggler]))
    was = events_by_author(store)
    joined = workspace.join(was["p0"], was["late"])
    (event,) = workspace.events().filter(id=joined).to_dicts()
    assert (event["end"] - event["start"]).days == 200


def clusters_by_author(store):
    return {name.partition("-")[0]: cluster for name, (cluster, _) in homes(store).items()}


def test_each_detached_leader_gets_an_id_of_its_own(albums, store):
    was, cluster = events_by_author(store), clusters_by_author(store)
    albums.join(albums.join(was["ana"], was["bo"]), was["cy"])
    alone = {name: albums.detach(cluster[name]) for name in ("ana", "bo")}
    assert events_by_author(store) == was | alone | {"cy": was["ana"]}
    assert (alone["ana"] in was.values(), alone["bo"]) == (False, was["bo"])
    assert_sound(store)


def test_joining_undoes_a_detach_and_both_ids_resolve(albums, store):
    was = events_by_author(store)
    event = albums.join(was["ana"], was["bo"])
    alone = albums.detach(clusters_by_author(store)["ana"])
    assert albums.join(alone, event) == event == was["ana"]
    assert {resolve_event(store, name)[0] for name in (alone, event, was["bo"])} == {event}


def test_a_detached_cluster_takes_its_own_name_back(albums, store):
    was = events_by_author(store)
    albums.rename(was["bo"], "Jazz night")
    assert event_node(store, albums.join(was["ana"], was["bo"]))["name"] == "Jazz night"
    albums.detach(clusters_by_author(store)["bo"])
    assert event_node(store, was["bo"])["name"] == "Jazz night"
    assert "kite" in event_node(store, was["ana"])["name"].lower()


@pytest.mark.parametrize("seed", range(3))
def test_random_corrections_do_what_they_say_and_every_id_ever_given_resolves(albums, store, seed):
    chance, cluster = random.Random(seed), clusters_by_author(store)
    group, given = {name: {name} for name in cluster}, set()
    for _ in range(14):
        events = events_by_author(store)
        given |= set(events.values())
        one, other = chance.sample(sorted(cluster), 2)
        if len(group[one]) > 1 and chance.random() < 0.6:
            albums.detach(cluster[one])
            group = {name: members - {one} for name, members in group.items()} | {one: {one}}
        else:
            albums.join(events[one], events[other])
            group |= dict.fromkeys(group[one] | group[other], group[one] | group[other])
        events = events_by_author(store)
        assert {name: {n for n in events if events[n] == events[name]} for name in events} == group
    assert {resolve_event(store, name)[0] for name in given} <= set(events.values())
    assert_sound(store)


def test_a_cluster_never_takes_back_an_id_that_another_event_bears(albums, store):
    was, cluster = events_by_author(store), clusters_by_author(store)
    albums.join(was["bo"], was["cy"])
    for leaving in ("bo", "ana"):
        albums.detach(cluster[leaving])
        albums.join(cluster["ana"], cluster["bo"])
    assert albums.detach(cluster["bo"]) not in was.values()
    assert events_by_author(store)["cy"] == was["bo"]
    assert_sound(store)


def test_an_id_that_a_detached_cluster_left_behind_follows_its_event(albums, store):
    was, cluster = events_by_author(store), clusters_by_author(store)
    albums.join(was["bo"], was["cy"])
    albums.detach(cluster["bo"])
    albums.join(was["ana"], was["bo"])
    for person in ("ana", "bo"):
        albums.forget(author=person)
        assert resolve_event(store, was["bo"])[0] == events_by_author(store)["cy"]
