"""Changed copies of the dicts inside frozen state. The values are shared, not copied."""

from collections.abc import Mapping
from itertools import compress, repeat
from operator import is_not
from typing import Any, TypeVar

from msgspec import UNSET, Struct
from msgspec.structs import replace

K = TypeVar("K")
V = TypeVar("V")
S = TypeVar("S", bound=Struct)


def put(things: Mapping[K, V], key: K, value: V) -> dict[K, V]:
    return {**things, key: value}


def drop(things: dict[K, V], key: K) -> dict[K, V]:
    if key not in things:
        return things
    others = dict(things)
    del others[key]
    return others


def amend(things: Mapping[K, S], key: K, /, **changes: Any) -> dict[K, S]:
    return {**things, key: replace(things[key], **changes)}


def replaced_in(old: dict[K, V], new: dict[K, V]) -> list[K]:
    """The keys of `new` whose value isn't the very object that `old` has."""
    # One value has usually been put in place of another, and then no key needs looking up.
    was = old.values() if [*old] == [*new] else map(old.get, new, repeat(UNSET))
    return [*compress(new, map(is_not, was, new.values()))]
