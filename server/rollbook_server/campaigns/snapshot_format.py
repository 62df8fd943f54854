"""A state as bytes. Notes and other large things are packed apart, so each is stored only once.

A snapshot is a checksum, the digest of each collection's index, and the rest of the state. An index
gives the digests of each thing's parts. A part, like an index, is stored under its digest.
"""

import zlib
from collections.abc import Callable, Mapping
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import astuple, replace

from rollbook_domain.core.journal import SHARDS, Journal, Page
from rollbook_domain.core.state import Table
from rollbook_domain.core.tabletop import Board, Deck, DeckCard, Npc, RandomTable, Stroke
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.timeline import Pause

DIGEST_BYTES = 16
# The table's large collections, with the types of a thing's parts.
_COLLECTIONS: dict[str, tuple[Any, ...]] = {
    "npcs": (Npc,),
    "boards": (Board, dict[str, Stroke]),  # apart, since tokens move far more often
    "random_tables": (RandomTable,),
    "decks": (Deck, tuple[DeckCard, ...]),
}
# For a thing in two parts, the field that is its second.
_APART: dict[type, str] = {Board: "strokes", Deck: "cards"}
# Each of the journal's shards is a collection too, so that an edit stores a short index.
_KINDS = [*_COLLECTIONS.values(), *[(Page,)] * SHARDS]
HEADER_BYTES = DIGEST_BYTES * (1 + len(_KINDS))

Index = dict[str, tuple[bytes, ...]]

_decoder: Callable[[Any], msgspec.msgpack.Decoder[Any]] = cache(msgspec.msgpack.Decoder)


class Damaged(Exception):
    """A snapshot, or one of its parts, is missing or isn't what was saved."""


class Collection(NamedTuple):
    """One collection of a snapshot, as it is stored and as it is in memory."""

    digest: bytes
    contents: Index
    things: dict[str, Any]


EMPTY = Collection(bytes(DIGEST_BYTES), {}, {})  # it has no index to store
NOTHING = [EMPTY] * len(_KINDS)


def pack(
    state: State, known: list[Collection], pause: Pause
) -> tuple[bytes, list[Collection], dict[bytes, bytes]]:
    """The snapshot, its collections, and those of its parts that `known` doesn't have."""
    parts: dict[bytes, bytes] = {}

    def add(value: object, stored: tuple[bytes, ...]) -> bytes:
        pause()
        encoded = msgspec.msgpack.encode(value)
        if (digest := _digest(encoded)) not in stored:
            parts[digest] = zlib.compress(encoded, 1)
        return digest

    collections, journal = [], state.table.notes
    held = [getattr(state.table, name) for name in _COLLECTIONS]
    held += [journal.shards.get(place, {}) for place in range(SHARDS)]
    for things, was in zip(held, known, strict=True):
        if not things or things is was.things:
            collections.append(was if things else EMPTY)
            continue
        index = {
            key: was.contents[key]
            if was.things.get(key) is thing
            else tuple([add(part, was.contents.get(key, ())) for part in _split(thing)])
            for key, thing in things.items()
        }
        collections.append(Collection(add(index, (was.digest,)), index, things))
    emptied: dict[str, Any] = {name: {} for name in _COLLECTIONS}
    rest = replace(state, table=replace(state.table, notes=Journal({}, journal.size), **emptied))
    body = b"".join([each.digest for each in collections])
    body += zlib.compress(msgspec.msgpack.encode(astuple(rest)), 1)
    return _digest(body) + body, collections, parts


def indexes_in(header: bytes) -> list[bytes]:
    starts = range(DIGEST_BYTES, HEADER_BYTES, DIGEST_BYTES)
    return [header[start : start + DIGEST_BYTES] for start in starts]


def parts_in(index: Index) -> set[bytes]:
    return {digest for digests in index.values() for digest in digests}


def unpack_part(digest: bytes, stored: Mapping[bytes, bytes], kind: Any = Index) -> Any:
    try:
        encoded = zlib.decompress(stored[digest])
    except (KeyError, zlib.error):
        raise Damaged from None
    if _digest(encoded) != digest:
        raise Damaged
    return _decoder(kind).decode(encoded)


def unpack_things(
    place: int, index: Index, stored: Mapping[bytes, bytes], known: Collection
) -> dict[str, Any]:
    """What `known` has of the same things is shared with it, and needn't be in `stored`."""
    kinds, things = _KINDS[place], {}
    for key, digests in index.items():
        if digests == known.contents.get(key):
            things[key] = known.things[key]
            continue
        had = known.things.get(key)
        held = dict(zip(known.contents[key], _split(had), strict=True)) if had else {}
        first, *others = [
            held[digest] if digest in held else unpack_part(digest, stored, kind)
            for digest, kind in zip(digests, kinds, strict=True)
        ]
        things[key] = replace(first, **{_APART[type(first)]: others[0]}) if others else first
    return things


def unpack(snapshot: bytes, game: type, collections: list[Collection]) -> State:
    if _digest(snapshot[DIGEST_BYTES:]) != snapshot[:DIGEST_BYTES]:
        raise Damaged
    fields: Any = tuple
    decode = _decoder(fields[int, str, Table, game, frozenset[int]]).decode
    state = State(*decode(zlib.decompress(snapshot[HEADER_BYTES:])))
    things = {name: each.things for name, each in zip(_COLLECTIONS, collections, strict=False)}
    shards = {n: each.things for n, each in enumerate(collections[-SHARDS:]) if each.things}
    journal = Journal(shards, state.table.notes.size)
    return replace(state, table=replace(state.table, notes=journal, **things))


def _split(thing: Any) -> tuple[Any, ...]:
    if (field := _APART.get(type(thing))) is None:
        return (thing,)
    second = getattr(thing, field)
    return replace(thing, **{field: type(second)()}), second


def _digest(data: bytes) -> bytes:
    return sha256(data).digest()[:DIGEST_BYTES]
