"""A seeded graph whose clusters and events are laid down by the test, so that no model decides them.

Its plain lists are the oracles: tests work out in Python what Cypher should answer.
"""

import math
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from graphevent.graph.connection import Store
from graphevent.graph.state import update_state

TOWNS = {"Lyon": (45.76, 4.835), "Paris": (48.857, 2.352), "Suva": (-18.14, 178.44), None: None}
AWKWARD = [
    '=HYPERLINK("http://example.invalid","x")',
    "+cmd|' /C calc'!A0",
    "-2+3",
    "@SUM(A1)",
    " \t=1+1",
    "'=already",
    "-12.5",
    'a, "quoted";=1\nsecond line',
    "<b>&amp;</b> [bold red]x[/] \x1b[31m\x00",
    "C++ (AND) title:foo* OR back\\slash ~2 {x} NOT",
    "東京の花火大会 🎆",
    "Fête des Lumières",
]
LINKS = [
    "https://www.example.org/news/a,b?x=1",
    "https://example.org/news/c",
    "http://live.Example.org:8080",
    "https://notexample.org/example.org",
    "https://t.co/a1b2",
]
AWKWARD_IDS = ["007", "1234567890123456789", "-42", "=id", "ana", 'a&b"<c>']


@dataclass
class Sample:
    events: list[dict] = field(default_factory=list)
    clusters: list[dict] = field(default_factory=list)
    documents: list[dict] = field(default_factory=list)
    comments: list[dict] = field(default_factory=list)

    def event(self, id: str) -> dict:
        return next(event for event in self.events if event["id"] == id)

    def ranked(self) -> list[dict]:
        return sorted(self.events, key=lambda event: (-event["score"], -event["documents"], event["id"]))

    def posts(self, **wanted: str) -> list[dict]:
        return [row for row in self.documents if all(row[key] == value for key, value in wanted.items())]

    def attendees(self, event: str) -> set[str]:
        return {row["author"] for row in self.posts(event=event)} - {None}

    def reposts(self, document: dict) -> int:
        seen = sum(row["document"] == document["id"] and row["kind"] == "repost" for row in self.comments)
        return max(seen, document.get("reposts") or 0)

    def domains(self, event: str) -> Counter:
        hosts = (
            {urlsplit(link).netloc.lower().removeprefix("www.") for link in row["links"] or ()}
            for row in self.posts(event=event)
        )
        return Counter(host for own in hosts for host in own)

    def talk(self) -> list[tuple[str, dict]]:
        """Each comment's writer and document, but for those on one's own."""
        by_id = {row["id"]: row for row in self.documents}
        pairs = [(comment["author"], by_id[comment["document"]]) for comment in self.comments]
        return [(writer, document) for writer, document in pairs if writer != document["author"]]


def km(one: tuple[float, float], other: tuple[float, float]) -> float:
    """By the chord, on Neo4j's sphere."""

    def vector(point: tuple[float, float]) -> list[float]:
        north, east = map(math.radians, point)
        return [math.cos(north) * math.cos(east), math.cos(north) * math.sin(east), math.sin(north)]

    return 2 * 6378.14 * math.asin(math.dist(vector(one), vector(other)) / 2)


def make_sample(seed: int = 0) -> Sample:
    chance, sample = random.Random(seed), Sample()
    people = ["ana", "@bo", *(f"person{number}" for number in range(14))]
    for number in range(30):
        kind = "event" if number < 14 else chance.choice(["album", "topic", "minor"])
        start = datetime(2020, 11, 1, tzinfo=UTC) + timedelta(hours=chance.randrange(24 * 90))
        name, keywords, town = f"Gathering of the {number}", [f"word{number}"], chance.choice(list(TOWNS))
        if number < 4:
            start = datetime(2020 + number, 12, 8, 18, tzinfo=UTC)
            name, keywords = f"Lantern Night {2020 + number}", ["lantern", "night", 'odd"\\']
            town = "Suva" if number == 3 else "Lyon"
        elif kind == "event":
            name = f"Meeting {'abcdefghijklmn'[number] * 4}"
            start = datetime(2020, 12, 9, tzinfo=UTC) if number == 4 else start
        centre = TOWNS[town] and tuple(axis + chance.uniform(-0.05, 0.05) for axis in TOWNS[town])
        event = {"id": f"e{number:02}0", "name": name, "kind": kind, "keywords": keywords, "place": town}
        crowd = chance.sample(people, 1) if kind == "album" else [*chance.sample(people, 6), None]
        _fill(sample, chance, event, start, centre, crowd, 3 if number < 4 else chance.randint(1, 2))
        posts = sample.posts(event=event["id"])
        event |= {
            "start": start,
            "end": max(row["taken_at"] for row in posts),
            "point": centre,
            "documents": len(posts),
            "authors": len(sample.attendees(event["id"])),
            "representatives": [],
            "score": 30.0 - number if kind == "event" else chance.choice([0.0, 0.5]),
        }
        sample.events.append(event)
    for row, text in zip(sample.posts(event="e050") + sample.posts(event="e060"), AWKWARD, strict=False):
        row["title"] = text
    for row, id in zip(sample.documents[1:], AWKWARD_IDS, strict=False):
        row["id"] = id
    sample.documents[0]["taken_at"] = datetime(2000, 1, 1, tzinfo=UTC)
    sample.documents[0]["uploaded_at"] = datetime(2021, 6, 1, tzinfo=UTC)
    for event in sample.events:
        event["representatives"] = [row["id"] for row in sample.posts(event=event["id"])[:2]]
    for number in range(300):
        document = chance.choice(sample.documents[:40] if number % 3 == 0 else sample.documents)
        author = chance.choice([*people, "lurker"])
        sample.comments.append({"id": f"m{number}", "author": author, "document": document["id"]})
    _add_details(sample, random.Random(seed))
    return sample


def _add_details(sample, chance) -> None:
    for row in sample.documents[:60]:
        row["links"] = chance.sample(LINKS, chance.randint(0, 2)) or None
        row["mentions"] = (
            chance.sample([chance.choice(["Mayor", "mayor"]), "police"], chance.randint(0, 2)) or None
        )
        row["reposts"] = chance.choice([None, None, 0, 1, chance.randrange(500)])
    for number, row in enumerate(sample.comments):
        row |= {"kind": "reply", "text": "Nice", "likes": number} if number % 4 else {"kind": "repost"}
    sample.comments[1] |= {
        "text": "The footbridge is shut",
        "tags": ["closure"],
        "links": ["https://roads.example/7"],
    }
    sample.events[0]["headline"] = "A thousand lanterns are lit."


def handle(author: str | None) -> str | None:
    """The numbered people have a handle, and a display name."""
    return f"Person_{author[6:]}" if author and author.startswith("person") else None


def _fill(sample, chance, event, start, centre, crowd, clusters) -> None:
    """Each later cluster joined the one before it, in an earlier round."""
    for part in range(clusters):
        id, size = f"c{event['id'][1:3]}{part}", chance.randint(6, 9)
        evidence = {
            "partner": f"{id[:3]}{part - 1}",
            "round": 3 - part,
            "probability": chance.uniform(0.6, 1),
        }
        evidence |= {"comments": 5, "mutual": 1, "similarity": 0.5}
        sample.clusters.append(
            {"id": id, "event": event["id"], "documents": size, "evidence": evidence if part else {}}
        )
        for position in range(size):
            taken = start + timedelta(minutes=chance.randrange(40 * 60))
            sample.documents.append(
                {
                    "id": f"d{len(sample.documents)}",
                    "cluster": id,
                    "event": event["id"],
                    "score": chance.uniform(0.5, 1) if position else None,
                    "author": chance.choice(crowd),
                    "title": f"Photo of {event['keywords'][0]}",
                    "tags": ["everywhere", f"tag{position}"],
                    "taken_at": taken,
                    "uploaded_at": taken + timedelta(days=3),
                    "point": centre if position % 2 else None,
                }
            )


_POINT = "point({latitude: row.point[0], longitude: row.point[1]})"
_WRITES = {
    "events": f"CREATE (e:Event) SET e = row, e.location = {_POINT} REMOVE e.point",
    "clusters": """MATCH (e:Event {id: row.event})
        CREATE (:Cluster {id: row.id, documents: row.documents, position: 0, profile: ''})-[part:PART_OF]->(e)
        SET part = row.evidence""",
    "documents": f"""MATCH (c:Cluster {{id: row.cluster}})
        CREATE (d:Document)-[:IN_CLUSTER {{score: row.score}}]->(c)
        SET d = row {{.id, .title, .tags, .taken_at, .uploaded_at, .links, .mentions, .reposts}},
            d.location = {_POINT}, d.arrival = row.uploaded_at.epochMillis
        WITH d, row WHERE row.author IS NOT NULL
        MERGE (a:Author {{id: row.author}}) CREATE (a)-[:POSTED]->(d)""",
    "comments": """MATCH (d:Document {id: row.document}) MERGE (a:Author {id: row.author})
        CREATE (a)-[:WROTE]->(c:Comment)-[:ON]->(d)
        SET c = row {.id, .kind, .text, .likes, .tags, .links, parent: d.id}""",
}


def write_sample(store: Store, sample: Sample) -> None:
    for table, cypher in _WRITES.items():
        store.run_text(f"UNWIND $rows AS row {cypher}", {"rows": getattr(sample, table)}, write=True)
    store.run_text(
        "MATCH (a:Author) WHERE a.id STARTS WITH 'person' WITH a, substring(a.id, 6) AS number "
        "SET a.handle = 'Person_' + number, a.display_name = 'Number ' + number",
        write=True,
    )
    # Each cluster is also a development, and the first two events are a story.
    store.run_text(
        """MATCH (e)<-[:PART_OF]-(c)<-[:IN_CLUSTER]-(d) WITH e, c, d ORDER BY d.taken_at, d.id
        WITH e, c, collect(d) AS held
        CREATE (v:GrapheventDevelopment {id: 'v' + c.id, documents: size(held), first_document: held[0].id})
        CREATE (v)-[:DEVELOPS]->(e) FOREACH (d IN held | CREATE (d)-[:IN_DEVELOPMENT]->(v))
        WITH DISTINCT e WHERE e.id IN ['e000', 'e010']
        MERGE (s:GrapheventStory {id: 's000'}) CREATE (e)-[:IN_STORY]->(s) SET e.story_id = s.id""",
        write=True,
    )
    # Events that were absorbed by e000 and e010.
    for number in ("002", "012"):
        store.run_text(
            "MATCH (d:Document {id: $id}) SET d.holds_ids = true, d.former_ids = [$event]",
            {"id": sample.posts(cluster=f"c{number}")[0]["id"], "event": f"e{number}"},
            write=True,
        )
    update_state(store, merged_through=len(sample.clusters))


def grouped(pairs) -> dict:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
