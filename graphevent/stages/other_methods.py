"""Methods from the layers above the stages, which enter them here so that no stage imports them."""

from collections.abc import Callable
from typing import Any

# Each takes a model file's JSON, and gives its `Method`, or None if the file is of another method.
PARSERS: list[Callable[[dict[str, Any]], Any]] = []
