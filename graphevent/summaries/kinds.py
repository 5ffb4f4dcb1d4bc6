"""The kinds of event. Light to import, for the commands that only read."""

EVENT = "event"  # several people, at one time, about something that stands out from the usual
TOPIC = "topic"  # several people, but ongoing: a landmark, or chatter
ALBUM = "album"  # one person's documents
MINOR = "minor"  # a lone document, or too few people to tell
KINDS = (EVENT, TOPIC, ALBUM, MINOR)
# Only these have developments, and belong to stories.
SHARED_KINDS = [EVENT, TOPIC]

MIN_PEOPLE = 3

# The least that the kind "event" scores. The others are under 1.
EVENT_SCORE = 2.0
# Chance can give a small event, so a collection holds no clear one unless its best score reaches this, which
# takes some four people.
CLEAR_SCORE = 2.5
