"""Seeded draws, and the made-up words of synthetic worlds."""

import math
import random
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")

_SYLLABLES = [consonant + vowel for consonant in "bcdfghjklmnprtvwxz" for vowel in "aeiou"]
_FIRST_IDEOGRAPH = 0x4E00
_WORDS_IN_A_LANGUAGE = 100_000
_FIRST_NAME = 6 * _WORDS_IN_A_LANGUAGE


class Chance(random.Random):
    def flip(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """Uniform in the logarithm."""
        return low * (high / low) ** self.random()

    def around(self, median: float, sigma: float) -> float:
        return median * math.exp(self.gauss(0, sigma))

    def count(self, mean: float) -> int:
        """A whole number with this mean: mostly the two nearest, for rates below 1 mostly none."""
        return int(mean + self.random())

    def rank(self, count: int, head: float = 2.0) -> int:
        """From 0 to count - 1 by Zipf's law; a larger `head` flattens the first ranks."""
        return int(head * ((count / head + 1) ** self.random() - 1))

    def popular(self, items: Sequence[Item], head: float = 2.0) -> Item:
        return items[self.rank(len(items), head)]

    def some(self, items: Sequence[Item], probability: float) -> list[Item]:
        return [item for item in items if self.random() < probability]


@cache
def _spell(number: int, unspaced: bool) -> str:
    if unspaced:
        return chr(_FIRST_IDEOGRAPH + number * 7919 % 2503) + chr(_FIRST_IDEOGRAPH + number * 104729 % 2999)
    number, first = divmod(number * 7919 % 729_000 + number // 729_000 * 729_000, 90)
    number, second = divmod(number, 90)
    word = _SYLLABLES[first] + _SYLLABLES[second] + _SYLLABLES[number % 90]
    return word + _SYLLABLES[number // 90 % 90] if number >= 90 else word


class Lexicon:
    """Up to six languages that number their meanings alike, the commonest first, and share all names."""

    def __init__(self, chance: Chance, unspaced: bool = False) -> None:
        self.chance, self.unspaced = chance, unspaced
        self.space = "" if unspaced else " "
        self.size = int(chance.scale(4_000, _WORDS_IN_A_LANGUAGE))
        self.head = chance.scale(1, 8)
        self.names_made = 0

    def word(self, meaning: int, language: int = 0) -> str:
        return _spell(
            meaning + (language * _WORDS_IN_A_LANGUAGE if meaning < _FIRST_NAME else 0), self.unspaced
        )

    def words(self, meanings: Sequence[int], language: int = 0) -> list[str]:
        return [self.word(meaning, language) for meaning in meanings]

    def filler(self, count: int) -> list[int]:
        rank = self.chance.rank
        return [rank(self.size, self.head) for _ in range(count)]

    def content(self, count: int) -> list[int]:
        """Ordinary words that carry meaning, and so turn up by chance elsewhere."""
        return [60 + self.chance.rank(self.size - 60, 150) for _ in range(count)]

    def name(self, parts: int = 1, ordinary: float = 0.0) -> list[int]:
        """A new name, each part of which may be an ordinary word."""
        self.names_made += parts
        fresh = range(_FIRST_NAME + self.names_made - parts, _FIRST_NAME + self.names_made)
        plain = self.filler if self.chance.flip(0.3) else self.content
        return [plain(1)[0] if self.chance.flip(ordinary) else meaning for meaning in fresh]
