"""What is sent to one socket. A client that doesn't read is cut off, and resumes."""

import asyncio
import time
from collections.abc import Sequence
from typing import Protocol

import msgspec

from rollbook_domain.protocol.frames import CLOSE_TOO_SLOW, PIECE_BYTES, Large
from rollbook_domain.views.seat_views import Following
from rollbook_server.read_queue import turn_on_loop
from rollbook_server.stores.store import Bearer

MOST_UNSENT_BYTES = 4 * 1024 * 1024
SEND_DEADLINE = 20.0
_TOO_FAR_BEHIND = "This connection fell too far behind."

encoded = msgspec.json.Encoder().encode

Reader = tuple[str, Following]  # a seat, and the form of its view: all that its updates depend on


class Transport(Protocol):
    """A connection that can be written to without waiting."""

    def write(self, data: bytes, binary: bool = False) -> None: ...

    def write_fragment(self, data: bytes, first: bool, last: bool) -> None:
        """Part of a text message, which the client's WebSocket puts together."""

    def unsent(self) -> int:
        """The bytes that were written, and that the network hasn't yet taken."""


class Outbox:
    """It holds frames back until `open`, while what the client missed is being read."""

    def __init__(
        self, transport: Transport, bearer: Bearer, witness: bool, following: Following = None
    ) -> None:
        self.bearer = bearer
        self.witness = witness
        self.reader: Reader = bearer.seat, following
        self.closed: asyncio.Future[tuple[int, str]] = asyncio.get_running_loop().create_future()
        self._transport = transport
        self._held: list[bytes] | None = []
        self._held_bytes = 0
        self._pushed = 0  # no fewer than the unsent bytes that count against the client
        self._stuck: tuple[int, float] | None = None  # the least that was unsent, and since when

    @property
    def following(self) -> Following:
        return self.reader[1]

    def hold(self) -> None:
        """Hold frames back again, until `open`."""
        self._held, self._held_bytes = [], 0
        self._check_backlog()

    async def send_ahead(self, chunks: Sequence[bytes], asked: bool = False) -> None:
        """Send one frame ahead of those that are held, with a pause after each of its chunks.

        It counts as unread only if the client `asked` for it while already far behind.
        """
        size, whole = sum(map(len, chunks)), len(chunks) == 1
        counted = asked and self._transport.unsent() > MOST_UNSENT_BYTES
        pushed = self._pushed + size * counted
        if not whole and self.following is not None:
            self._transport.write(encoded(Large(size)))
        for number, chunk in enumerate(chunks, 1):
            if self.closed.done():
                return
            if whole:
                self._write(chunk)
            elif self.following is None:
                self._transport.write_fragment(chunk, number == 1, number == len(chunks))
            else:
                self._write_pieces(chunk)
            await turn_on_loop()
        self._pushed = pushed

    def open(self) -> None:
        held, self._held = self._held or [], None
        if not self.closed.done():
            for frame in held:
                self._write(frame)

    def push(self, frame: bytes) -> None:
        if self.closed.done():
            return
        if self._held is not None:
            if self._held_bytes > MOST_UNSENT_BYTES:
                self.close(CLOSE_TOO_SLOW, _TOO_FAR_BEHIND)
            self._held_bytes += len(frame)
            self._held.append(frame)
            return
        if self._pushed > MOST_UNSENT_BYTES:
            self._check_backlog()
        self._write(frame)

    def close(self, code: int, reason: str) -> None:
        if not self.closed.done():
            self.closed.set_result((code, reason))

    def check_deadline(self) -> None:
        unsent, now = self._transport.unsent(), time.monotonic()
        if not unsent:
            self._stuck = None
        elif self._stuck is None or unsent < self._stuck[0]:
            self._stuck = unsent, now
        elif now - self._stuck[1] > SEND_DEADLINE:
            self.close(CLOSE_TOO_SLOW, "This connection stopped reading.")

    def _check_backlog(self) -> None:
        # Whatever else is unsent was sent ahead, and doesn't count against the client.
        self._pushed = min(self._pushed, self._transport.unsent())
        if self._pushed > MOST_UNSENT_BYTES:
            self.close(CLOSE_TOO_SLOW, _TOO_FAR_BEHIND)

    def _write(self, frame: bytes) -> None:
        self._pushed += len(frame)
        if len(frame) <= PIECE_BYTES or self.following is None:
            self._transport.write(frame)
            return
        self._transport.write(encoded(Large(len(frame))))
        self._write_pieces(frame)

    def _write_pieces(self, data: bytes) -> None:
        for start in range(0, len(data), PIECE_BYTES):
            self._transport.write(data[start : start + PIECE_BYTES], binary=True)
