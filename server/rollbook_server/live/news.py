"""What nodes tell each other about a campaign, over the bus."""

import msgspec
from msgspec import Struct

from rollbook_domain.ledger.frames import Gestured


class _News(Struct, frozen=True, tag_field="type"):
    node: str


class Committed(_News, frozen=True, tag="committed"):
    seq: int
    entry: bytes


class Waiting(_News, frozen=True, tag="waiting"):
    """A command at this node keeps losing the race to append. The others let it go first."""


class Present(_News, frozen=True, tag="present"):
    """All the seats that are online at one node. It lapses unless it is said again."""

    seats: list[str]
    witnesses: list[str]
    asking: bool  # the node has just tuned in, and wants the others' lists


class Summoned(_News, frozen=True, tag="summoned"):
    witness: str
    frame: bytes
    to_node: str


class Testified(_News, frozen=True, tag="testified"):
    id: str
    seat: str
    nonce: str


class Waved(_News, frozen=True, tag="waved"):
    frame: Gestured
    public: bool


News = Committed | Waiting | Present | Summoned | Testified | Waved

encode_news = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(News).decode


def decode_news(message: bytes) -> News | None:
    """None for what a newer node says that this one doesn't know."""
    try:
        news: News = _decode(message)
    except msgspec.DecodeError:
        return None
    return news
