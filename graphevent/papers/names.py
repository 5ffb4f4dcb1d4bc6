"""The methods, spelled as the papers spell them. Light to import, since --help lists them."""

from graphevent.errors import InputError

TEXTS = ("All-Text", "Title", "Description", "Tags")
TIME = "Time/Date-Proximity"
PLACE = "Location-Proximity"
FEATURES = (*TEXTS, TIME, PLACE)
ENSEMBLES = ("ENS-PART", "ENS-SIM")
CLASSIFIERS = ("CLASS-SVM", "CLASS-LR")
METHODS = (*FEATURES, *ENSEMBLES, *CLASSIFIERS)
# Those that the first paper's Table 2 and its figures compare.
COMPARED = ("All-Text", "Tags", *ENSEMBLES, *CLASSIFIERS)
# The first is the one that the paper keeps.
SAMPLINGS = ("TIME-DC", "TIME-DD", "RANDOM-DC", "RANDOM-DD")
# The second paper's name for each --strategy.
MERGES = {"Merge-ALL": "all", "Merge-FCFS": "fcfs", "Merge-FCFS-θ": "fcfs-theta"}
DEFAULT = "graphevent"
ABLATION = ("single pass", "plus merging on content", "plus comments")
RESULTS_FORMAT = "graphevent-experiment"
DEFAULT_FOLDER = "graphevent-experiment"

_SPELLINGS = {name.casefold(): name for name in METHODS} | {"time": TIME, "location": PLACE}


def parse_method(text: str) -> tuple[str, str]:
    """The method and the sampling that a name such as `tags`, `CLASS-LR` or `class-svm:random-dd` means."""
    name, colon, sampling = text.strip().partition(":")
    method = _SPELLINGS.get(name.casefold())
    if method is None:
        raise InputError(f"There is no method {text!r}. Use one of {', '.join((DEFAULT, *METHODS))}.")
    if colon and (method not in CLASSIFIERS or sampling.upper() not in SAMPLINGS):
        raise InputError(
            f"There is no method {text!r}. Only {' and '.join(CLASSIFIERS)} take a sampling, "
            f"one of {', '.join(SAMPLINGS)}."
        )
    return method, sampling.upper() or SAMPLINGS[0]
