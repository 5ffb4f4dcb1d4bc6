"""Developments described from their own documents, by what sets them apart within their event."""

from datetime import timedelta

import numpy as np
import polars as pl

from graphevent.core.context import as_times
from graphevent.core.levels.developments import Found, find_developments
from graphevent.core.levels.linkage import likeness_to_rest
from graphevent.summaries.agreement import OWN_WORD
from graphevent.summaries.digest_format import CHARACTERS
from graphevent.summaries.headlines import best_quotes, in_group
from graphevent.summaries.kinds import SHARED_KINDS
from graphevent.summaries.names import as_name, shortened
from graphevent.summaries.sentences import cut_sentences
from graphevent.tables import TIME

# A smaller event is one piece of news.
MIN_DOCUMENTS = 10
HAS_DEVELOPMENTS = pl.col("kind").is_in(SHARED_KINDS) & (pl.col("documents") >= MIN_DOCUMENTS)
DEVELOPMENTS = pl.Schema(
    {
        **dict.fromkeys(("name", "headline", "headline_document", "first_document"), pl.String()),
        **dict.fromkeys(("start", "end"), TIME),
        **dict.fromkeys(("documents", "authors"), pl.Int64()),
        "score": pl.Float64(),
    }
)
_SHORTLIST = 8
_AGREED_SHARE = 0.3
_RARE = 4  # the weight of a word that one post in fifty has
_LATENESS = 0.5
_TAGS_IN_A_NAME = 3
_TELLING_CLAUSE = 0.55
_PLAIN_FORM, _LEAST_NEWS = 0.8, 0.25
# What a development keeps of its score if all its words were told before, by one of so many posts.
_RETOLD, _LEAST_POSTS_TO_TELL = 0.4, 4
# A development starts at its first post that is _SURELY as typical as its best one, or at one that is
# _MAYBE as typical and comes _JUST_BEFORE that.
_SURELY, _MAYBE, _JUST_BEFORE = 0.75, 0.5, timedelta(hours=1)
# A post with this share of the quoted post's words, by weight, tells the same news whatever else it says.
_RETELLS = 0.6


def develop(documents: pl.DataFrame, least: int = 2) -> tuple[np.ndarray, pl.DataFrame]:
    """For documents with their `event`: each one's development from 0, and the developments' rows.

    Documents in a group of fewer than `least` get -1.
    """
    found = find_developments(documents, documents["event"].rank("dense").cast(pl.Int64).to_numpy() - 1)
    is_shared = np.bincount(found.group) >= least
    group_of = np.where(is_shared, np.cumsum(is_shared) - 1, -1)[found.group]
    return group_of, describe_developments(documents, found, group_of)


def describe_developments(documents: pl.DataFrame, found: Found, group_of: np.ndarray) -> pl.DataFrame:
    """One row of DEVELOPMENTS for each group, numbered from 0. Documents of group -1 are left out."""
    if group_of.max(initial=-1) < 0:
        return DEVELOPMENTS.to_frame()
    moment, typical, person = pl.col("moment"), pl.col("typical"), pl.col("person")
    size, merit = pl.col("size"), typical * (1 - pl.col("lateness") / 2)
    shortlist = (size * 2).sqrt().clip(upper_bound=_SHORTLIST) + 0.6
    members = (
        documents.select("id", "author", *CHARACTERS)
        .with_columns(
            document=np.arange(len(group_of)),
            event=group_of,
            person=found.context.person,
            moment=as_times(found.context.moment),
            is_photo=found.is_photo,
            typical=likeness_to_rest(found.vectors, group_of),
        )
        .filter(pl.col("event") >= 0)
        .sort("event", moment, "id")
        .with_columns(
            size=pl.len().over("event"),
            place=pl.int_range(pl.len()).over("event"),
        )
        .with_columns(
            (typical / (size - 1).clip(1)).round(5).clip(0), lateness=_LATENESS * pl.col("place") / size
        )
        .with_columns(is_listed=merit.rank("ordinal", descending=True).over("event") <= shortlist)
    )
    words = _words(members, found)
    headlines, clauses = _quotes(members, words)
    members = members.with_columns(retells=_share_of_quoted(members, headlines, found) >= _RETELLS)
    told = moment.filter(typical >= _SURELY * typical.max()).min()
    may_tell = (typical >= _MAYBE * typical.max()) & (moment >= told - _JUST_BEFORE)
    # Near-copies are so typical of each other that the report which they copy may not seem so.
    is_on_topic = pl.col("is_photo") | may_tell | pl.col("retells")
    facts = members.group_by("event", maintain_order=True).agg(
        first_document=pl.col("id").filter(is_on_topic).first(),
        start=moment.filter(is_on_topic).first(),
        end=moment.last(),
        documents=pl.len(),
        is_photo=pl.first("is_photo"),
        authors=pl.col("author").drop_nulls().n_unique(),
        # Many people who say one thing, and not a loose heap of remarks. One person's posts count for less.
        score=((person.n_unique() * pl.len()).sqrt() - 1)
        * pl.when(pl.first("is_photo")).then(1).otherwise(typical.mean()),
        tags=pl.col("tags")
        .get(typical.arg_max())
        .list.head(_TAGS_IN_A_NAME)
        .list.join(", ")
        .replace("", None),
    )
    # A clause that says much less than the headline, such as "police say", is no name.
    clause = pl.when(pl.col("clause_gist") >= _TELLING_CLAUSE * pl.col("gist")).then("clause")
    # Reports come before prayers and slogans, and new words before those of an earlier development.
    reads_as_news = (pl.col("form") / _PLAIN_FORM).clip(_LEAST_NEWS, 1).fill_null(_LEAST_NEWS)
    news = reads_as_news * (_RETOLD + (1 - _RETOLD) * pl.col("novelty").fill_null(0))
    return (
        facts.join(
            headlines.select("event", "gist", "form", headline="text", headline_document="id"),
            "event",
            "left",
        )
        .join(clauses.select("event", clause="text", clause_gist="gist"), "event", "left")
        .join(_novelty(words, facts), "event", "left")
        .sort("event")
        .with_columns(
            name=pl.coalesce(
                as_name(pl.coalesce(clause, "headline")), shortened(pl.col("tags")), pl.lit("Untitled")
            ),
            score=(pl.col("score") * pl.when("is_photo").then(1).otherwise(news)).round(3),
        )
        .select(DEVELOPMENTS.names())
        .cast(DEVELOPMENTS)
    )


def _words(members: pl.DataFrame, found: Found) -> pl.DataFrame:
    """The words of each group's shortlisted posts, and the `share` of its other posts that have them."""
    place = np.full(len(found.group), -1)
    place[members["document"]] = np.arange(len(members))
    words = found.words.with_columns(place=place[found.words["document"]]).filter(pl.col("place") >= 0)
    words = words.hstack(members.select("event", "size", "is_listed", "is_photo")[words["place"]])
    holders = pl.col("is_new").sum().over(pl.col("event") * 2**32 + pl.col("term"))
    return (
        words.with_columns(
            share=(holders - 1) / (pl.col("size") - 1).clip(1),
            word=in_group(words["event"].to_numpy(), words["stem"].to_numpy()),
        )
        .filter("is_listed")
        .filter(pl.col("word").is_first_distinct())
    )


def _share_of_quoted(members: pl.DataFrame, headlines: pl.DataFrame, found: Found) -> np.ndarray:
    """For each member: how much it has of the words of the post that gives its group's headline."""
    words = found.words.filter("is_new").join(members.select("document", "event", "id"), "document")
    # In an event of near-copies the news is not rare, so all but stop words count for something.
    weight = pl.col("weight") + ~pl.col("is_weak")
    quoted = words.join(headlines, "id", "semi").select(
        "event", "term", share=weight / weight.sum().over("event")
    )
    held = words.join(quoted, ["event", "term"])
    return np.bincount(held["document"], held["share"], len(found.group))[members["document"]]


def _novelty(words: pl.DataFrame, facts: pl.DataFrame) -> pl.DataFrame:
    """How much of what each group agrees on was not agreed by an earlier one of some size."""
    agreed = words.filter(pl.col("share") >= _AGREED_SHARE).join(facts.select("event", "start"), "event")
    told = pl.when(pl.col("size") >= _LEAST_POSTS_TO_TELL).then("start").min().over("term")
    weight = pl.col("share") * pl.col("weight")
    return (
        agreed.with_columns(is_news=(pl.col("start") <= told).fill_null(True))
        .group_by("event")
        .agg(novelty=(weight * pl.col("is_news")).sum() / (weight.sum() + 1e-9))
    )


def _quotes(members: pl.DataFrame, words: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    worth = pl.col("weight") / _RARE
    # Photographers agree on little but the event's name, so a scene is best told by a title that says more.
    scenic = (pl.col("share") + 0.5) * worth**2
    known = words.select(
        "is_weak",
        "word",
        # The event's own name weighs little, but a sentence that has it stands better alone.
        gist=pl.when("is_photo").then(scenic).otherwise(pl.col("share") * worth.sqrt()),
        own=OWN_WORD * (1 - pl.col("share") / _AGREED_SHARE).clip(0) * ~pl.col("is_photo"),
    )
    texts = (pl.col(name).str.slice(0, CHARACTERS[name]) for name in ("title", "description"))
    listed = members.filter("is_listed").select("id", "event", "is_photo", "lateness", *texts, "tags")
    return best_quotes(cut_sentences(listed), known)
