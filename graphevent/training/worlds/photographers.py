"""Synthetic photographers: how each one titles, tags, places, dates and uploads an album."""

from dataclasses import dataclass

from graphevent.training.worlds.chance import Chance, Lexicon
from graphevent.training.worlds.world import Draft
from graphevent.units import YEAR_HOURS

_KM_IN_A_DEGREE = 111


@dataclass
class Place:
    name: list[int]
    latitude: float
    longitude: float

    def nearby(self, chance: Chance, name: list[int], km: float) -> "Place":
        degrees = km / _KM_IN_A_DEGREE
        return Place(
            name, self.latitude + chance.gauss(0, degrees), self.longitude + chance.gauss(0, degrees)
        )


@dataclass
class Occasion:
    """Anything that gets photographed: an event, or one person's outing."""

    label: str
    name: list[int]  # empty for an outing that has none
    themes: list[int]  # words for its kind, such as "concert" and "live"
    subjects: list[list[int]]  # acts, speakers and sights; each photo shows one
    spots: list[Place]
    region: list[list[int]]  # the names of its city and country
    start: float
    hours: float  # on each day
    days: int = 1


@dataclass(frozen=True)
class Customs:
    """What the photographers of one world tend to do."""

    naming: float  # how readily they write down what they were at
    geotagging: float
    wrong_clocks: float
    second_batches: float
    upload_hours: float
    languages: int
    app_tags: list[list[int]]


class Photographer:
    def __init__(self, name: str, chance: Chance, lexicon: Lexicon, customs: Customs) -> None:
        self.name, self.chance, self.lexicon, self.customs = name, chance, lexicon, customs
        self.language = chance.rank(customs.languages, 0.4)
        self.tagging = chance.uniform(0.2, 1) if chance.flip(0.88) else 0
        self.own_tags = [lexicon.name(1, 0.5) for _ in range(chance.rank(9, 1.5))]
        self.own_tags += [[100 + chance.rank(40)] for _ in range(chance.rank(4))]  # cameras and lenses
        self.own_tags += [[tag] for tag in chance.popular(customs.app_tags)] if chance.flip(0.12) else []
        self.joins_words, self.varies = chance.flip(0.6), chance.scale(0.05, 3)
        self.titles = chance.choices(("file", "name", "subject", "caption", "none"), (3, 3, 2, 3, 0.6))[0]
        self.describes = chance.choices(("none", "album", "signature", "caption"), (5, 2, 1.2, 2))[0]
        self.signature = lexicon.name(2) + lexicon.filler(int(chance.scale(3, 40)))
        self.geotags = chance.flip(customs.geotagging)
        self.place_error = chance.scale(0.02, 0.3) if chance.flip(0.8) else chance.scale(0.5, 8)
        self.clock_error = chance.choice((-9, -8, -5, -3, -1, 1, 3, 6, 8, 12)) if chance.flip(0.15) else 0
        self.delay = chance.around(customs.upload_hours, 1.2)
        self.file_prefix, self.frame = (
            chance.choice(("IMG_", "DSC", "DSCN", "P", "_MG_")),
            chance.randrange(9000),
        )

    def phrase(self, meanings: list[int]) -> str:
        return self.lexicon.space.join(self.lexicon.words(meanings, self.language))

    def tags_for(self, name: list[int]) -> list[str]:
        words = self.lexicon.words(name, self.language)
        return ["".join(words)] if self.joins_words == self.chance.flip(0.85) else words

    def album_tags(self, occasion: Occasion, name: list[int], year: str) -> list[str]:
        chance, tagging = self.chance, self.tagging
        if not tagging:
            return []
        names = [*chance.some(self.own_tags, 0.85), *chance.some(occasion.region, tagging * 0.8)]
        names += [[theme] for theme in chance.some(occasion.themes, tagging * 0.5)]
        names += chance.some([occasion.spots[0].name], tagging * 0.6) + chance.some(
            occasion.subjects[:2], tagging / 3
        )
        names += [[meaning] for meaning in self.lexicon.content(chance.rank(5, 1))]
        tags = [tag for part in names for tag in self.tags_for(part)] + chance.some([year], tagging / 2)
        if name and chance.flip(0.4 + tagging / 2):
            tags += self.tags_for(name) + chance.some(["".join(self.lexicon.words(name)) + year], 0.2)
        return tags

    def visit(self, occasion: Occasion, photos: int) -> list[float]:
        """When the photos were really taken."""
        chance = self.chance
        days = chance.some(range(occasion.days), chance.uniform(0.1, 1)) or [chance.randrange(occasion.days)]
        stay = chance.uniform(0.2, 1) * occasion.hours
        arrives = occasion.start + chance.uniform(0, occasion.hours - stay)
        return sorted(arrives + 24 * chance.choice(days) + chance.uniform(0, stay) for _ in range(photos))

    def uploads(self, taken: list[float], sitting: float | None) -> list[float]:
        chance = self.chance
        if sitting is None and chance.flip(0.07):
            return [hour + chance.around(0.05, 1) for hour in taken]
        hour = max(sitting or -YEAR_HOURS * 99, taken[-1] + min(chance.around(self.delay, 1), 2 * YEAR_HOURS))
        pause = chance.scale(0.02, 0.7) if chance.flip(0.3) else 0
        pace, hours = chance.scale(0.001, 0.05), []
        for _ in taken:
            hour += (
                chance.around(24, 1.3)
                if chance.flip(min(pause, 6 / len(taken)))
                else chance.expovariate(1 / pace)
            )
            hours.append(hour)
        if chance.flip(0.25):
            chance.shuffle(hours)
        return hours

    def clock(self, taken: list[float], uploaded: list[float], fault: float, error: float) -> list[float]:
        """The times that the files claim. A `fault` under 1 picks a way for some or all to be far out."""
        chance, claimed = self.chance, [hour + self.clock_error for hour in taken]
        if fault >= 1:
            return claimed
        share = chance.choice((1, 1, 1, chance.random()))
        if fault < 0.4:
            wrong = uploaded
        elif fault < 0.5:
            wrong = [taken[0] // 24 * 24] * len(taken)
        else:
            wrong = [hour + error for hour in taken]
        return [bad if chance.flip(share) else good for good, bad in zip(claimed, wrong, strict=True)]

    def album(self, occasion: Occasion, photos: int, sitting: float | None) -> list[Draft]:
        """One person's photos of an occasion: mostly one batch, sometimes several, each described afresh.

        An album from a backlog is uploaded at the hour of its `sitting`.
        """
        chance, taken, drafts = self.chance, self.visit(occasion, photos), list[Draft]()
        if chance.flip(0.5):
            chance.shuffle(taken)
        # The chance of a wrong clock is small, and smaller for a backlog, which its owner dates with care.
        fault = chance.random() / self.customs.wrong_clocks * (1 if sitting is None else 4)
        error = chance.choice(
            (
                -24,
                24,
                -730,
                -YEAR_HOURS,
                -chance.scale(100, 10 * YEAR_HOURS),
                -chance.scale(100, 10 * YEAR_HOURS),
            )
        )
        while taken:
            count = chance.randint(1, len(taken)) if chance.flip(self.customs.second_batches) else len(taken)
            uploaded = self.uploads(part := sorted(taken[:count]), sitting)
            drafts += self.batch(occasion, self.clock(part, uploaded, fault, error), uploaded)
            taken = taken[count:]
        return drafts

    def batch(self, occasion: Occasion, taken: list[float], uploaded: list[float]) -> list[Draft]:
        chance, lexicon, photos = self.chance, self.lexicon, len(taken)
        year = str(2012 + int(occasion.start // YEAR_HOURS))
        name = occasion.name if chance.flip(self.customs.naming) else []
        name = name if chance.flip(0.75) else chance.some(name, 0.7)
        tags = self.album_tags(occasion, name, year)
        heading = self.phrase((name or lexicon.content(2)) + chance.some(occasion.region[0], 0.25))
        heading += f" {year}" if chance.flip(0.3) else ""
        blurb = self.phrase(
            name + chance.some(occasion.spots[0].name, 0.6) + lexicon.filler(chance.rank(30, 8))
        )
        titles = self.titles if chance.flip(0.8) else chance.choice(("file", "name", "subject", "caption"))
        geotags, pinned = self.geotags and chance.flip(0.85), chance.flip(0.6)
        drafts = []
        for number, claimed in enumerate(taken):
            if number == 0 or chance.flip(min(0.5, 3 / photos**0.7)):
                subject, spot = chance.popular(occasion.subjects, 3), chance.popular(occasion.spots, 3)
                subject_tags = self.tags_for(subject) if chance.flip(self.tagging * 0.7) else []
                subject_tags += self.tags_for(spot.name) if chance.flip(self.tagging * 0.3) else []
                if number == 0 or not pinned:
                    where = spot.nearby(chance, [], self.place_error)
            self.frame += 1 + chance.rank(8, 1)
            if titles == "file":
                title = f"{self.file_prefix}{self.frame % 10_000:04}"
            elif titles == "name":
                title = f"{heading} {number + 1}" if self.joins_words else heading
            elif titles == "subject":
                title = f"{self.phrase(subject)} @ {self.phrase(name or spot.name)}"
            else:
                title = self.caption(occasion, subject, name, 4) if titles == "caption" else ""
            if self.describes == "caption":
                description = self.caption(occasion, subject, name, 16) if chance.flip(0.7) else ""
            else:
                description = {"album": blurb, "signature": self.phrase(self.signature)}.get(
                    self.describes, ""
                )
            extra = lexicon.words(lexicon.content(chance.count(self.varies * self.tagging)), self.language)
            own = (tags if self.varies < 1.5 else chance.some(tags, 0.7)) + subject_tags + extra
            place = (where.latitude, where.longitude) if geotags else (None, None)
            drafts.append(
                Draft(
                    occasion.label,
                    self.name,
                    uploaded[number],
                    description or None,
                    own,
                    title or None,
                    claimed,
                    *place,
                )
            )
        return drafts

    def caption(self, occasion: Occasion, subject: list[int], name: list[int], length: int) -> str:
        mentions = self.chance.some([subject, name, [self.chance.choice(occasion.themes)]], 0.3)
        return self.phrase(
            [word for part in mentions for word in part] + self.lexicon.filler(self.chance.randint(1, length))
        )
