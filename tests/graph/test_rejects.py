"""What `forget` does to rejected rows, and says of a server that is not ours."""

import csv
import json

import pytest

from graphevent import Workspace
from graphevent.graph.needles import Needles
from graphevent.graph.rejects import remove_rejects
from graphevent.progress import Progress
from tests.graph.posts import documents_table

NEEDLES = Needles(
    ["ana", "José", "at://did:x/1", None, ""],
    ["Fish & chips\nat the café 🎉", "今日は東京で桜を見ました。きれい"],
)
HEADER = ["source", "place", "reason", "content"]


def rows_after_removal(folder, *contents):
    path = folder / "rejects" / "a.csv"
    path.parent.mkdir()
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HEADER, *(["a.json", "line 1", "no time", text] for text in contents)])
    remove_rejects(folder, NEEDLES)
    if not path.exists():
        return None
    with path.open(encoding="utf-8", newline="") as file:
        return [row[3] for row in csv.reader(file)][1:]


@pytest.mark.parametrize(
    "content",
    [
        "7,ANA,hello",
        '{"text":"hi\\n@Ana!"}',
        json.dumps({"by": "josé"}),
        '{"uri":"at:\\/\\/did:x\\/1"}',
        json.dumps({"text": "RT: Fish & chips\nat the café 🎉"}),
        json.dumps({"content": "<p>Fish &amp; <b>chips</b><br>at the caf&eacute; 🎉</p>"}),
        "引用今日は東京で桜を見ました。きれいですね",
    ],
)
def test_a_row_goes_however_it_spells_a_name_or_a_text(tmp_path, content):
    others = ["banana,anabel", 'at://did:x/12,"fish\r\nand chips"', "\\ud83d"]
    assert rows_after_removal(tmp_path, others[0], content, *others[1:]) == others


def test_a_file_with_no_row_left_goes(tmp_path):
    assert rows_after_removal(tmp_path, "ana") is None


def test_on_a_named_server_forget_says_what_may_remain(workspace, database, tmp_path):
    notes, progress = [], Progress()
    progress.note = notes.append
    with Workspace(tmp_path / "unmade", address=database.address, progress=progress) as named:
        named.load(documents_table(2))
        named.forget(author="a0")
    assert "transaction logs, indexes" in notes[-1]
    assert not named.folder.exists()
