"""The mix of worlds that the shipped model learns from. A seed gives one world; its last digit, the kind."""

from dataclasses import replace

import polars as pl

from graphevent.tables import COMMENT_KINDS, in_arrival_order
from graphevent.training.worlds.chance import Chance, Lexicon
from graphevent.training.worlds.photos import PhotoStyle, photo_world
from graphevent.training.worlds.posts import PostStyle, post_world
from graphevent.training.worlds.world import World

KINDS = ("calendar", "news", "city", "crises", "calendar", "news", "library", "stream", "sample", "sagas")
# Added to a seed, so that a sample is not of a world that is also used whole.
_OTHER_WORLDS = 30_000


def kind_of(seed: int) -> str:
    return KINDS[seed % len(KINDS)]


def mixed_world(seed: int) -> World:
    chance, kind = Chance(f"mix {seed}"), kind_of(seed)
    if kind != "sample":
        generate = _photos if kind in ("calendar", "city", "library") else _posts
        return _with_reactions(generate(seed, chance, kind), chance)
    if chance.flip(0.3):
        world = _photos(seed, chance, chance.choice(("calendar", "city")))
    else:
        world = _posts(seed, chance, chance.choice(("news", "crises", "stream", "stream", "stream")))
    return _some_of(world, int(chance.scale(40, 600)), chance)


def thin_world(seed: int) -> World:
    """A small export of many events. Each has too few posts to burst, and yet they are not one story."""
    chance = Chance(f"thin {seed}")
    if chance.flip(0.75):
        world = pointed_world(seed + _OTHER_WORLDS)
    else:
        world = _posts(seed + _OTHER_WORLDS, chance, chance.choice(("news", "sagas", "crises")))
    return _some_of(world, int(chance.scale(100, 1500)), chance)


def _some_of(world: World, count: int, chance: Chance) -> World:
    count = min(count, len(world.documents))
    if chance.flip(0.3):
        return world.keeping(world.documents.slice(chance.randint(0, len(world.documents) - count), count))
    return world.keeping(world.documents[sorted(chance.sample(range(len(world.documents)), count))])


def _photos(seed: int, chance: Chance, kind: str) -> World:
    documents = int(chance.scale(4_000, 20_000))
    style = PhotoStyle(
        per_day=chance.scale(15, 3000),
        cities=int(chance.scale(5, 150)),
        album_size=chance.scale(3, 14),
        crowds=chance.uniform(1.1, 2.2),
        outings=chance.choice((0, 0, 0, chance.uniform(0, 0.4))),
        regulars=chance.uniform(0.25, 0.85),
        backlog=chance.scale(0.002, 0.05),
        comments=chance.scale(0.1, 1.2),
        languages=chance.choice((1, 1, 2, 4)),
        unspaced=chance.flip(0.05),
    )
    if kind == "city":
        documents //= 2
        style = replace(
            style,
            per_day=chance.scale(1.5, 150),
            cities=chance.choice((1, 1, 1, 3)),
            album_size=chance.scale(0.5, 8),
            outings=chance.uniform(0.55, 1),
        )
    elif kind == "library":
        documents //= 4
        style = replace(
            style,
            per_day=chance.scale(0.2, 20),
            cities=chance.randint(1, 12),
            album_size=chance.scale(4, 40),
            outings=chance.uniform(0, 0.6),
            owners=int(chance.scale(1, 20)),
            backlog=chance.scale(0.05, 1),
        )
    odds = {
        "comments": 0.35,
        "tags": 0.1,
        "title": 0.08,
        "description": 0.25,
        "latitude": 0.15,
        "author": 0.07,
    }
    missing = [field for field, odd in odds.items() if chance.flip(odd)]
    missing += ["title", "description", "tags"][: chance.randint(2, 3)] if chance.flip(0.08) else []
    missing += ["longitude"] if "latitude" in missing else []
    missing += (
        [chance.choice(("taken_at", "uploaded_at"))] if chance.flip(0.5 if kind == "city" else 0.2) else []
    )
    return photo_world(seed, documents, style).without(*missing)


def _posts(seed: int, chance: Chance, kind: str) -> World:
    documents = int(chance.scale(3_000, 12_000))
    style = PostStyle(
        per_day=chance.scale(200, 8000),
        event_size=chance.scale(10, 80),
        size_spread=chance.uniform(1, 1.7),
        event_hours=chance.scale(1.5, 16),
        chatter=chance.uniform(0.02, 0.35) if chance.flip(0.65) else 0,
        related=chance.uniform(0.1, 0.55),
        languages=chance.choice((1, 1, 1, 2, 3)),
        copies=chance.scale(0.05, 0.5),
        on_topic=chance.uniform(0.15, 0.6),
        length=chance.scale(9, 26),
        replies=chance.scale(0.1, 8),
        keyword=chance.flip(0.1),
        unspaced=chance.flip(0.06),
    )
    if kind == "crises":
        events = chance.scale(4, 40)
        style = replace(
            style,
            per_day=documents / events / chance.scale(0.6, 100),
            event_size=documents / events,
            size_spread=chance.uniform(0.1, 1.4),
            event_hours=chance.scale(5, 60),
            chatter=chance.choice((0, 0, 0.02, 0.1)),
            related=chance.uniform(0, 0.4),
            languages=chance.randint(1, 5),
            on_topic=chance.uniform(0.1, 0.45),
            subplots=chance.uniform(0, 0.5),
        )
    elif kind == "sagas":
        style = replace(
            style,
            per_day=documents / chance.scale(4, 30),
            size_spread=chance.uniform(1.5, 2.1),
            event_hours=chance.scale(6, 30),
            related=chance.uniform(0.05, 0.4),
            on_topic=chance.uniform(0.1, 0.4),
        )
    elif kind == "stream":
        documents //= 2
        style = replace(
            style,
            per_day=chance.scale(10, 200_000),
            event_size=chance.scale(3, 30),
            chatter=chance.uniform(0.5, 1),
            languages=chance.randint(1, 5),
            length=chance.scale(7, 50),
            keyword=chance.flip(0.4),
        )
    missing = [field for field, odd in {"comments": 0.6, "author": 0.25}.items() if chance.flip(odd)]
    return post_world(seed, documents, style).without(*missing)


def pointed_world(seed: int) -> World:
    """Posts that say plainly what they are about, among events that have much in common."""
    chance, sort = Chance(f"pointed {seed}"), seed % 4
    documents = int(chance.scale(2_500, 7_000))
    style = PostStyle(
        per_day=documents / chance.scale(5, 30),
        event_size=chance.scale(15, 70),
        size_spread=chance.uniform(0.7, 1.3),
        event_hours=chance.scale(4, 50),
        chatter=chance.choice((0, chance.uniform(0, 0.2), chance.uniform(0.2, 0.7))),
        related=chance.uniform(0.05, 0.4),
        siblings=chance.uniform(0.1, 0.4),
        twins=chance.uniform(0.05, 0.3),
        focus=chance.uniform(0.5, 1),
        ordinary=chance.uniform(0.3, 0.7),
        offhand=chance.scale(0.005, 0.08),
        copies=chance.scale(0.08, 0.4),
        on_topic=chance.uniform(0.25, 0.6),
        length=chance.scale(6, 16),
        replies=chance.scale(0.1, 3),
        unspaced=chance.flip(0.05),
        verbatim=chance.uniform(0, 0.7),
        evergreen=chance.uniform(0, 0.5) if sort in (0, 3) else 0,
    )
    if sort == 1:  # the headlines of a few days
        style = replace(
            style,
            per_day=documents / chance.scale(1, 6),
            event_hours=chance.scale(1, 8),
            chatter=chance.choice((0, 0, chance.uniform(0, 0.3))),
            on_topic=chance.uniform(0.4, 0.8),
            length=chance.scale(5, 10),
            blur=chance.choice((0, chance.scale(1, 12))),
        )
    elif sort == 2:  # opinions on what is trending
        style = replace(
            style,
            per_day=documents / chance.scale(2, 14),
            event_size=chance.scale(6, 25),
            size_spread=chance.uniform(0.6, 1.1),
            event_hours=chance.scale(0.4, 4),
            chatter=chance.choice((0, 0, chance.uniform(0, 0.3))),
            focus=chance.uniform(0.1, 0.8),
            offhand=chance.uniform(0.05, 0.3),
            copies=chance.scale(0.03, 0.2),
            on_topic=chance.uniform(0.15, 0.45),
            length=chance.scale(12, 45),
            unspaced=chance.flip(0.5),
        )
    elif sort == 3 and chance.flip(0.75):  # a forum, where few posts are about an event
        style = replace(
            style,
            per_day=chance.scale(60, 600),
            event_size=chance.scale(2, 10),
            size_spread=chance.uniform(0.9, 1.4),
            chatter=chance.uniform(0.55, 0.9),
            evergreen=chance.uniform(0.4, 0.9),
            event_hours=chance.scale(10, 60),
            siblings=chance.uniform(0, 0.1),
            copies=chance.scale(0.02, 0.2),
            on_topic=chance.uniform(0.15, 0.45),
        )
    missing = [field for field, odd in {"comments": 0.8, "author": 0.25}.items() if chance.flip(odd)]
    world = post_world(seed, documents, style)
    if chance.flip(0.2):
        world = World(_with_a_flood(world.documents, chance), world.comments)
    return _with_reactions(world.without(*missing), chance)


def crowded_world(seed: int) -> World:
    """A busy calendar, where many events are photographed at once."""
    chance = Chance(f"crowded {seed}")
    style = PhotoStyle(
        per_day=chance.scale(200, 4000),
        cities=int(chance.scale(15, 150)),
        album_size=chance.scale(4, 12),
        crowds=chance.uniform(1.2, 2),
        regulars=chance.uniform(0.3, 0.8),
        comments=chance.scale(0.15, 0.8),
    )
    world = photo_world(seed, int(chance.scale(10_000, 22_000)), style)
    return world.without(*chance.some(["comments"], 0.5))


def bare_world(seed: int) -> World:
    """Photos without words or a time taken, and posts without a clock time."""
    chance, sort = Chance(f"bare {seed}"), seed % 4
    if sort < 2:
        style = PhotoStyle(per_day=chance.scale(60, 1000), outings=chance.choice((0, 0, 0.2)), comments=0)
        world = photo_world(seed, int(chance.scale(4_000, 9_000)), style).without("comments")
        return world.without(*(("taken_at",) if sort else ("title", "description", "tags")))
    world = pointed_world(seed // 4) if chance.flip(0.4) else _posts(seed, chance, "news")
    documents, comments = world.without("comments")
    day = pl.col("uploaded_at").dt.truncate("1d")
    dated = documents.with_columns(day.first() if sort == 2 or chance.flip(0.3) else day)
    return World(in_arrival_order(dated).head(5_000), comments)


def lone_world(seed: int) -> World:
    """An export of one story, or of a few: its name is everywhere, and so never bursts."""
    chance = Chance(f"lone {seed}")
    documents, events = int(chance.scale(70, 3_000)), chance.choice((1, 1, 1, 2, 3))
    style = PostStyle(
        per_day=documents / events / chance.scale(3, 60),
        event_size=documents / events,
        size_spread=0,
        event_hours=chance.scale(3, 40),
        chatter=chance.choice((0, 0, 0.05)),
        related=0,
        focus=chance.random(),
        languages=chance.choice((1, 1, 2)),
        on_topic=chance.uniform(0.1, 0.45),
        subplots=chance.uniform(0, 0.3),
        verbatim=chance.uniform(0, 0.7),
        largest=1,
    )
    return post_world(seed, documents, style).without("comments", *chance.some(["author"], 0.25))


def _with_a_flood(documents: pl.DataFrame, chance: Chance) -> pl.DataFrame:
    """For a while, many of the posts are one text."""
    lexicon, start = Lexicon(chance), chance.randrange(len(documents))
    text = " ".join(lexicon.words(lexicon.filler(chance.randint(5, 14))))
    row, rows = pl.int_range(pl.len()), int(chance.scale(10, 600))
    flooded = row.is_between(start, start + rows) & (row % chance.randint(2, 6) > 0)
    return documents.with_columns(
        description=pl.when(flooded).then(pl.lit(text)).otherwise("description"),
        tags=pl.when(~flooded).then("tags"),
        label=pl.when(flooded).then(pl.lit("flood")).otherwise("label"),
    )


def _with_reactions(world: World, chance: Chance) -> World:
    """Some sources also keep reposts and favourites, which onlookers leave more than participants do."""
    if world.comments.is_empty() or chance.flip(0.7):
        return world
    label_of = dict(world.documents.select("id", "label").iter_rows())
    took_part = set(world.documents.select("author", "label").iter_rows())
    odds = {True: (3, 2, 1), False: (3, chance.scale(2, 6), chance.scale(1, 12))}
    kinds = [
        chance.choices(COMMENT_KINDS, odds[(author, label_of[parent]) in took_part])[0]
        for author, parent in world.comments.select("author", "parent").iter_rows()
    ]
    return World(world.documents, world.comments.with_columns(kind=pl.Series(kinds)))


def awkward_world(seed: int) -> World:
    """Posts that the mix seldom draws: very dense, without spaces, a short slice, or full of bots."""
    chance, sort = Chance(f"awkward {seed}"), seed % 6
    style = PostStyle(
        per_day=chance.scale(8_000, 50_000) if sort < 2 else chance.scale(100, 5_000),
        event_size=chance.scale(15, 70),
        size_spread=chance.uniform(1.1, 1.7),
        event_hours=chance.scale(3, 16),
        chatter=chance.uniform(0, 0.3),
        copies=chance.scale(0.1, 0.4),
        on_topic=chance.uniform(0.25, 0.6),
        length=chance.scale(8, 20),
        unspaced=sort == 2 or chance.flip(0.15),
    )
    world = post_world(seed, int(chance.scale(6_000, 16_000)) if sort < 2 else 5_000, style)
    documents = world.documents
    if sort in (3, 4):
        count = int(chance.scale(40, 400))
        world = world.keeping(documents.slice(chance.randint(0, len(documents) - count), count))
    elif sort == 5:
        world = World(_with_a_bot(documents, chance), world.comments)
    return world.without(*chance.some(["comments"], 0.7), *chance.some(["author"], 0.15))


def _with_a_bot(documents: pl.DataFrame, chance: Chance) -> pl.DataFrame:
    """One account makes many of the posts from a template, and an app may sign them all."""
    lexicon = Lexicon(chance)
    template, signature = (" ".join(lexicon.words(lexicon.content(chance.randint(3, 9)))) for _ in range(2))
    by_bot = pl.int_range(pl.len()) % chance.randint(2, 15) == 0
    text = pl.when(by_bot).then(f"{template} " + pl.col("id")).otherwise("description")
    return documents.with_columns(
        description=text + f" {signature}" * chance.flip(0.5),
        author=pl.when(by_bot).then(pl.lit("robot")).otherwise("author"),
        tags=pl.when(~by_bot).then("tags"),
        label=pl.when(by_bot).then("id").otherwise("label"),
    )
