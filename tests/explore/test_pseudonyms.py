import hashlib
import json
import re
import zipfile
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from graphevent.explore.pseudonyms import Pseudonyms

AUTHORS = [
    ["8812345", None, "ana_lima", "Ána Lima"],
    ["12345678@N00", None, None, None],
    ["reddit:alex", "alex", None, "山田太郎"],
    ["2012", None, "the", "Al"],
]
NAMES = Pseudonyms("key", AUTHORS, ["stranger"], ["photo-17"])
SHORT = {NAMES.author(author[0]): letter for author, letter in zip(AUTHORS, "ABCD", strict=True)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT @Ana_Lima: look.@the!", "RT @A: look.@D!"),
        ("ANA LIMA's, ana-lima, analima2012, #ThanksAnaLima, 8812345", "A's, A, A2012, #ThanksA, A"),
        ("by 12345678@N00 and u/alex, or Alex", "by B and u/C, or C"),
        ("昨日山田太郎さんが", "昨日Cさんが"),
        ("the Alexandria of 2012, al dente in Lima", "the Alexandria of 2012, al dente in Lima"),
        ("@nobody@example.social and Stranger", "@person and person"),
        ("see https://x.com/a/status/1 t.co/abc www.a.fr a.example.org!", "see [link] [link] [link] [link]!"),
        ("write to a.b@example.org", "write to [address]"),
        ("photo-17, 552783238415265792, e3f9a1c2b4d5e, 1000000", "post, post, event, 1000000"),
        ("geo:lat=45.764043 at 45.764043, 4.835659 for 3.50", " at 45.76, 4.83 for 3.50"),
    ],
)
def test_people_leave_a_text(text, expected):
    done = re.sub(
        r"(person|post|event)-[a-z2-7]{12}", lambda one: SHORT.get(one[0], one[1]), NAMES.text(text)
    )
    assert done == expected


def test_a_pseudonym_depends_on_the_key_and_on_nobody_else():
    assert (
        Pseudonyms("key", []).author("8812345")
        == NAMES.mention("ANA_LIMA")
        == NAMES.caption("Ána Lima (@ana_lima)")
    )
    assert (NAMES.caption("@ana_lima"), NAMES.caption(""), NAMES.id("")) == (NAMES.author("8812345"), "", "")
    assert Pseudonyms("other", AUTHORS).author("8812345") not in SHORT


def test_a_public_name_can_be_kept_as_a_word():
    kept = Pseudonyms("key", AUTHORS, keep=["ana lima"])
    assert kept.text("#AnaLima, Ana Lima, @ana_lima") == f"#AnaLima, Ana Lima, @{NAMES.author('8812345')}"


def test_the_names_most_often_replaced_are_offered_for_keeping():
    names = Pseudonyms("key", [["1", None, "northair", "North Air"], ["2", None, "bo_berg", None]])
    names.text("Thanks @northair and @bo_berg")
    assert names.advice() is None
    names.text("Bo Berg flew North Air. North Air was late, #northair")
    assert names.advice().endswith('North Air, Bo Berg. To leave one that is public, add --keep "North Air".')


def content(path):
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as archive:
            return "".join(archive.read(name).decode() for name in archive.namelist())
    if path.suffix == ".parquet":
        return pl.read_parquet(path).write_json()
    text = path.read_text(encoding="utf-8")
    return text.partition('id="data"')[2].partition("</script>")[0] if path.suffix == ".html" else text


def test_no_file_holds_a_name_an_id_or_an_exact_place(workspace, cli, tmp_path):
    people = [(f"77{n}00123", f"zq{'aeiou'[n % 5]}x{n}", f"Wyn{'aeiou'[n % 5]} Qoph{n}") for n in range(20)]
    start = datetime(2020, 3, 1, 12, 0, 0, 123_000, tzinfo=UTC)
    posts = pl.DataFrame(
        {
            "id": f"55278323841526{n:04}",
            "author": id,
            "handle": handle,
            "display_name": name,
            "text": f"Harbour fire seen by {people[0][2]} @{people[n - 1][1]} https://blog.invalid/{handle}",
            "tags": f"fire,{people[1][1]}",
            "url": f"https://photos.invalid/{id}/{n}",
            "uploaded_at": start + timedelta(minutes=n),
            "latitude": 45.764043,
            "longitude": 4.835659,
        }
        for n, (id, handle, name) in enumerate(people)
    )
    replies = posts.select(
        "author", id="9" + pl.col("id"), document=pl.col("id").reverse(), text="Thanks " + pl.col("handle")
    )
    workspace.run(posts, comments=replies)
    hashes = [hashlib.sha256(id.encode()).hexdigest()[:12] for id in posts["id"]]
    secrets = [*sum(people, ()), *posts["id"], *hashes, ".invalid", "45.764", "4.835", "00.123", "0123,"]
    files = [
        ("a.html", {}),
        ("a.xlsx", {}),
        ("a.geojson", {}),
        ("a.gexf", {}),
        ("a.graphml", {"events": True}),
    ]
    files += [("a.csv", {"comments": True}), ("a.parquet", {})]
    for name, options in files:
        write = workspace.report if name == "a.html" else workspace.export
        for pseudonymise in (False, True):
            write(tmp_path / name, pseudonymise=pseudonymise, **options)
            text = content(tmp_path / name).lower()
            assert pseudonymise == (not [secret for secret in secrets if secret.lower() in text]), name

    documents, comments = pl.read_parquet(tmp_path / "a.parquet"), pl.read_csv(tmp_path / "a.csv")
    assert set(comments["document_id"]) == set(documents["id"])
    assert set(comments["author"]) == set(documents["mentions"].explode()) == set(documents["handle"])
    assert comments["text"].to_list() == ("Thanks " + comments["author"]).to_list()
    page = json.loads(content(tmp_path / "a.html").partition(">")[2])["events"]
    shown = {(row[0], row[2], event["id"]) for event in page for row in event["shown"]}
    assert shown == set(documents.select("id", "author", "event_id").rows())

    workspace.forget(author=people[5][0])
    said = cli("export", tmp_path / "b.csv", "--pseudonymise").err
    assert set(pl.read_csv(tmp_path / "b.csv")["author"]) < set(documents["author"])
    assert "can still be searched for" in said
    assert "searched" not in cli("export", tmp_path / "b.csv", "--pseudonymise", "--columns", "id").err
