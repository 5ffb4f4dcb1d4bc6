"""A stream that is cut anywhere gives the rows of the whole."""

import gzip
import io
import json
import random
import time
import zipfile

import polars as pl
import pytest

from graphevent.readers import ReadOptions, stage
from graphevent.readers.following import pipe
from graphevent.readers.following.lines import WHOLE, next_lines, says_nothing
from graphevent.readers.following.parts import Position
from graphevent.readers.following.whole_files import has_its_end

TEXTS = ["plain", 'a "quoted", word', "two\nlines, here", "café ☕", "the\n\nend"] * 2
ROWS = [
    {"id": f"p{n}", "author": "ana", "time": f"2024-05-{n + 13} 10:00", "text": text}
    for n, text in enumerate(TEXTS)
]
TABLE = pl.DataFrame(ROWS).write_csv()


def toot(row):
    status = {"id": row["id"], "created_at": "2024-05-13T10:00:00Z", "content": row["text"]}
    return f"event: update\ndata: {json.dumps(status | {'account': {'acct': 'ana'}})}\n\n:thump\n"


def skeet(row):
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": row["id"]}
    event = {
        "did": "did:plc:a",
        "time_us": 1715594400000000,
        "commit": commit | {"record": {"text": row["text"]}},
    }
    return json.dumps(event) + "\n"


STREAMS = {
    "csv": TABLE.encode(),
    "csv under a title": f"My export\n\n{TABLE}".replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": TABLE.encode("utf-16"),
    "tsv with a bare quote": (
        "id\ttime\ttext\n" + "".join(f"p{n}\t2024-05-13\t{chr(34) * (n == 1)}so {n}\n" for n in range(9))
    ).encode(),
    "dates that only the first row settles": (
        'id,time,text,tags\na,05/13/2024,x,"one,two"\n'
        + "".join(f"b{n},05/0{n}/2024,y,new york\n" for n in (1, 2, 3))
    ).encode(),
    "jsonl": "".join(json.dumps(row) + "\n" for row in ROWS).encode().rstrip(),
    "mastodon": (":)\n" + "".join(map(toot, ROWS))).encode(),
    "jetstream": ("".join(map(skeet, ROWS[:5])) + "cut off\n" + "".join(map(skeet, ROWS[5:]))).encode(),
}


def rows_of(sources, folder, **options):
    staged = stage(sources, folder, ReadOptions(**options))
    places = pl.read_csv(staged.rejects)["place"].to_list() if staged.rejects else []
    return [row for piece in staged.documents for row in pl.read_parquet(piece).rows()], places


@pytest.mark.parametrize("name", STREAMS)
def test_a_stream_that_is_cut_anywhere_gives_the_rows_and_rejects_of_the_whole(name, tmp_path):
    data = STREAMS[name]
    (tmp_path / "whole").write_bytes(data)
    expected, expected_places = rows_of([tmp_path / "whole"], tmp_path / "staged")
    position, rows, places = Position(), [], []
    for end in [*sorted(random.Random(name).sample(range(len(data)), 9)), len(data)]:
        last = "take" if end == len(data) else "leave"
        lines = next_lines("s", lambda at, size, end=end: data[at:end][:size], position, {}, last)
        if lines is None:
            continue
        position = lines.after
        if not says_nothing(lines):
            found, rejected = rows_of([source := lines.source()], tmp_path / str(end), watching=True)
            rows, places, position.learned.format = rows + found, places + rejected, source.format
    assert len(expected) >= 4
    assert (sorted(rows), places) == (sorted(expected), expected_places)


def packed(kind):
    file = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("posts.csv", TABLE)
    elif kind == "parquet":
        pl.DataFrame(ROWS).write_parquet(file)
    return (
        file.getvalue()
        or {
            "gzip": gzip.compress(TABLE.encode()),
            "json": json.dumps([*ROWS, {"text": "] }"}], indent=1).encode(),
            "xml": b"<photos>\n" + b'<photo id="1"></photo>\n' * 9 + b"</photos>",
        }[kind]
    )


@pytest.mark.parametrize("kind", ["zip", "parquet", "gzip", "json", "xml"])
def test_other_formats_are_read_whole_and_only_when_they_have_their_end(kind, tmp_path):
    data, path = packed(kind), tmp_path / "file"
    assert next_lines("s", lambda at, size: data[at:][:size], Position(), {}, "leave") == WHOLE
    whole = []
    for end in [*range(20, len(data) - 1, len(data) // 12), len(data)]:
        path.write_bytes(data[:end])
        whole += [end] * has_its_end(path)
    assert whole == [len(data)]


class Endless(io.RawIOBase):
    given = 0

    def read(self, size):
        self.given += 1
        return json.dumps(ROWS[0] | {"id": self.given}).encode() + b"\n"


def test_a_batch_of_one_row_judges_its_long_id_by_the_rows_before(tmp_path):
    def time_of_last(*rows):
        data, position = b"id,text,date\n", Position()
        for id, clock in rows:
            data += f"{id},x,2024-05-18 {clock}\n".encode()
            lines = next_lines("x", lambda at, size: data[at : at + size], position, {}, "leave")  # noqa: B023
            staged = stage([lines.source()], tmp_path, ReadOptions(watching=True))
            position = lines.after
        return pl.read_parquet(staged.documents[0])["uploaded_at"].dt.strftime("%H:%M:%S").item()

    tweet, minute = 1791891529397178370, 60_000 * 2**22  # 18:00:07 UTC
    others = [(tweet // 2, "08:00:00"), (tweet // 3, "08:30:00")]
    assert time_of_last(*others, (tweet, "09:00:07")) == "09:00:07"
    assert time_of_last((tweet, "09:00:07"), (tweet + minute, "09:01")) == "18:01:07"


def wait_until_still(stream):
    given = -1
    while given != (given := stream.given):
        time.sleep(0.1)


def test_a_pipe_is_read_only_so_far_ahead_and_what_was_read_outlasts_the_watch(tmp_path, monkeypatch):
    for module in ("pipe", "backlog", "lines"):
        monkeypatch.setattr(f"graphevent.readers.following.{module}.BATCH_LINES", 32)
    with pipe.PipeFeed(stream := Endless(), tmp_path, ReadOptions()) as feed:
        while stream.given < 64:
            wait_until_still(stream)
        wait_until_still(stream)
        assert stream.given == 64
        feed.acknowledge(None, feed.take())
        while stream.given < 96:
            wait_until_still(stream)
        wait_until_still(stream)
    ids = []
    with pipe.PipeFeed(io.BytesIO(), tmp_path, ReadOptions()) as feed:
        while not feed.has_ended:
            for lines in feed.take():
                ids += [json.loads(record)["id"] for record in lines.records]
                feed.acknowledge(None, [lines])
    assert (ids, list(tmp_path.iterdir())) == (list(range(33, 97)), [])
