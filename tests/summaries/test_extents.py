from datetime import UTC, datetime

import numpy as np
import pytest

from graphevent.summaries.places import find_place, nearest_towns
from tests.summaries.scenes import at, crowd, describe


def test_wrong_clocks_and_late_uploads_move_neither_end():
    rows = crowd("it", ["Regatta"] * 6)
    a_year_out = [{"label": "it", "author": "careless", "taken_at": at(n / 100 - 8760)} for n in range(300)]
    unset = {
        "label": "it",
        "author": "new",
        "taken_at": datetime(2000, 1, 1, tzinfo=UTC),
        "uploaded_at": at(60),
    }
    event = describe([*rows, *a_year_out, unset])["it"]
    assert (event["start"], event["end"]) == (at(0), at(5))


@pytest.mark.parametrize("pieces", [1, 7])
def test_a_large_event_starts_with_its_first_post_and_ends_with_its_last(pieces):
    rows = [{"label": "it", "author": f"a{n}", "uploaded_at": at(n / 7)} for n in range(500)]
    event = describe(rows, pieces)["it"]
    assert abs(event["start"] - at(0)).total_seconds() < 0.002
    assert abs(event["end"] - at(499 / 7)).total_seconds() < 0.002


def located(points: list[tuple[float, float]], unlocated: int = 0) -> tuple:
    rows = crowd("it", ["Regatta"] * (len(points) + unlocated))
    for row, (latitude, longitude) in zip(rows, points, strict=False):
        row.update(latitude=latitude, longitude=longitude)
    event = describe(rows)["it"]
    return event["latitude"], event["longitude"], event["place"]


def test_a_wrong_geotag_does_not_move_the_point():
    points = [(45.75, 4.83), (45.76, 4.83), (45.77, 4.83), (45.76, 4.83), (-33.9, 151.2)]
    assert located(points) == (45.76, 4.83, "Lyon, France")


def test_points_on_both_sides_of_the_date_line_are_one_place():
    assert abs(located([(-16.8, 179.99), (-16.8, -179.99), (-16.8, 179.98)])[1]) > 179.9


def test_scattered_or_rare_geotags_give_no_point():
    assert located([(45.8, 4.8), (-33.9, 151.2), (40.7, -74.0)]) == (None, None, None)
    assert located([(45.8, 4.8)], unlocated=25) == (None, None, None)


def test_points_are_named_by_the_city_and_not_by_its_district():
    points = np.array([(40.758, -73.985), (48.858, 2.294), (32.79, -106.27), (-45, -130), (np.nan, np.nan)])
    assert nearest_towns(*points.T)["place"].to_list() == [
        "New York City, United States",
        "Paris, France",
        "near Alamogordo, United States",
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("text", "latitude"),
    [
        ("paris", 48.9),
        ("Paris, US", 33.7),
        ("Portland, Maine", 43.7),
        ("koln", 50.9),
        ("Cologne", 50.9),
        ("東京", 35.7),
    ],
)
def test_towns_are_found_by_any_of_their_names(text, latitude):
    assert find_place(text).latitude == pytest.approx(latitude, abs=0.1)


@pytest.mark.parametrize("text", ["", ",", ".*", "|", "Nowhere-on-Sea", "Lyon, Peru"])
def test_an_unknown_town_is_not_guessed(text):
    assert find_place(text) is None
