"""Synthetic short posts: news in bursts and sagas, told from many angles, amid chatter and bots."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from graphevent.training.worlds.chance import Chance, Lexicon
from graphevent.training.worlds.world import Draft, Sheet, World


@dataclass(frozen=True)
class PostStyle:
    per_day: float = 1500
    event_size: float = 40  # the median
    size_spread: float = 1.4
    largest: float | None = None  # the most that one event may hold of the posts; by default, drawn
    event_hours: float = 8  # the median time over which new angles appear
    chatter: float = 0.15  # the share of posts about no event
    related: float = 0.25  # the chance that an event shares names with a recent one
    siblings: float = 0.0  # the chance that it is another side of the last one's occasion, at the same time
    twins: float = 0.0  # the chance that it is told much as the last one was, but of someone else
    focus: float = 0.0  # from 0 to 1: how surely a post holds its event's key words
    ordinary: float = 0.2  # the share of those that are everyday words, or the stock words of its subject
    offhand: float = 0.0  # the share of an event's posts that hardly say what they are about
    evergreen: float = 0.0  # the share of stories with a key word that chatter also uses, at all times
    blur: float = 0.0  # the mean hours by which a crawler saw a post late
    languages: int = 1
    copies: float = 0.25  # the share of posts that repeat a headline
    verbatim: float = 0.0  # the share of those that do so word for word
    on_topic: float = 0.5  # how much of a post's wording comes from its event
    subplots: float = 0.0  # the share of later angles that seldom name their event
    length: float = 14
    replies: float = 0.3  # for each post
    keyword: bool = False  # gathered by one search term, which every post holds
    unspaced: bool = False


@dataclass
class Subject:
    """A kind of news, such as floods or elections."""

    labels: list[int]
    words: list[int]
    stars: list[list[int]]


class Angle(NamedTuple):
    """One way of telling a story."""

    onset: float
    own: list[list[int]]  # names and words that only this angle has
    headline: list[list[int]]
    naming: float
    language: int


@dataclass
class Story:
    subject: Subject
    start: float
    lasts: float
    names: list[list[int]]
    words: list[int]
    mention: list[float] = field(default_factory=list)


class Feed:
    def __init__(self, seed: int, documents: int, style: PostStyle) -> None:
        self.chance = chance = Chance(seed)
        self.style, self.sheet = style, Sheet()
        self.lexicon = lexicon = Lexicon(chance, style.unspaced)
        self.hours = 24 * documents / style.per_day
        self.subjects = [
            Subject(
                lexicon.content(chance.randint(2, 5)),
                lexicon.content(int(chance.scale(30, 400))),
                [lexicon.name(chance.randint(1, 2)) for _ in range(int(chance.scale(8, 200)))],
            )
            for _ in range(int(chance.scale(5, 50)))
        ]
        self.stories: list[Story] = []
        self.people, self.people_head = int(documents * chance.scale(0.3, 30)) + 5, chance.scale(3, 3000)
        self.outlets = [
            lexicon.name() + lexicon.content(chance.randint(0, 3)) for _ in range(chance.randint(3, 80))
        ]
        self.by_outlets, self.by_regulars = chance.scale(0.01, 0.3), chance.scale(0.01, 0.4)
        self.hashtags, self.famous = chance.uniform(0, 0.8), chance.uniform(0.05, 0.5)
        self.naming, self.insiders = chance.uniform(0.45, 1), chance.scale(0.003, 0.8)
        self.keyword = lexicon.name() if style.keyword else []
        self.daily_rhythm = chance.uniform(0, 0.9) if self.hours > 48 else 0
        self.anchored = chance.uniform(0.65, 1)
        self.geotagged = chance.scale(0.005, 0.15) if chance.flip(0.5) else 0
        self.homes = [(chance.uniform(-40, 60), chance.uniform(-125, 150)) for _ in range(200)]
        self.lists_tags = chance.flip(0.6)

    def person(self) -> str:
        return f"u{self.chance.rank(self.people, self.people_head)}"

    def post(
        self, label: str, author: str, hour: float, parts: list[list[int]], tags: list[str], language: int
    ) -> int:
        """`parts` are runs of meanings that stay together."""
        if self.chance.flip(self.by_outlets):
            outlet = self.chance.rank(len(self.outlets))
            author, parts = f"outlet{outlet}", [*parts, self.outlets[outlet]] if outlet % 2 else parts
        words = self.lexicon.words([meaning for part in (*parts, self.keyword) for meaning in part], language)
        text = self.lexicon.space.join(words) + "".join(f" #{tag}" for tag in tags)
        hour += self.style.blur and self.chance.expovariate(1 / self.style.blur)
        hour += self.daily_rhythm * math.sin(hour * math.pi / 12) * 12 / math.pi
        draft = Draft(label, author, hour, text, tags if self.lists_tags else [])
        if self.chance.flip(self.geotagged):
            # A post's place is where its author sat, which is seldom where the news happened.
            latitude, longitude = self.chance.popular(self.homes)
            draft = draft._replace(latitude=latitude + self.chance.gauss(0, 0.1), longitude=longitude)
        return self.sheet.add(draft)

    def reply(self, posts: list[int], authors: list[str]) -> None:
        chance = self.chance
        for _ in range(chance.count(self.style.replies * len(posts) * chance.around(0.8, 0.7))):
            post = chance.popular(posts, 1 + len(posts) / 20)
            if chance.flip(self.insiders):
                author = chance.choice(authors)
            elif chance.flip(0.3):
                author = f"{self.sheet.drafts[post].label}follower{chance.rank(5 * len(posts), 10)}"
            else:
                author = (
                    self.person()
                    if chance.flip(0.6)
                    else f"{self.sheet.drafts[post].author}fan{chance.rank(30)}"
                )
            self.sheet.comment(post, author, chance.around(0.5, 1.5))

    def key_words(self, subject: Subject) -> list[int]:
        chance, ordinary = self.chance, self.style.ordinary
        if self.style.focus and chance.flip(ordinary * self.style.focus / 2):
            return [chance.popular(subject.words, 4)]
        return self.lexicon.name(chance.randint(1, 2), ordinary)

    def told(
        self, subject: Subject, start: float, lasts: float, names: list[list[int]], words: list[int]
    ) -> Story:
        chance, focus = self.chance, self.style.focus
        first, fall = self.naming * chance.uniform(0.6, 1), chance.uniform(0.45, 0.9)
        if focus:
            first, fall = first + focus * (1 - first), fall + focus * (0.9 - fall) * chance.uniform(-0.3, 1)
        mention = [first * fall**place for place in range(len(names))]
        self.stories.append(Story(subject, start, lasts, names, words, mention))
        return self.stories[-1]

    def sibling(self, other: Story, size: int, lasts: float) -> Story:
        """A final's anthem, adverts and missing seats: all name the final, and each has its own words."""
        chance = self.chance
        names = [self.key_words(other.subject) for _ in range(chance.randint(2, 4))]
        names.insert(chance.rank(3, 2), other.names[0])
        names += chance.some(other.names[1:3], 0.3)
        words = chance.some(other.words, chance.uniform(0, 0.25))
        words += self.lexicon.content(int(chance.scale(6, 30) * size**0.25))
        chance.shuffle(words)
        start = other.start + chance.gauss(0, 1) * chance.scale(0.1, 4) * other.lasts
        return self.told(other.subject, start % self.hours, lasts, names, words)

    def twin(self, other: Story, lasts: float) -> Story:
        """Protests in the next country, or another firm's results: the same words, around another name."""
        chance = self.chance
        names = [self.lexicon.name(chance.randint(1, 2), 0.1)]
        names += [name if chance.flip(0.6) else self.key_words(other.subject) for name in other.names[1:]]
        shared = chance.uniform(0.2, 0.8)
        words = [word if chance.flip(shared) else self.lexicon.content(1)[0] for word in other.words]
        start = other.start + chance.gauss(0, 1) * chance.scale(0.5, 8) * other.lasts
        return self.told(other.subject, start % self.hours, lasts, names, words)

    def new_story(self, size: int, lasts: float) -> Story:
        chance, lexicon = self.chance, self.lexicon
        if self.stories and self.style.siblings and chance.flip(self.style.siblings):
            return self.sibling(self.stories[-1], size, lasts)
        if self.stories and self.style.twins and chance.flip(self.style.twins):
            return self.twin(self.stories[-1], lasts)
        subject, start = chance.popular(self.subjects, 5), chance.uniform(0, self.hours)
        earlier = chance.choice(self.stories) if self.stories and chance.flip(self.style.related) else None
        if earlier:
            subject, start = earlier.subject, (earlier.start + chance.around(60, 1.5)) % self.hours
        names = [self.key_words(subject) for _ in range(chance.randint(2, 5))]
        names[1:] = [
            chance.popular(subject.stars) if chance.flip(self.famous) else name for name in names[1:]
        ]
        names.insert(chance.randint(1, 2), subject.labels[chance.rank(2, 0.5) :][: chance.randint(1, 2)])
        words = lexicon.content(int(chance.scale(6, 30) * size**0.25))
        if earlier:
            # A story of its own has a leading name of its own, or else comes well after the other.
            apart = abs(start - earlier.start) > 3 * (earlier.lasts + lasts) + 24
            if apart and chance.flip(0.6):
                names[:1] = [earlier.names[0], *chance.some(earlier.names[1:], 0.5)]
            else:
                names.insert(chance.randint(1, 3), chance.popular(earlier.names, 1))
            words = chance.some(earlier.words, chance.uniform(0, 0.5 if apart else 0.25)) + words
            chance.shuffle(words)
        elif size < self.style.event_size and chance.flip(self.famous):
            names[0] = chance.popular(subject.stars)
        return self.told(subject, start, lasts, names, words)

    def wording(self, story: Story, count: int, on_topic: float, naming: float) -> list[list[int]]:
        chance = self.chance
        parts = [
            name if chance.flip(0.65) else name[-1:]
            for name, mention in zip(story.names, story.mention, strict=True)
            if chance.flip(mention * naming)
        ]
        if not parts and chance.flip(self.anchored * naming):
            parts = [chance.popular(story.names, 1)]
        topical = sum(chance.flip(on_topic) for _ in range(count))
        parts += [
            [chance.popular(story.words if chance.flip(0.6) else story.subject.words, 4)]
            for _ in range(topical)
        ]
        return [*parts, self.lexicon.filler(count - topical)]

    def event(self, size: int) -> None:
        chance, lexicon, style = self.chance, self.lexicon, self.style
        lasts = chance.around(style.event_hours * (size / style.event_size) ** 0.35, 0.9)
        lasts, fades = min(lasts, 150), min(chance.around(1 + style.event_hours / 4, 0.8), 36)
        story, label = self.new_story(size, lasts + fades), f"event{len(self.stories)}"
        foreseen = chance.uniform(0, 0.3) if chance.flip(0.3) else 0
        angles: list[Angle] = []
        for number in range(1 + int(size ** chance.uniform(0.25, 0.65))):
            onset = (
                min(chance.around(lasts, 1.1), 400) * (-0.5 if chance.flip(foreseen) else 1) if number else 0
            )
            own = [lexicon.name(1, 0.6) for _ in range(chance.randint(1, 5))]
            if angles and chance.flip(0.3):  # a development of an earlier angle
                own += chance.popular(angles).own[-2:]
            naming = 0.4 if number and chance.flip(style.subplots) else 1
            headline = own + self.wording(story, max(2, int(style.length * 0.6)), 0.6, naming)
            angles.append(Angle(onset, own, headline, naming, chance.rank(style.languages, 0.5)))
        first_language = chance.rank(style.languages, 1.5)
        tags = [
            "".join(lexicon.words(chance.choice(story.names[:2]) + chance.some(story.subject.labels, 0.25)))
            for _ in range(chance.randint(1, 4))
        ]
        tagging, copies = self.hashtags * chance.uniform(0, 1.3), style.copies * chance.uniform(0.3, 1.7)
        if chance.flip(0.15):  # one item that goes viral
            copies, angles = chance.uniform(0.6, 0.95), angles[: chance.randint(1, 4)]
        regulars = [self.person() for _ in range(2 + size // 15)]
        angle_head, angled = chance.scale(1, 10), chance.uniform(0.3, 0.9)
        offhand, posts = style.offhand and style.offhand * chance.around(0.8, 0.7), []
        for _ in range(size):
            onset, own, headline, naming, language = chance.popular(angles, angle_head)
            length = self.post_length()
            if offhand and chance.flip(offhand):
                parts = self.wording(story, length, style.on_topic * chance.uniform(0, 0.8), 0.15)
            elif chance.flip(copies):
                parts = [*chance.some(headline, 0.93), lexicon.filler(chance.rank(6))]
                parts = headline if style.verbatim and chance.flip(style.verbatim) else parts
            else:
                parts = self.wording(story, length, style.on_topic * chance.uniform(0.2, 1.5), naming)
                parts += chance.some(own, 0.6) if naming < 1 or chance.flip(angled) else []
            hashtags = [chance.popular(tags, 0.7)] if chance.flip(tagging * naming) else []
            hashtags += (
                lexicon.words([chance.popular(story.subject.words)]) if chance.flip(tagging / 3) else []
            )
            author = chance.popular(regulars) if chance.flip(self.by_regulars) else self.person()
            hour = story.start + onset + min(chance.around(fades, 1.2), 600)
            posts.append(
                self.post(label, author, hour, parts, hashtags, (first_language + language) % style.languages)
            )
        self.reply(posts, [self.sheet.drafts[post].author for post in posts])
        if style.evergreen and chance.flip(style.evergreen):
            self.passing_mentions(story, size)

    def chatter(self, count: int) -> None:
        """Posts about nothing in particular, about lasting interests, and from bots' templates."""
        chance, lexicon = self.chance, self.lexicon
        bots = [lexicon.content(chance.randint(3, 10)) for _ in range(chance.randint(1, 12))]
        by_bots, interested = chance.scale(0.003, 0.3), chance.uniform(0, 0.7)
        author, hour = self.person(), 0.0
        for number in range(count):
            if chance.flip(0.1):
                hour += chance.around(0.5, 2)
            else:
                author, hour = self.person(), chance.uniform(0, self.hours)
            parts, tags = [lexicon.filler(max(1, int(chance.around(self.style.length * 0.8, 0.6))))], []
            if chance.flip(by_bots):
                bot = chance.rank(len(bots))
                author, parts = f"bot{bot}", [bots[bot], lexicon.content(chance.randint(0, 4))]
            elif chance.flip(interested):
                subject = chance.popular(self.subjects, 5)
                parts += [[chance.popular(subject.words, 4) for _ in range(chance.randint(1, 4))]]
                parts += [chance.popular(subject.stars)] if chance.flip(0.3) else []
                tags = lexicon.words(chance.some(subject.labels, self.hashtags / 3))
            post = self.post(
                f"chatter{number}", author, hour, parts, tags, chance.rank(self.style.languages, 0.7)
            )
            self.reply([post], [self.person()])

    def passing_mentions(self, story: Story, size: int) -> None:
        """An outage makes a famous site's name burst, but that week's other posts on it are no part of it."""
        chance = self.chance
        name = story.names[0 if chance.flip(0.2) else chance.randint(1, 2)]
        weekly = size * chance.scale(0.05, 0.6)
        for _ in range(min(2 * size + 20, chance.count(weekly * self.hours / 168))):
            parts = [name, [chance.popular(story.subject.words, 4)], self.lexicon.filler(self.post_length())]
            hour = (story.start + chance.uniform(-1, 1) * min(self.hours, 1000) / 2) % self.hours
            self.post(f"mention{len(self.sheet.drafts)}", self.person(), hour, parts, [], 0)

    def post_length(self) -> int:
        return max(2, int(self.chance.around(self.style.length - 3, 0.35)))


def post_world(seed: int, documents: int, style: PostStyle | None = None) -> World:
    style = style or PostStyle()
    feed = Feed(seed, documents, style)
    largest = style.largest or feed.chance.uniform(0.2, 0.7)
    feed.chatter(int(documents * style.chatter))
    while (room := documents - len(feed.sheet.drafts)) > 0:
        size = feed.chance.around(style.event_size, style.size_spread)
        feed.event(max(1, int(min(size, room, 20_000, max(largest * documents, 30)))))
    return feed.sheet.world(seed, documents)
