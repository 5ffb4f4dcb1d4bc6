"""The kinds of event. Light to import, for the commands that only read."""

EVENT = "event"  # several people, at one time, about something that stands out from the usual
TOPIC = "topic"  # several people, but ongoing: a landmark, or chatter
ALBUM = "album"  # one person's documents
MINOR = "minor"  # a lone document, or too few people to tell
KINDS = (EVENT, TOPIC, ALBUM, MINOR)
# Only these have developments, and belong to stories.
SHARED_KINDS = [EVENT, TOPIC]

MIN_PEOPLE = 3

# The kind "event" scores 2 or more, and the others under 1. Chance can give a small one, so a collection
# holds no clear event unless its best score reaches this, which takes some four people.
CLEAR_SCORE = 2.5
