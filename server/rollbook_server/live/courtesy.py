"""Taking turns with other nodes. The one that appended last has a head start for the next."""

import asyncio
import time
from contextlib import suppress

COURTESY_SECONDS = 0.1  # how long a command stands back for another node's that is waiting


class Courtesy:
    def __init__(self) -> None:
        self.owed: dict[str, float] = {}  # other nodes, and until when to stand back for each
        self._paid = asyncio.Event()

    def owe(self, node: str) -> None:
        self.owed[node] = time.monotonic() + COURTESY_SECONDS
        self._paid.clear()

    def served(self, node: str) -> None:
        if self.owed.pop(node, None) and not self.owed:
            self._paid.set()

    async def stand_back(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(max(self.owed.values()) - time.monotonic()):
                await self._paid.wait()
        self.owed.clear()
