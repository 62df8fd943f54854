"""Saved states. They are only a cache, used by the very code that made them or not at all."""

import zlib
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

import rollbook_domain
from rollbook_domain.core.state import Table
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.rulebook import Rulebook

EVERY = 200


@cache
def code_version() -> str:
    digest = sha256()
    for source in sorted(Path(rollbook_domain.__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def pack(state: State) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(msgspec.structs.astuple(state)), 1)


def unpack(rulebook: Rulebook, packed: bytes) -> State | None:
    try:
        return State(*_decoder(rulebook).decode(zlib.decompress(packed)))
    except (zlib.error, msgspec.DecodeError):
        return None


@cache
def _decoder(rulebook: Rulebook) -> msgspec.msgpack.Decoder[Any]:
    game = type(rulebook.initial.game)
    fields: Any = tuple
    return msgspec.msgpack.Decoder(fields[int, str, Table, game, frozenset[int]])
