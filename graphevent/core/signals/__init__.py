"""The kinds of evidence that documents are of one event. `base.Signal` says what each provides."""

from collections.abc import Iterable, Mapping

from graphevent.core.signals.base import Signal
from graphevent.core.signals.comments import Comments
from graphevent.core.signals.copies import Copies
from graphevent.core.signals.meaning import Meaning
from graphevent.core.signals.people import People
from graphevent.core.signals.place import Place
from graphevent.core.signals.terms import Terms
from graphevent.core.signals.time import Time
from graphevent.errors import ModelError

# Every model has these, since events are named and dated from their summaries.
REQUIRED: tuple[type[Signal], ...] = (Terms, Time, Place, People, Comments)
# A model has one of these only if its file says so.
OPTIONAL: tuple[type[Signal], ...] = (Copies, Meaning)
SIGNALS = {kind.name: kind for kind in (*REQUIRED, *OPTIONAL)}


def signals_of(versions: Mapping[str, int]) -> tuple[Signal, ...]:
    """The signals that a model file names. A required one that it omits is at version 1, as in format 1."""
    wanted = {kind.name: 1 for kind in REQUIRED} | dict(versions)
    for name, version in wanted.items():
        if name not in SIGNALS or version not in range(1, SIGNALS[name].latest + 1):
            raise ValueError(f"this release has no version {version!r} of a signal {name!r}")
    return tuple(kind(int(wanted[name])) for name, kind in SIGNALS.items() if name in wanted)


def check_versions(signals: Iterable[Signal], stored: Mapping[str, set[int]]) -> None:
    """Refuse summaries that were made by other definitions. A signal that has none is merely missing."""
    for signal in signals:
        if others := stored.get(signal.name, set()) - {signal.version}:
            raise ModelError(
                f"The clusters hold version {min(others)} of the signal {signal.name!r}, and this model "
                f"reads version {signal.version}. Run `graphevent cluster --reset --model MODEL` first."
            )


def pass_features(signals: Iterable[Signal]) -> tuple[str, ...]:
    return tuple(name for signal in signals for name in signal.pass_features)


def pair_features(signals: Iterable[Signal]) -> tuple[str, ...]:
    return tuple(name for signal in signals for name in signal.pair_features)


# The signals as they were in format 1, and as they are now.
FIRST = signals_of({})
LATEST = signals_of({kind.name: kind.latest for kind in SIGNALS.values()})
