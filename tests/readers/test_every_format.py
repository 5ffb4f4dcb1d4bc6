"""The checks that every format passes, on the same posts."""

import bz2
import gzip
import io
import lzma
import random
import zipfile
from contextlib import suppress

import pytest

from benchmarks.exports import WRITERS, posts
from graphevent.errors import InputError
from graphevent.readers import FORMAT_NAMES
from graphevent.readers.source import zstd

POSTS = posts(12, seed=3)
POSTS[0] = POSTS[0]._replace(text='Fête 🎆, "quoted" & more;\nsecond \\ line ]} 100%')
BINARY = ("excel", "parquet", "bluesky-repo")
TEXT_FORMATS = [name for name in FORMAT_NAMES if name not in BINARY]
# These have no ids, and name their owner in another file.
DOWNLOADS = ("instagram-download", "facebook-download")
WITHOUT_TAGS = ("reddit", "telegram", "telethon", "instagram", *DOWNLOADS)
every_format = pytest.mark.parametrize("name", FORMAT_NAMES)


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/posts", content)
        archive.writestr("export/README", "About this export\n")
    return file.getvalue()


@every_format
def test_is_recognised_from_content_and_gives_the_posts(load, name):
    loaded = load(WRITERS[name](POSTS))
    assert [report.format for report in loaded.reports] == [name]
    for row, post in zip(loaded.documents.sort("uploaded_at").to_dicts(), POSTS, strict=True):
        assert (row["description"], row["uploaded_at"].timestamp()) == (post.text, post.seconds)
        assert row["tags"] == (None if name in WITHOUT_TAGS else [post.tag])
        if name not in DOWNLOADS:
            author = {"bluesky-repo": "did:plc:owner", "telethon": f"user{post.author}"}.get(
                name, post.author
            )
            assert (row["id"].rpartition("/")[2], row["author"]) == (post.id, author)
    assert load(WRITERS[name](POSTS), format=name).documents.equals(loaded.documents)


@every_format
def test_order_repeats_and_piece_size_change_nothing(load, name, use_tiny_pieces):
    expected = load(WRITERS[name](POSTS)).documents
    use_tiny_pieces()
    loaded = load(WRITERS[name](random.Random(0).sample(POSTS + POSTS[:3], 15)))
    assert loaded.documents.equals(expected)
    assert loaded.count("repeated") == 3


@every_format
def test_compression_changes_nothing(load, name):
    content = WRITERS[name](POSTS)
    packed = [pack(content) for pack in (gzip.compress, bz2.compress, lzma.compress, zstd.compress, zipped)]
    loaded = load(*packed)
    assert loaded.documents.equals(load(content).documents)
    assert loaded.count("repeated") == 4 * len(POSTS)


@every_format
def test_labels_and_prefix(load, write, name):
    content = WRITERS[name](POSTS)
    first = load(content).column("id")[0]
    loaded = load(content, prefix="a-", labels=write("labels.csv", f"id,event\n{first},fair\n"))
    assert loaded.documents.drop_nulls("label").select("id", "label").rows() == [(f"a-{first}", "fair")]


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_byte_order_marks_and_windows_line_ends(load, name):
    text = WRITERS[name](POSTS).decode().replace("\r\n", "\n").replace("\n", "\r\n")
    expected = load(WRITERS[name](POSTS)).documents
    assert load(text.encode("utf-8-sig")).documents.equals(expected)
    assert load(text.encode("utf-16")).documents.equals(expected)


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_a_cut_off_end_costs_one_reject(load, name):
    content = WRITERS[name](posts(203))
    whole, loaded = load(content), load(content[: content.rindex(b"1500000000000001415") + 5])
    assert loaded.count("rejected") == 1
    assert loaded.documents.height >= 200
    assert loaded.documents.equals(whole.documents.join(loaded.documents, on="id", how="semi").sort("id"))


@every_format
def test_damaged_files_load_or_are_refused(load, name):
    content, outcomes = WRITERS[name](POSTS[:4]), 0
    inserts = [
        b'"',
        b",",
        b"\n",
        b"\t",
        b"{",
        b"}",
        b"[",
        b"]",
        b"\\",
        b"<",
        b"&",
        b"\x00",
        b"\xff",
        b"null",
        b"9" * 30,
    ]
    for seed in range(4):
        draw, damaged = random.Random(seed), bytearray(content)
        for _ in range(draw.randint(1, 4)):
            start = draw.randrange(len(damaged))
            damaged[start : start + draw.choice([0, 1, 9])] = draw.choice(inserts)
        with suppress(InputError):
            outcomes += load(bytes(damaged)).count("rows") > 0
    # These are damaged beyond use by almost any change: binary, or all on one line.
    assert outcomes or name in BINARY or content.strip().count(b"\n") == 0
