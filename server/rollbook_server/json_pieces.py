"""JSON a piece at a time, since one call to the encoder holds the interpreter, even on a thread."""

from base64 import b64encode
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

CHUNK_BYTES = 128 * 1024  # from this size, Starlette compresses on a thread
_BINARY_PIECE = 3 * 2**16  # a multiple of 3, so that its base64 has no padding
_MANY = 2_000
_GAP = b"\0"  # which JSON never holds
_HOLLOW = Raw(_GAP)
_CONTAINERS = (Struct, dict, list, tuple, bytes)

_encode = msgspec.json.Encoder().encode


def json_pieces(value: Any, depth: int) -> Iterator[bytes]:
    """Together they are `value` as JSON. Whatever is `depth` levels down is one piece.

    A very long dict or list is split wherever the walk meets it.
    """
    if not depth and isinstance(value, dict | list | tuple) and len(value) > _MANY:
        depth = 1
    if isinstance(value, bytes):
        starts = range(0, len(value), _BINARY_PIECE)
        yield b'"'
        yield from (b64encode(value[start : start + _BINARY_PIECE]) for start in starts)
        yield b'"'
    elif depth and isinstance(value, _CONTAINERS):
        shell, inner = _hollowed(value)
        first, *between = _encode(shell).split(_GAP)
        yield first
        for item, after in zip(inner, between, strict=True):
            yield from json_pieces(item, depth - 1)
            yield after
    else:
        yield _encode(value)


def _hollowed(value: Any) -> tuple[Any, list[Any]]:
    """The value with a gap for each thing that it holds, and those things."""
    if isinstance(value, dict):
        return dict.fromkeys(value, _HOLLOW), list(value.values())
    if isinstance(value, list | tuple):
        return [_HOLLOW] * len(value), list(value)
    if hasattr(value, "__post_init__"):
        return value, []  # it would be run again, on the gaps
    fields = ((name, getattr(value, name)) for name in value.__struct_fields__)
    # An empty one stays, since it may be a default that is left out.
    inner = {name: item for name, item in fields if isinstance(item, _CONTAINERS) and item}
    return replace(value, **dict.fromkeys(inner, _HOLLOW)), list(inner.values())
