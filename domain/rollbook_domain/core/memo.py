"""Reuses the parts of a view whose inputs are the very same objects as last time."""

from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

R = TypeVar("R")
Args = TypeVarTuple("Args")


class Memo:
    """Remembers what one state's views used. The next state's memo inherits only that."""

    def __init__(self, earlier: "Memo | None" = None) -> None:
        self._earlier: dict[tuple[Any, ...], tuple[Any, Any]] = earlier._used if earlier else {}
        self._used: dict[tuple[Any, ...], tuple[Any, Any]] = {}

    def forget_earlier(self) -> None:
        """Once the building is done."""
        self._earlier = self._used

    def __call__(self, build: Callable[[*Args], R], *args: *Args) -> R:
        """`build(*args)`. It must read nothing but its arguments, and return no generator."""
        key = (build, *map(id, args))
        # Holding the arguments keeps their ids from being given to other objects.
        found = self._used.get(key) or self._earlier.get(key) or (build(*args), args)
        self._used[key] = found
        result: R = found[0]
        return result
