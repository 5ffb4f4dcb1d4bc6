"""A small synthetic collection in plain English: invented happenings, amid everyday photos of real cities."""

from datetime import UTC, datetime

from graphevent.training.worlds.chance import Chance
from graphevent.training.worlds.demo_news import add_news
from graphevent.training.worlds.photographers import Place
from graphevent.training.worlds.world import Draft, Sheet, World

_START = datetime(2025, 1, 1, tzinfo=UTC).timestamp() / 3600
_CITIES = {
    "Lisbon": Place([], 38.714, -9.139),
    "Glasgow": Place([], 55.861, -4.25),
    "Chicago": Place([], 41.882, -87.628),
    "Kyoto": Place([], 35.011, 135.768),
    "Cape Town": Place([], -33.925, 18.424),
    "Melbourne": Place([], -37.814, 144.963),
}
# Name, city, day of the year, days, photographers, and what there was to see.
_EVENTS = (
    ("Harbour Lantern Festival", "Lisbon", 165, 3, 34, "lanterns, paper boats, night parade, fado stage"),
    ("Harbour Lantern Festival", "Lisbon", 529, 3, 22, "lanterns, paper boats, drone show, brass band"),
    ("Lakefront Marathon", "Chicago", 284, 1, 28, "runners, finish line, water station, medals"),
    ("Riverside Flood", "Glasgow", 41, 2, 19, "sandbags, high water, rescue boat, closed bridge"),
    ("Paper Kite Day", "Cape Town", 298, 1, 16, "kites, dragon kite, beach wind, tangled strings"),
    ("Maple Moon Night Market", "Kyoto", 319, 2, 21, "food stalls, red leaves, tea tent, drummers"),
    ("Climate March", "Melbourne", 80, 1, 25, "banners, placards, speeches, student strike"),
    ("The Velvet Otters live", "Glasgow", 130, 1, 9, "concert, guitar solo, encore, stage lights"),
    ("The Velvet Otters live", "Lisbon", 137, 1, 7, "concert, guitar solo, encore, drummer"),
    ("Open Maps Conference", "Chicago", 155, 2, 13, "keynote, workshop, lightning talks, badges"),
    ("Warehouse Fire", "Melbourne", 201, 1, 11, "smoke, firefighters, fire engines, cordon"),
    ("Vintage Tram Parade", "Lisbon", 263, 1, 12, "old trams, conductors, depot, brass bells"),
    ("Midwinter Swim", "Cape Town", 172, 1, 8, "swimmers, cold water, tidal pool, towels"),
    ("Robot Football Cup", "Kyoto", 96, 2, 10, "robots, penalty kick, student teams, trophy"),
    ("Great Blizzard", "Chicago", 380, 2, 18, "snow drifts, buried cars, snow plough, sledging"),
)
_EVERYDAY = (
    "cathedral, skyline, old town, station, coffee, street art, garden, museum, sunset, cat, rooftops, bakery"
)
_CAMERAS = ("nikon", "canon", "fujifilm", "iphone", "35mm", "blackandwhite", "pixel", "film")
_REPLIES_FOR_AN_ALBUM = 3
_LOCALS_IN_A_CITY = 45
_OUTINGS = 150


def _album(
    sheet: Sheet,
    chance: Chance,
    label: str,
    author: str,
    name: str,
    city: str,
    hour: float,
    sights: list[str],
) -> list[int]:
    tags = [_CAMERAS[int(author[-2:]) % len(_CAMERAS)], *chance.some([city.lower()], 0.7)]
    tags += chance.some([name.lower().replace(" ", "")], 0.75) if name else []
    place = _CITIES[city].nearby(chance, [], 0.3 if name else 2)
    where = (place.latitude, place.longitude) if chance.flip(0.6) else (None, None)
    titling, uploaded, photos = chance.random(), hour + 4 + chance.around(12, 1), []
    for number in range(1 + int(chance.around(4 if name else 2, 0.7))):
        sight = chance.choice(sights)
        if titling < 0.2:
            title = f"IMG_{chance.randrange(1000, 9999)}"
        elif titling < 0.55 and name:
            title = name
        else:
            title = f"{sight.capitalize()}, {name if name and titling < 0.85 else city}"
        taken = hour + chance.uniform(0, 3)
        draft = Draft(label, author, uploaded + number / 60, None, [*tags, sight], title, taken, *where)
        photos.append(sheet.add(draft))
    return photos


def demo_world(seed: int = 0) -> World:
    chance, sheet = Chance(seed), Sheet()
    people = {
        city: [f"{city.lower().replace(' ', '')}_{number:02}" for number in range(_LOCALS_IN_A_CITY)]
        for city in _CITIES
    }
    for number, (name, city, day, days, crowd, sights) in enumerate(_EVENTS):
        authors = chance.sample(people[city], crowd)
        for author in authors:
            hour = 24 * (day + chance.randrange(days)) + chance.uniform(11, 15)
            photos = _album(sheet, chance, f"event{number}", author, name, city, hour, sights.split(", "))
            for _ in range(chance.rank(2 * _REPLIES_FOR_AN_ALBUM, 5)):
                commenter = chance.choice(authors if chance.flip(0.8) else people[city])
                sheet.comment(chance.choice(photos), commenter, chance.around(6, 1))
    for number in range(_OUTINGS):
        city, hour = chance.choice(list(_CITIES)), 24 * chance.randrange(545) + chance.uniform(8, 17)
        seen = chance.sample(_EVERYDAY.split(", "), 2)
        photos = _album(sheet, chance, f"outing{number}", chance.popular(people[city]), "", city, hour, seen)
        for photo in chance.some(photos, 0.15):
            sheet.comment(photo, chance.choice(people[city]), chance.around(6, 1))
    add_news(sheet, chance)
    return sheet.world(seed, len(sheet.drafts), _START)
