"""The figures that the papers report, measured on their own Flickr collections."""

from typing import Any


def _rows(names: tuple[str, ...], rows: dict[str, tuple[float, ...]]) -> dict[str, dict[str, float]]:
    return {method: dict(zip(names, values, strict=True)) for method, values in rows.items()}


_FIRST = ("nmi", "bcubed")
_SECOND = ("bcubed", "precision", "recall")

PUBLISHED: dict[str, Any] = {
    "validation": _rows(
        _FIRST,
        {
            "CLASS-SVM:TIME-DC": (0.9492, 0.8226),
            "CLASS-SVM:TIME-DD": (0.9396, 0.7868),
            "CLASS-SVM:RANDOM-DC": (0.9082, 0.6954),
            "CLASS-SVM:RANDOM-DD": (0.8227, 0.4180),
            "CLASS-LR:TIME-DC": (0.9508, 0.8258),
            "CLASS-LR:TIME-DD": (0.9360, 0.7743),
            "CLASS-LR:RANDOM-DC": (0.8991, 0.6483),
            "CLASS-LR:RANDOM-DD": (0.8257, 0.4360),
        },
    ),
    "test": _rows(
        _FIRST,
        {
            "All-Text": (0.9240, 0.7697),
            "Tags": (0.9229, 0.7676),
            "ENS-PART": (0.9296, 0.7819),
            "ENS-SIM": (0.9322, 0.7861),
            "CLASS-SVM": (0.9425, 0.8095),
            "CLASS-LR": (0.9444, 0.8155),
        },
    ),
    "merging": _rows(
        _SECOND,
        {
            "CLASS-LR": (0.8155, 0.9144, 0.7359),
            "Merge-ALL": (0.6765, 0.5486, 0.8820),
            "Merge-FCFS": (0.7923, 0.7951, 0.7895),
            "Merge-FCFS-θ": (0.8226, 0.8980, 0.7590),
        },
    ),
    "events": [
        {"title": "Street Art Photowalk", "date": "2008-07-14", "location": "London", "documents": 411},
        {
            "title": "Cherry Blossom Festival",
            "date": "2008-04-12",
            "location": "San Francisco",
            "documents": 269,
        },
        {"title": "American Music Union", "date": "2008-08-08", "location": "Pittsburgh", "documents": 209},
        {
            "title": "How Weird Street Fair",
            "date": "2008-05-04",
            "location": "San Francisco",
            "documents": 52,
        },
    ],
    "text_settings": {
        "All-Text": "no stop words",
        "Title": "plain",
        "Description": "plain",
        "Tags": "stemmed",
    },
    "commenting": {"commented": 0.45, "within_one_event": 0.44, "mostly_inside": 0.80},
    "splits": {"split": 0.24, "into_pure_clusters": 0.5},
    "merge_classifier": {"theta": 0.995, "pairs": 397_386, "false_positives": 425},
}
