"""What nodes tell each other about a campaign, over the bus."""

import msgspec
from msgspec import Struct

from rollbook_domain.ledger.frames import Gestured
from rollbook_server.live.node import Node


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


class Teller:
    """A room's voice on the bus. It doesn't refer to the room, which is freed once it is let go."""

    def __init__(self, node: Node, campaign: str) -> None:
        self.silent = not node.store.shared
        self._bus = node.bus
        self._campaign = campaign

    def __call__(self, news: News) -> None:
        if not self.silent:
            self._bus.publish(self._campaign, encode_news(news))


def decode_news(message: bytes) -> News | None:
    """None for what a newer node says that this one doesn't know."""
    try:
        news: News = _decode(message)
    except msgspec.DecodeError:
        return None
    return news
