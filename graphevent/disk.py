"""Telling a full disk from other failures, whichever library met it."""

import errno
import re

_FULL = re.compile("no space left|not enough space|disk quota exceeded|file too large", re.IGNORECASE)
_FULL_NUMBERS = {getattr(errno, name, -1) for name in ("ENOSPC", "EDQUOT", "EFBIG")}


def says_full(message: str) -> bool:
    return bool(_FULL.search(message))


def is_full(error: BaseException | None) -> bool:
    """Whether a full disk is this error or led to it. Polars has it only in the text of its own errors."""
    while error:
        if isinstance(error, OSError) and error.errno in _FULL_NUMBERS:
            return True
        from_polars = type(error).__module__.startswith(("polars", "pyo3"))
        if (from_polars or isinstance(error, OSError)) and says_full(str(error)):
            return True
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return False
