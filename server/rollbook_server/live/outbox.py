"""What waits to be sent to one socket. A client that doesn't read is cut off, and resumes."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable

import msgspec

from rollbook_domain.ledger.frames import CLOSE_TOO_SLOW
from rollbook_server.stores.store import Bearer

MOST_QUEUED_BYTES = 4 * 1024 * 1024
SEND_DEADLINE = 20.0

_encode = msgspec.json.Encoder().encode


def text_of(frame: object) -> str:
    return _encode(frame).decode()


class Outbox:
    def __init__(self, bearer: Bearer, witness: bool) -> None:
        self.bearer = bearer
        self.witness = witness
        self.closed: asyncio.Future[tuple[int, str]] = asyncio.get_running_loop().create_future()
        self._frames: deque[str] = deque()
        self._queued = 0
        self._waiting: asyncio.Future[None] | None = None
        self._sending_since: float | None = None

    def push(self, frame: str) -> None:
        if self.closed.done():
            return
        if self._queued > MOST_QUEUED_BYTES:
            self.close(CLOSE_TOO_SLOW, "This connection fell too far behind.")
            return
        self._frames.append(frame)
        self._queued += len(frame)
        if self._waiting is not None and not self._waiting.done():
            self._waiting.set_result(None)

    def push_first(self, frames: Iterable[str]) -> None:
        """Put the frames that a client missed ahead of those that came while they were read."""
        for frame in reversed(list(frames)):
            self._frames.appendleft(frame)
            self._queued += len(frame)

    def close(self, code: int, reason: str) -> None:
        if not self.closed.done():
            self.closed.set_result((code, reason))
            self._frames.clear()

    def check_deadline(self) -> None:
        since = self._sending_since
        if since is not None and time.monotonic() - since > SEND_DEADLINE:
            self.close(CLOSE_TOO_SLOW, "This connection stopped reading.")

    async def deliver(self, send: Callable[[str], Awaitable[None]]) -> None:
        """The socket's one writer."""
        loop = asyncio.get_running_loop()
        while True:
            while self._frames:
                frame = self._frames.popleft()
                self._queued -= len(frame)
                self._sending_since = time.monotonic()
                await send(frame)
            self._sending_since = None
            self._waiting = loop.create_future()
            await self._waiting
