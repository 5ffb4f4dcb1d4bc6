"""The demo's piece of breaking news: an invented ferry accident, told in posts as it unfolds."""

from graphevent.training.worlds.chance import Chance
from graphevent.training.worlds.world import Draft, Sheet

_DAY = 338
# For each development: its hour, and what people posted, a few minutes apart.
_DEVELOPMENTS = {
    7.2: (
        "Ferry Marigold has run aground on the rocks off Skerry Point",
        "The Marigold ferry runs aground on rocks at Skerry Point in thick fog",
        "Can see the Marigold ferry aground on the Skerry Point rocks from my window",
        "Morning ferry Marigold aground on rocks near Skerry Point, fog is very thick",
        "Skerry Point: the ferry Marigold hit rocks in fog and is aground",
        "Ferry Marigold runs aground at Skerry Point",
        "Coastguard confirms that the ferry Marigold is aground off Skerry Point",
        "Thick fog, and now a ferry aground on the rocks. It is the Marigold, at Skerry Point",
        "The ferry Marigold ran aground on the Skerry rocks a few minutes ago",
    ),
    8.1: (
        "Three lifeboats are launched to reach the Marigold ferry at Skerry Point",
        "Lifeboats and a helicopter launched for the ferry Marigold off Skerry",
        "A helicopter and three lifeboats are heading for the Marigold ferry",
        "Skerry lifeboats launched, helicopter on its way to the ferry Marigold",
        "Just watched three lifeboats launched towards the Marigold ferry at Skerry",
    ),
    10.4: (
        "All 212 passengers are rescued from the Marigold ferry, and nobody is hurt",
        "Marigold ferry: all 212 passengers rescued and safe ashore at Skerry",
        "212 passengers rescued from the ferry Marigold. Nobody hurt!",
        "Every one of the 212 passengers of the Marigold ferry is safe, nobody hurt",
        "Rescued passengers of the Skerry ferry Marigold are safe in the school hall, all 212",
        "Such relief in Skerry: the Marigold ferry passengers are rescued and safe",
        "The last of 212 passengers has been rescued from the ferry Marigold",
    ),
    13.6: (
        "Diesel is leaking from the Marigold ferry, and Skerry beach is closed",
        "Skerry beach closed as the ferry Marigold is leaking diesel",
        "Strong smell of diesel on the beach, it is leaking from the Marigold ferry",
        "Marigold ferry leaking diesel: council says Skerry beach stays closed",
        "Volunteers lay booms against diesel leaking from the Skerry ferry Marigold",
    ),
    17.3: (
        "The Marigold ferry's radar failed before the accident, investigators say",
        "Investigators: radar failed on the ferry Marigold minutes before Skerry Point",
        "So the radar failed on the Marigold ferry? Investigators have questions to ask",
        "A failed radar put the Marigold ferry off course at Skerry, say investigators",
    ),
    22.7: (
        "Tugs pull the Marigold ferry free at high tide",
        "Two tugs have pulled the ferry Marigold free of Skerry Point on the high tide",
        "High tide, two tugs, and the Marigold ferry is free. Cheers on the Skerry pier",
        "The ferry Marigold floats free, and tugs are towing her to Skerry harbour",
        "Marigold ferry free at last, thanks to the tugs and a high tide",
    ),
}


def add_news(sheet: Sheet, chance: Chance) -> None:
    posts = [
        (hour + turn / 12, text) for hour, texts in _DEVELOPMENTS.items() for turn, text in enumerate(texts)
    ]
    authors = [f"skerry_{number:02}" for number in chance.sample(range(1, 60), len(posts))]
    for author, (hour, text) in zip(authors, posts, strict=True):
        post = sheet.add(Draft("news", author, 24 * _DAY + hour + chance.uniform(0, 0.05), text, []))
        for _ in range(chance.rank(4, 3)):
            sheet.comment(post, chance.choice(authors), chance.around(0.3, 1))
