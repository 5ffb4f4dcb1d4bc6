"""The one place that sets how hot loops are compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])

# Sums may be reordered so that they vectorise; NaN, which marks a missing value, keeps its meaning.
_REORDERED_SUMS = {"reassoc", "contract", "nsz"}


def kernel(function: Function) -> Function:
    """Compile on first use and cache the result, in the user's cache folder if ours is read-only."""
    # numba notices edits only in a kernel's own file, but it names the cached code after the kernel.
    function.__qualname__ += f"_{zlib.crc32(repr(_compiled_in(function)).encode()):x}"
    compile_ = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=_REORDERED_SUMS)
    return cast(Function, compile_(function))


def _compiled_in(function: Any) -> list[object]:
    """The constants that a kernel reads, and the name and source of each earlier kernel that it calls."""
    names, scope = function.__code__.co_names, function.__globals__
    modules = [scope[name] for name in names if isinstance(scope.get(name), ModuleType)]
    scopes = [scope, *(vars(module) for module in modules if module.__name__.startswith("graphevent."))]
    found: list[object] = []
    for value in (scope.get(name) for scope in scopes for name in names):
        if called := getattr(value, "py_func", None):
            found += [called.__qualname__, zlib.crc32(Path(called.__code__.co_filename).read_bytes())]
        elif isinstance(value, int | float | tuple):
            found.append(value)
    return found
