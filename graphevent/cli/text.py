"""Users' text, made safe for a terminal."""

import re

# Control codes drive the terminal, and bidirectional overrides reorder a line. Also lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile("[\t\r\n\u2028\u2029]+")


def printable(text: str, *, keep_lines: bool = False) -> str:
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n") if keep_lines else _BREAKS.sub(" ", text))
