from graphevent.summaries.kinds import CLEAR_SCORE
from tests.summaries.scenes import at, crowd, describe, everyday


def test_kinds_and_their_order():
    album = [
        {"label": "album", "author": "ann", "title": "Wedding", "taken_at": at(n / 10)} for n in range(400)
    ]
    landmark = [
        {
            "label": "landmark",
            "author": f"tourist{n}",
            "title": "Old Cathedral",
            "taken_at": at(n * 170 - 8500),
        }
        for n in range(100)
    ]
    groups = [
        *crowd("large", ["Harbour Regatta"] * 50),
        *crowd("small", ["Poetry Slam"] * 5),
        *album,
        *landmark,
    ]
    events = describe([*everyday(), *groups, *crowd("pair", ["Chess final"] * 2, taken_at=at(900))])
    order = ["large", "small", "pair", "landmark", "album", "everyday0"]
    assert [events[label]["kind"] for label in order] == [
        "event",
        "event",
        "minor",
        "topic",
        "album",
        "minor",
    ]
    scores = [events[label]["score"] for label in order]
    assert scores == sorted(set(scores), reverse=True)
    assert scores[1] >= CLEAR_SCORE > 1 > scores[2]
    assert 35 < events["large"]["score"] <= 50


def test_people_who_happen_to_post_the_usual_on_one_day_are_no_event():
    events = describe([*everyday(), *crowd("usual", [None] * 3, tags=["oldtown"])])
    assert max(event["score"] for event in events.values()) < 1


def test_one_persons_long_trip_is_no_event():
    trip = [{"label": "trip", "author": "ann", "title": "Lapland", "taken_at": at(n * 6)} for n in range(40)]
    assert describe([*everyday(), *trip])["trip"]["kind"] == "album"


def test_posts_without_authors_rank_as_if_each_had_its_own():
    rows = [*everyday(), *crowd("large", ["Harbour Regatta"] * 50), *crowd("small", ["Poetry Slam"] * 6)]
    events = describe([row | {"author": None} for row in rows])
    assert events["large"]["score"] > 35 > events["small"]["score"] >= CLEAR_SCORE
    assert (events["large"]["authors"], events["large"]["documents"]) == (0, 50)


def test_a_collection_of_little_but_one_event_has_that_event():
    regatta = crowd("regatta", ["Harbour Regatta"] * 30)
    assert describe(regatta)["regatta"]["score"] == 30
    events = describe([*regatta, *crowd("snow", ["Snow"] * 10, taken_at=at(4000))])
    assert events["regatta"]["score"] > events["snow"]["score"] >= CLEAR_SCORE


def test_a_collection_of_nothing_but_a_landmark_has_no_event():
    rows = [row | {"taken_at": at(200 * n)} for n, row in enumerate(crowd("dunes", ["The Dunes"] * 30))]
    assert describe(rows)["dunes"]["kind"] == "topic"
