"""A made-up affair: a shipwreck with three pieces of news, a trial two weeks on, and an unrelated fair."""

import random
from datetime import timedelta

import polars as pl

from tests.stages.scenes import START

# Each piece of news: its hour, and the words that everyone uses for it.
NEWS = {
    "aground": (0, "Marigold Skerry ferry storm wreck aground rocks"),
    "rescued": (1, "Marigold Skerry ferry storm wreck lifeboats passengers"),
    "oil": (2, "Marigold Skerry ferry storm wreck diesel leaking"),
    "charged": (350, "Marigold Skerry ferry captain Osric Vane charged negligence"),
    "bail": (351, "Marigold Skerry ferry captain Osric Vane court bail"),
    "fair": (120, "pumpkin fair Alder meadow opens"),
}


def _words(chance: random.Random, count: int) -> list[str]:
    return ["".join(chance.choices("aeioubdklmnprst", k=6)) for _ in range(count)]


def news(*pieces: str, each: int = 8, first: int = 0) -> pl.DataFrame:
    """Posts with ids such as oil-3, each by an author of its own, who adds words of their own."""
    rows = []
    for piece in pieces or NEWS:
        hour, shared = NEWS[piece]
        for number in range(first, first + each):
            chance = random.Random(id := f"{piece}-{number}")
            words = [*shared.split(), *_words(chance, 3), "the"]
            chance.shuffle(words)
            rows.append((id, f"by-{id}", " ".join(words), START + timedelta(hours=hour, minutes=3 * number)))
    return pl.DataFrame(rows, ["id", "author", "text", "created_at"], orient="row")


def chatter(count: int = 120) -> pl.DataFrame:
    chance = random.Random(1)
    rows = [
        (
            f"chat-{number}",
            f"by-chat-{number}",
            " ".join(_words(chance, 5)),
            START + timedelta(hours=chance.uniform(-100, 340)),
        )
        for number in range(count)
    ]
    return pl.DataFrame(rows, ["id", "author", "text", "created_at"], orient="row")


def affair() -> pl.DataFrame:
    return pl.concat([news(), chatter()])
