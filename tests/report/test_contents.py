from copy import deepcopy

import numpy as np
import pytest

from graphevent.errors import InputError, NotReadyError
from graphevent.explore.places import to_a_kilometre
from graphevent.progress import SILENT
from graphevent.report import contents as reading
from graphevent.report.atlas import atlas
from graphevent.report.writing import write_report


def test_a_small_collection_is_there_whole(written):
    assert (written.reported.events_left_out, written.reported.documents_left_out) == (0, 0)
    assert written.reported.bytes == written.path.stat().st_size
    shown = {(event["id"], row[0], row[2]) for event in written.contents.events for row in event["shown"]}
    assert shown == set(written.documents.rows())


def test_networks_agree_with_the_graph(written):
    for event in written.contents.events:
        network = event["network"]
        posted = dict(written.documents.filter(event=event["id"])["author"].value_counts().rows())
        assert dict(network["authors"]).items() <= posted.items()
        assert all(also == (name in posted) for name, also in network["others"])
        names = [name for name, _ in network["authors"] + network["others"]]
        drawn = {
            (names[commenter], names[author], comments) for commenter, author, comments in network["links"]
        }
        links = written.links.filter(event=event["id"]).drop("event").rows()
        assert drawn == {link for link in links if link[1] in dict(network["authors"])}


@pytest.mark.parametrize("less", [60_000, 250_000])
def test_a_report_is_trimmed_to_its_size(written, tmp_path, less):
    contents, limit = deepcopy(written.contents), written.reported.bytes - less
    reported = write_report(contents, tmp_path / "small.html", None, limit)
    assert (tmp_path / "small.html").stat().st_size <= limit
    assert reported.documents + reported.documents_left_out == len(written.documents)
    assert (reported.events_left_out > 0) == (less > 100_000)
    assert contents.events[0]["shown"][:3] == written.contents.events[0]["shown"][:3]
    assert all(reply[0] < len(event["shown"]) for event in contents.events for reply in event["replies"])


def test_a_place_is_rounded_to_about_a_kilometre_at_any_latitude():
    for latitude in range(-85, 86, 5):
        east = {to_a_kilometre(latitude + 0.003, 10 + step / 1000)[1] for step in range(1000)}
        assert 0.7 < np.diff(sorted(east)).min() * 111.2 * np.cos(np.radians(latitude)) < 1.6


def test_better_events_show_more_documents():
    allowed = reading.allowances(np.array([900, 2, 900, *[900] * 500]), 10_000)
    assert 9_000 < allowed.sum() <= 10_000
    assert allowed[0] > allowed[2] > allowed[-1] > allowed[1] == 2


def test_the_map_has_land_where_the_outlines_lack_a_country():
    drawn = atlas(np.array([47.5]), np.array([19.05]))
    assert sum(abs(north - 47.5) + abs(east - 19.05) < 1 for _, north, east in drawn["towns"]) == 40

    def holds(triangle: list, point: tuple) -> bool:
        return bool((np.linalg.solve([*triangle, [1, 1, 1]], [*point, 1]) >= 0).all())

    solid = [patch for patch in drawn["patches"] if np.linalg.det([*patch, [1, 1, 1]])]
    assert any(holds(patch, (19.63, 47.07)) for patch in solid)
    assert not any(holds(patch, (90.0, 15.0)) for patch in solid)


def test_the_command(workspace, cli, tmp_path, monkeypatch):
    page, table = tmp_path / "page.html", tmp_path / "photos.csv"
    page.write_text("earlier")
    with pytest.raises(NotReadyError):
        workspace.report(page)
    assert page.read_text() == "earlier"

    rows = [
        f"{n},{'Harbour Regatta' if n < 30 else 'Snow'},2024-{6 + n // 30 * 5}-15 12:{n:02}"
        for n in range(40)
    ]
    table.write_text("\n".join(["id,title,taken_at", *rows]))
    workspace.run(table)
    for name in (table, tmp_path / "absent" / "page.html"):
        with pytest.raises(InputError):
            workspace.report(name)
    assert table.read_text().startswith("id,")
    assert "Europe/Paris" in cli("report", page, "--timezone", "Mars").err
    assert "--limit" in cli("report", page, "--limit", 0).err

    reported = cli("report", page, "--limit", 1, "--json").json
    assert reported["events"] == 1
    assert reported["events_left_out"] == len(workspace.events()) - 1 > 0
    assert "Harbour Regatta" in page.read_text(encoding="utf-8")
    assert "Left out" in cli("report", page, "--limit", 1).out

    monkeypatch.setattr(reading, "MAX_DOCUMENTS", 12)
    best = reading.read_contents(workspace._session.store, 1, SILENT).events[0]
    assert len({row[0] for row in best["shown"]}) == len(best["shown"]) < best["documents"]
    assert [row[0] for row in best["shown"][:5]] == workspace.events()["representatives"][0].to_list()
