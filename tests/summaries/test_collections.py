"""Real collections, through the whole product."""

from datetime import date

from graphevent.summaries.kinds import CLEAR_SCORE


def test_lyons_known_events_lead_under_their_names(workspace, shared_data):
    workspace.run(shared_data / "real/unlabelled/lyon.csv")
    top = workspace.events(limit=20).to_dicts()
    known = {
        **{date(year, 12, 9): ("lumières",) for year in range(2010, 2013)},
        date(2010, 1, 8): ("neige", "snow"),
        date(2011, 7, 14): ("artifice", "fireworks"),
        date(2012, 10, 13): ("zombie",),
    }
    for day, words in known.items():
        names = [
            event["name"].lower() for event in top if event["start"].date() <= day <= event["end"].date()
        ]
        assert any(word in name for word in words for name in names), (day, names)
    assert "album" not in {event["kind"] for event in top}


def test_white_sands_has_no_clear_event(workspace, shared_data):
    workspace.run(shared_data / "real/unlabelled/white-sands.csv")
    assert workspace.events()["score"].max() < CLEAR_SCORE
