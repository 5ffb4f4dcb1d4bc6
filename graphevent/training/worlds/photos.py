"""Synthetic photo collections: gigs, tours, meetups and festivals, amid tourists' and locals' outings."""

from dataclasses import dataclass, field, replace

from graphevent.training.worlds.chance import Chance, Lexicon
from graphevent.training.worlds.photographers import Customs, Occasion, Photographer, Place
from graphevent.training.worlds.world import Sheet, World
from graphevent.units import YEAR_HOURS


@dataclass(frozen=True)
class PhotoStyle:
    per_day: float = 250
    cities: int = 40
    album_size: float = 8  # the median
    crowds: float = 1.6  # the tail of the number of photographers at an event: lower is heavier
    outings: float = 0.0  # the share of albums that show no event
    regulars: float = 0.6  # the chance that a photographer has been seen before
    owners: int = 0  # if set, all photos are by this many people
    backlog: float = 0.01  # the share of albums that are uploaded years later, many at a sitting
    comments: float = 0.4  # for each photo
    languages: int = 1
    unspaced: bool = False


@dataclass
class City:
    centre: Place
    region: list[list[int]]
    venues: list[Place]
    landmarks: list[Place]
    locals: list[Photographer] = field(default_factory=list)


class Scene:
    def __init__(self, seed: int, documents: int, style: PhotoStyle) -> None:
        self.chance = chance = Chance(seed)
        self.lexicon = lexicon = Lexicon(chance, style.unspaced)
        self.style, self.sheet, self.hours = style, Sheet(), 24 * documents / style.per_day
        self.customs = Customs(
            naming=chance.uniform(0.5, 0.98),
            geotagging=chance.choice((chance.uniform(0.1, 0.6), chance.uniform(0.1, 0.6), 1.0)),
            wrong_clocks=chance.scale(0.02, 0.25),
            second_batches=chance.uniform(0.03, 0.3),
            upload_hours=chance.scale(10, 120),
            languages=style.languages,
            app_tags=[lexicon.name(chance.randint(2, 5)) for _ in range(4)],
        )
        countries = [lexicon.name() for _ in range(6)]
        self.cities = [self.new_city(chance.popular(countries)) for _ in range(style.cities)]
        self.kinds = [lexicon.content(chance.randint(4, 12)) for _ in range(chance.randint(4, 14))]
        self.acts = [lexicon.name(chance.randint(1, 3), 0.4) for _ in range(30 + documents // 10)]
        self.everyone: list[Photographer] = []
        self.friends: dict[str, list[str]] = {}
        self.sittings = [self.hours + chance.scale(100, 4 * YEAR_HOURS) for _ in range(chance.randint(2, 8))]
        self.by_attendees = chance.uniform(0.3, 0.9) if chance.flip(0.8) else chance.scale(0.02, 0.3)
        self.album_spread = chance.uniform(0.8, 1.4)
        self.occasions = 0

    def new_city(self, country: list[int]) -> City:
        chance, lexicon = self.chance, self.lexicon
        centre = Place(
            lexicon.name(chance.choice((1, 1, 2))), chance.uniform(30, 60), chance.uniform(-60, 30)
        )
        km = chance.scale(1, 8)
        venues, landmarks = (
            [
                centre.nearby(chance, lexicon.name(chance.randint(1, 3), 0.4), km)
                for _ in range(int(chance.scale(5, 60)))
            ]
            for _ in range(2)
        )
        return City(centre, [centre.name, country, lexicon.name()][: chance.randint(2, 3)], venues, landmarks)

    def photographer(self, city: City, returning: float) -> Photographer:
        chance, owners = self.chance, self.style.owners
        if owners and len(self.everyone) >= owners:
            return chance.popular(self.everyone)
        if city.locals and chance.flip(returning):
            return chance.popular(city.locals if chance.flip(0.85) else self.everyone, 3)
        person = Photographer(f"u{len(self.everyone)}", chance, self.lexicon, self.customs)
        if owners:  # a collector's labels: the camera, the film, the genre
            person.own_tags += [self.lexicon.name(1, 0.5) for _ in range(chance.rank(12, 6))]
        self.friends[person.name] = [chance.popular(city.locals, 3).name for _ in city.locals[:4]]
        for friend in self.friends[person.name]:
            self.friends[friend].append(person.name)
        city.locals.append(person)
        self.everyone.append(person)
        return person

    def photograph(self, occasion: Occasion, people: list[Photographer], effort: float = 1) -> None:
        chance, style = self.chance, self.style
        self.occasions += 1
        occasion = replace(occasion, label=f"{occasion.label}{self.occasions}")
        people = list(dict.fromkeys(people))
        for person in people:
            size = 1 + int(min(chance.around(style.album_size * effort, self.album_spread), 900))
            late = chance.choice(self.sittings) + chance.uniform(0, 3) if chance.flip(style.backlog) else None
            photos = [self.sheet.add(draft) for draft in person.album(occasion, size, late)]
            for _ in range(chance.count(style.comments * 3 * size**0.6 * chance.around(0.6, 1))):
                if chance.flip(self.by_attendees) and (len(people) > 1 or chance.flip(0.8)):
                    author = chance.choice(people).name
                elif chance.flip(0.4) and self.friends[person.name]:
                    author = chance.popular(self.friends[person.name])
                elif chance.flip(0.8):
                    author = f"{person.name if chance.flip(0.7) else occasion.label}fan{chance.rank(12)}"
                else:
                    author = chance.popular(self.everyone).name
                self.sheet.comment(chance.choice(photos), author, chance.around(12, 1.5))

    def crowd(self, city: City, draw: float, core: list[Photographer]) -> list[Photographer]:
        count = int(min(draw * self.chance.paretovariate(self.style.crowds), 150))
        return [
            self.chance.choice(core)
            if core and self.chance.flip(0.6)
            else self.photographer(city, self.style.regulars)
            for _ in range(max(1, count))
        ]

    def new_event(self, city: City) -> Occasion:
        chance, lexicon = self.chance, self.lexicon
        themes, evening = chance.popular(self.kinds), chance.flip(0.6)
        name = lexicon.name(chance.randint(1, 3), 0.4) + chance.some(themes[:1], 0.3)
        subjects = [lexicon.name(chance.randint(1, 2), 0.6) for _ in range(chance.randint(1, 8))]
        start = chance.uniform(0, self.hours) // 24 * 24 + (
            chance.uniform(17, 22) if evening else chance.uniform(8, 15)
        )
        start += (5 - start // 24 % 7 + chance.randint(-1, 1)) * 24 if chance.flip(0.4) else 0
        hours = chance.uniform(1.5, 5) if evening else chance.uniform(2, 10)
        return Occasion(
            "event", name, themes, subjects, [chance.popular(city.venues)], city.region, start, hours
        )

    def tour(self, city: City, event: Occasion) -> None:
        chance = self.chance
        act, followers = chance.popular(self.acts, 30), self.crowd(city, 1, [])
        event = replace(
            event, name=act, subjects=[act, act, *chance.sample(self.acts, 2)], hours=chance.uniform(1, 4)
        )
        for _ in range(1 + chance.rank(6, 0.5)):
            self.photograph(event, self.crowd(city, 1, followers if chance.flip(0.15) else []))
            city = chance.popular(self.cities)
            start = event.start + 24 * chance.randint(1, 6)
            event = replace(event, start=start, spots=[chance.popular(city.venues)], region=city.region)

    def series(self, city: City, event: Occasion) -> None:
        chance = self.chance
        draw = chance.choice((1, 1, 2, 4))
        members, days = self.crowd(city, 2 * draw, []), chance.choice((7, 7, 14, 28, 28, 91))
        for edition in range(min(chance.randint(2, 8), 1 + int(self.hours / 24 / days))):
            subjects = self.new_event(city).subjects + event.subjects[:1]
            start = (event.start + 24 * days * edition) % (self.hours // 24 * 24 + 24)
            self.photograph(replace(event, start=start, subjects=subjects), self.crowd(city, draw, members))

    def festival(self, city: City, event: Occasion) -> None:
        """Several days, perhaps all over town, every year, with side parties that are events of their own."""
        chance = self.chance
        spots = event.spots + (city.landmarks if chance.flip(0.4) else [])
        event = replace(event, spots=spots, days=2 + chance.rank(7, 1.2), hours=chance.uniform(5, 14))
        draw, faithful = chance.scale(1, 4) * (1 + 6 * self.style.outings), list[Photographer]()
        for year in range(min(1 + int(self.hours / YEAR_HOURS), chance.randint(1, 8))):
            acts = [chance.popular(self.acts, 30) for _ in range(chance.randint(3, 30))]
            edition = replace(event, subjects=acts, start=event.start - year * 364 * 24)
            crowd = self.crowd(city, draw, faithful if chance.flip(0.3) else [])
            self.photograph(edition, crowd, 1.5)
            faithful += crowd
            for _ in range(chance.rank(5, 1.5) if chance.flip(0.6) else 0):
                party = self.new_event(city)
                start = (
                    edition.start // 24 * 24 + 24 * chance.randrange(edition.days) + chance.uniform(19, 22)
                )
                party = replace(party, start=start, hours=3, region=[*party.region, event.name])
                self.photograph(party, self.crowd(city, 1, crowd))

    def outing(self, city: City) -> None:
        chance, walk = self.chance, self.new_event(city)
        sights = [chance.popular(city.landmarks) for _ in range(1 + chance.rank(6, 1))]
        tourist = chance.flip(0.55)
        subjects = [sight.name for sight in sights] if tourist or chance.flip(0.4) else walk.subjects
        name = chance.choice((city.centre.name, sights[0].name, [], [] if tourist else walk.name))
        days = 1 + chance.rank(4, 0.5) if tourist else 1
        spots = sights if tourist or chance.flip(0.5) else [city.centre.nearby(chance, [], 3)]
        outing = Occasion(
            "outing", name, self.kinds[-1], subjects, spots, city.region, walk.start, walk.hours, days
        )
        self.photograph(outing, [self.photographer(city, 0.05 if tourist else 0.85)], 0.7)


def photo_world(seed: int, documents: int, style: PhotoStyle | None = None) -> World:
    scene = Scene(seed, documents, style or PhotoStyle())
    chance = scene.chance
    tours, series, festivals = chance.scale(0.08, 1.5), chance.scale(0.04, 0.3), chance.scale(0.06, 0.3)
    while len(scene.sheet.drafts) < documents:
        city = chance.popular(scene.cities)
        # An event brings some four albums, and an outing one.
        if chance.flip(4 * scene.style.outings / (1 + 3 * scene.style.outings)):
            scene.outing(city)
            continue
        event = scene.new_event(city)
        kind = chance.choices(
            (scene.tour, scene.series, scene.festival, None), (tours, series, festivals, 0.6)
        )[0]
        if kind:
            kind(city, event)
        else:
            scene.photograph(event, scene.crowd(city, 1, []))
    return scene.sheet.world(seed, documents)
