"""The constants that were set by experiment, each with its reason.

Those under "Definitions" shape what a model sees. Stored models depend on them, so another value needs
another version of its signal. Those under "Searches" only choose which pairs are scored, and may change.
"""

# Definitions: terms

MAX_FIELD_CHARACTERS = 1500
# A longer field counts as if it had this many words, so that an essay or a wall of tags cannot drown a title.
FULL_WEIGHT_WORDS = 12
# Where languages mix, one language's articles burst with its events, and would tie them together. Only short
# stop words count less, since the lists also hold the likes of "fire".
STOP_WORD_USE, MAX_STOP_WORD_LETTERS = 0.25, 3
# An emoji can name a subject, as a flag does, but it mostly gives a mood.
EMOJI_USE = 0.5
# The least that a run of characters counts when it seems to straddle two words.
STRADDLING_USE = 0.2
# Words spell a compound only if they are this few and this long; otherwise they often do so by chance.
MAX_COMPOUND_PARTS, MIN_COMPOUND_LETTERS = 4, 6
# A term on all of someone's visits is a camera's name or a signature.
HABIT_DISCOUNT = 0.75
# A term that no other document has can match nothing, and only dilutes those that can.
UNSHARED_DISCOUNT = 0.6
# Where all times are alike, a topic's terms stand in for bursts. They count less, since related stories share
# a topic, and not at all among few visits, where the model does well without.
TOPICAL_BURST, MIN_TOPICAL_VISITS = 0.6, 1000
# What a cluster keeps, so that its summary stays small. By version: 48 terms cut a long Chinese post in half.
PROFILE_TERMS, PROFILE_AUTHORS = {1: 48, 2: 80}, 32
# About so many terms are in most of a story's posts.
KEY_TERMS = 3
# So many on either side in time show what is usual there. Few groups are large enough to show their likeness.
SURROUNDING_CLUSTERS, SURROUNDING_GROUPS = 500, 2000

# Definitions: copies

# People also hit on a shorter text by themselves.
MIN_COPY_LETTERS = 15
# Fewer may be reports from one template, such as of two quakes, and are too few to upset their neighbours.
FLOOD_COPIES = 20

# Definitions: people

# An account with more than this share of a window's documents, all posts, is an archive. Real streams score
# the same whichever way an account is counted up to here, and collapse near 1 if it is one person.
ARCHIVE_SHARE = 0.75

# Definitions: time

# The reach is how many hours count as near. It shrinks until at most this share of a window's visits are near
# each other, or no term could stand out in a window that covers little time.
MAX_REACH_HOURS, MIN_REACH_HOURS, MAX_NEAR_SHARE = 48.0, 0.25, 0.3
# Past so many visits nearby, the similarity would grow so wary that near-copies stayed apart.
MOST_CROWDED_IN_PASS = 1000
# Few training worlds are more crowded than this, so the merger's wariness beyond it would be guesswork.
MOST_CROWDED_IN_MERGE = 5000
# An evening, a day and a week's news.
NEAR_HOURS = (3, 24, 120)

# Groups of so many texts, with so much of their weight in bursting words, are bursts. Two are kept apart if
# so many hours lie between them, and the cosine of those words is under what one shared name would give.
BURST_TEXTS, LEAST_BURST, BURSTS_APART_HOURS, UNRELATED_BURSTS = 4, 0.3, 48, 0.02
# Each must also have words of its own, held by this much more of it than of the other.
OWN_WORDS = 0.7

# Definitions: meaning

# A post has made its point by then.
MEANING_CHARACTERS = 400
# The power of a token's idf. The table's lengths already say much of what matters.
MEANING_RARITY = 0.25
# Fewer texts show neither what they have in common nor whether the embedding knows their language.
MIN_MEANING_TEXTS, TRUST_SAMPLE = 100, 1000
# Earns full trust. Real English, Russian and Chinese streams have 0.005 to 0.012, and made-up words under 0.
TRUSTED_COHERENCE = 0.002
# Log-odds for each unit by which the cosine of two groups' details passes a bar, set on real streams.
# It starts under 0, since the merger is too wary of real posts that share few words.
MEANING_WEIGHT, MEANING_BAR = 14, -0.1
# Shared words make details alike too, and the merger has counted those.
BAR_BY_WORDS = 0.5
# The mean of more texts is steadier, so larger pieces of one event are more alike. By log size, up to full.
GROWN_BAR, FULL_SIZE = 0.35, 30
# So are two stories of one kind, but one holds few of the other's bursting words. A translation is excused.
GROWN_BY_HELD, HELD_IN_TRANSLATION = 0.3, 0.7
# Where most posts stand alone, like posts are on a standing subject, unless a word that they share bursts.
BAR_IN_CHATTER, EVENT_BURST = 0.45, 0.75
# Meaning counts in full, and not at all, for a group that holds these shares of its time's documents.
FADING_SHARES = (0.2, 0.7)
# What counts instead. In real words, the parts of such a story differ more than any generator's do.
FILLING_SHIFT = 3
# But not for two bursts that begin over a day apart: one crash and the next share many words. Set on
# CrisisLex, where such pairs have a cosine of bursting words under 0.2, and PHEME, where a sequel has 0.27.
OWN_BURST_HOURS, SEQUEL_COSINE = 24, 0.23
# Reports in two languages have a like gist and hardly a shared word. In one language, so has a mere genre.
ONE_LANGUAGE = 0.5
GIST_WEIGHT, GIST_BAR, GIST_BAR_BY_WORDS, MOST_BY_GIST = 70, 0.2, 5, 9

# Definitions: placing strays. Set on real streams, whose scores are flat around these values.

# Log-odds for the root of a cluster's likeness to an event's documents, for how much likelier the event makes
# its terms, and for the cosine of their details.
HOME_BY_LIKENESS, HOME_BY_SURPRISE, HOME_BY_MEANING = 12, 2, 8
# And for the log of the comments between its authors and the event's.
HOME_BY_COMMENTS = 2
# What a term's burst adds to its weight. About this share of a post's terms come from its event.
HOME_BURST, OWN_TERM_SHARE = 0.5, 0.1
# For staying, since the rounds saw more evidence. Against any event, where most posts stand alone.
STAYING, HOME_IN_CHATTER = 1, 2
# The pace of posting at a moment counts the posts within each of these, and the nearer ones for more.
PACE_HOURS, PACE_POWER = (1, 4, 16, 64, 256), 0.8
# Strays come at some pace even in a quiet hour.
STRAY_PACE = 2
# The log-odds that a cluster's content must give for a move. Else a dominant event would take any post.
LEAST_BELONGING = 3
# Fewer texts are no event to judge a post by.
LEAST_HOME_TEXTS = 3
# A cluster of more texts leaves its event only for another. The rounds may have joined it as a translation.
MOST_TEXTS_TURNED_OUT = 3
# Each pass sees the events as the last one left them. Later passes judge only clusters less sure than this.
PLACING_PASSES, SURE_OF_HOME = 4, 0.99

# Searches: the pass

# Each term remembers so many of its latest clusters, which bounds the cost of a document.
RECENT_CLUSTERS = 12
# The clusters that a document meets. An author may have a few subjects going at once.
MET_BY_TERMS, MET_BY_AUTHOR = 4, 3

# Searches: merging

# Groups further apart are never paired: the same words then mean another event of the kind.
MAX_GAP_DAYS = 14
# A straggler may come late, but a second crowd after a week's lull has gathered for something new.
CROWD_DOCUMENTS, MAX_CROWD_GAP_DAYS = 40, 7
# A group is found by its strongest terms alone, which bounds the index.
INDEXED_TERMS = 16
# A group of so few documents rests while its best odds are under θ's by this factor.
# Every few rounds all wake, since the events that they might join have grown.
MOST_RESTING, WAKING_ODDS, FULL_ROUND_EVERY = 2, 20, 4
# In a crowd of fragments the large groups would be missed, so this share of them has an index of its own.
LARGE_SHARE = 0.08
# The partners that a group gets for being most linked to them by comments.
MET_BY_COMMENTS = 5
# A group meets its nearest in meaning among those of so many texts, about so many on either side in time.
MEANING_SIZEABLE, MET_BY_MEANING, MEANING_SCANNED = 4, 2, 256
# A smaller group seeks them only where under this share of the posts stand alone. Elsewhere it is chatter.
CHATTER_SHARE = 0.5
# The events that a cluster meets after the rounds: by its terms, and by its neighbours each way in time.
HOMES_BY_TERMS, HOMES_BY_TIME = 3, 3
