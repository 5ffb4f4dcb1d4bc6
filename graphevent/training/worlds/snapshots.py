"""Small synthetic collections: a few plainly worded events fill the whole period, so nothing bursts."""

from graphevent.training.worlds.chance import Chance, Lexicon
from graphevent.training.worlds.photographers import Place
from graphevent.training.worlds.world import Draft, Sheet, World


def snapshot_world(seed: int) -> World:
    chance, sheet = Chance(f"snapshot {seed}"), Sheet()
    lexicon = Lexicon(chance, unspaced=chance.flip(0.15))
    hours, size, are_photos = chance.scale(0.5, 72), chance.scale(4, 120), chance.flip(0.3)
    stagger = chance.choice((0, 0, hours, chance.scale(24, 500)))
    fillers, filling = int(chance.scale(10, 3000)), chance.choice((0, 2, 4, 6, 10))
    people, shared_people = int(size * chance.scale(0.2, 10)) + 2, chance.flip(0.5)
    phrasing = chance.choice((1, 1, 3, 5))
    city = Place([], chance.uniform(30, 60), chance.uniform(-60, 30))

    def add(label: str, author: str, hour: float, meanings: list[int], place: Place | None) -> None:
        meanings = meanings + [chance.rank(fillers, 10) for _ in range(chance.randint(filling // 2, filling))]
        chance.shuffle(meanings)
        # Set phrases, or long words in a script without spaces, are several terms that always go together.
        meanings = [each + 3001 * part for each in meanings for part in range(1 + each % phrasing)]
        text = lexicon.space.join(lexicon.words(meanings))
        draft = Draft(label, author, hour, text, [])
        if are_photos:
            draft = Draft(label, author, hour + delay * chance.around(1, 0.3), None, [], text, hour)
        if place:
            spot = place.nearby(chance, [], 0.2)
            draft = draft._replace(latitude=spot.latitude, longitude=spot.longitude)
        sheet.add(draft)

    delay, geotagged, km = chance.scale(0.1, 48), are_photos and chance.flip(0.6), chance.scale(3, 1000)
    for event in range(chance.randint(1, 7)):
        words, head = lexicon.name(int(chance.scale(3, 25))), chance.scale(1, 30)
        start, length, venue = chance.uniform(0, stagger), chance.randint(3, 8), city.nearby(chance, [], km)
        for _ in range(2 + int(chance.around(size, 0.5))):
            author = f"u{chance.randrange(people)}" + ("" if shared_people else f"at{event}")
            said = list(dict.fromkeys(chance.popular(words, head) for _ in range(length)))
            add(f"event{event}", author, start + chance.uniform(0, hours), said, venue if geotagged else None)
    for number in range(int(len(sheet.drafts) * chance.choice((0, 0, 0.1, 0.5)))):
        hour, said = chance.uniform(0, stagger + hours), lexicon.content(chance.randint(3, 8))
        add(
            f"chatter{number}",
            f"passer{number}",
            hour,
            said,
            city.nearby(chance, [], km) if geotagged else None,
        )
    if chance.flip(0.4):  # weeks of small talk, in so few words that many posts are alike
        stock, days = lexicon.content(int(chance.scale(20, 300))), chance.scale(5, 40)
        for number in range(int(chance.scale(80, 700))):
            hour, said = (
                stagger / 2 + 12 * days * chance.uniform(-1, 1),
                chance.sample(stock, chance.randint(3, 7)),
            )
            add(f"talk{number}", f"u{chance.randrange(20 * people)}", hour, said, None)
    return sheet.world(seed, len(sheet.drafts)).without(*chance.some(["author"], 0.15))
