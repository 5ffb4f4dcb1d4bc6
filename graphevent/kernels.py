"""The one place that sets how hot loops are compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])

# Sums may be reordered so that they vectorise; NaN, which marks a missing value, keeps its meaning.
_REORDERED_SUMS = {"reassoc", "contract", "nsz"}


def kernel(function: Function) -> Function:
    """Compile on first use and cache the result, in the user's cache folder if ours is read-only."""
    compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=_REORDERED_SUMS)
    return cast(Function, compile_(function))
