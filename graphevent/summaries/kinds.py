"""The kinds of event. Light to import, for the commands that only read."""

EVENT = "event"  # several people, at one time, about something that stands out from the usual
TOPIC = "topic"  # several people, but ongoing: a landmark, or chatter
ALBUM = "album"  # one person's documents
MINOR = "minor"  # a lone document, or too few people to tell
KINDS = (EVENT, TOPIC, ALBUM, MINOR)

# Only the kind "event" scores over 1. Chance gives small ones, so a collection whose best score is lower than
# this, which takes some four people, holds no clear event.
CLEAR_SCORE = 2.5
