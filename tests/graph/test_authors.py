"""Who is one Author, and what a user may call them."""

import pytest

from graphevent import InputError, NotFoundError
from graphevent.graph.authors import find_author
from tests.graph.posts import NOON, comment, ids, load_rows, post
from tests.graphs import graph_lines, wipe

ON_X = post("900000001", author="alex", platform="twitter")
ON_REDDIT = post("abc", author="alex", platform="reddit")


def posters(store):
    rows = store.run_text("MATCH (a)-[:POSTED|WROTE]->(n) RETURN n.id AS post, a.id AS author")
    return {row["post"]: row["author"] for row in rows}


@pytest.mark.parametrize("loads", [[[ON_X, ON_REDDIT]], [[ON_X], [ON_REDDIT]], [[ON_REDDIT], [ON_X]]])
def test_equal_names_on_two_platforms_are_two_people(workspace, store, loads):
    for rows in loads:
        load_rows(workspace, *rows)
    assert load_rows(workspace, ON_X, ON_REDDIT).unchanged == 2
    by = posters(store)
    assert [find_author(store, name) for name in ("twitter:alex", "reddit:alex")] == [
        by["900000001"],
        by["abc"],
    ]
    assert len(ids(store, "Author")) == 2
    with pytest.raises(InputError, match=r"2 people.*reddit:alex and twitter:alex"):
        find_author(store, "alex")
    # As our own export writes them.
    assert (
        load_rows(workspace, *(row | {"author": by[row["id"]]} for row in (ON_X, ON_REDDIT))).unchanged == 2
    )


def test_forgetting_one_namesake_leaves_the_other(workspace, store):
    load_rows(workspace, ON_X, ON_REDDIT)
    with pytest.raises(InputError, match="2 people"):
        workspace.forget(author="alex")
    assert workspace.forget(author="reddit:alex").documents == 1
    assert posters(store) == {"900000001": find_author(store, "alex")}


def test_forget_does_not_choose_between_one_persons_id_and_anothers_handle(workspace, store):
    load_rows(workspace, ON_X | {"author": "77", "handle": "Alex"}, ON_REDDIT)
    with pytest.raises(InputError, match="reddit:alex and twitter:77"):
        workspace.forget(author="alex")
    workspace.forget(author="twitter:alex")
    assert ids(store, "Author") == {"alex"}


def test_a_table_means_a_platforms_people_only_where_something_shows_it(workspace, store):
    cases = {
        2: [post("t1", author="alex")],
        1: [comment("c1", "abc", author="alex"), post("t1", author="alex")],
    }
    for people, rows in cases.items():
        wipe(store)
        for row in (ON_REDDIT, *rows):
            load_rows(workspace, row)
        assert len(ids(store, "Author")) == people
    load_rows(workspace, post("p", author="12345@N01", platform="flickr"), post("q", author="12345@N01"))
    assert posters(store)["p"] == posters(store)["q"] == "12345@N01"


def test_a_comment_in_a_table_is_by_the_person_on_its_documents_platform(workspace, store):
    load_rows(workspace, ON_X, ON_REDDIT)
    load_rows(workspace, comment("x", "900000001", author="alex"), comment("r", "abc", author="alex"))
    by = posters(store)
    assert (by["x"], by["r"], len(ids(store, "Author"))) == (by["900000001"], by["abc"], 2)


def test_loading_again_fills_in_names_and_details_and_a_handle_finds_its_author(workspace, store):
    thread = [post("a", author="77"), post("r", "a"), comment("c", "a")]
    details = {"links": ["https://example.org/x"], "mentions": ["bo"], "likes": 0, "quoted": "q"}
    full = [row | details for row in thread]
    full[0] |= {"handle": "BBCBreaking", "display_name": "BBC Breaking News"}
    full[1] |= {"tags": ["bridge"], "latitude": 1.0, "longitude": 2.0, "url": "u", "label": "e"}
    load_rows(workspace, *full)
    expected = graph_lines(store)
    wipe(store)
    load_rows(workspace, *thread)
    assert load_rows(workspace, *full).updated == 3
    assert load_rows(workspace, *thread).unchanged == 3
    assert graph_lines(store) == expected
    assert sum("example.org" in line for line in expected) == 3
    assert {find_author(store, name) for name in ("77", "@bbcbreaking", "table:BBCBreaking")} == {"77"}
    with pytest.raises(NotFoundError):
        find_author(store, "BBC")


def test_the_latest_handle_wins(workspace, store):
    later = NOON.replace(year=2025)
    load_rows(
        workspace, post("b", author="7", handle="new", uploaded_at=later), post("a", author="7", handle="old")
    )
    assert store.run_text("MATCH (a:Author) RETURN a.handle AS handle") == [{"handle": "new"}]


def test_forgetting_removes_the_mentions_quotes_and_links_that_lead_to_a_person(workspace, store):
    his = post("900000001", author="7", handle="Zed", platform="twitter")
    others = ["https://example.org/zed/", "https://reddit.com/u/zed", "https://x.com/zed2", "https://x.com/"]
    ends = ("Zed", "zed?s=20", "zed#top", "i/status/900000001?s=1", "i/status/900000001/photo/1")
    links = [*(f"https://x.com/{end}" for end in ends), *others]
    about = {"mentions": ["zed", "bo"], "quoted": "900000001", "links": links}
    elsewhere = post("m", platform="mastodon", mentions=["zed"])
    load_rows(workspace, his, post("a", platform="twitter", **about), comment("c", "a", **about), elsewhere)
    workspace.forget(author="@zed")
    left = store.run_text(
        "MATCH (n:Document|Comment) RETURN [n.mentions, n.links, n.quoted] AS it ORDER BY n.id"
    )
    assert [row["it"] for row in left] == [[["bo"], others, None]] * 2 + [[["zed"], None, None]]
