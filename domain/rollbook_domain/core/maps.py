"""Changed copies of the dicts inside frozen state. The values are shared, not copied."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import Struct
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
