"""This node's webhooks. A commit only leaves its seq here, so posting never delays play.

Each entry is committed by one node, and that node alone posts about it.
"""

import asyncio
import logging
from collections import defaultdict, deque
from contextlib import suppress

from rollbook_server.errors import Unavailable
from rollbook_server.live.hub import Hub
from rollbook_server.webhooks import saved
from rollbook_server.webhooks.allowing import Allowed
from rollbook_server.webhooks.courier import MOST_UNREAD, Courier

GATHER_SECONDS = 1.0  # what happens within this time goes in one message
CLOSING_SECONDS = 3.0

log = logging.getLogger("rollbook")


class PostOffice:
    def __init__(self, hub: Hub, allowed: Allowed) -> None:
        self.allowed = allowed
        self._hub = hub
        self._committed = defaultdict[str, deque[int]](lambda: deque(maxlen=MOST_UNREAD))
        self._couriers: dict[str, Courier] = {}
        self._out: set[str] = set()  # the campaigns whose couriers are at work

    def open(self) -> None:
        self._hub.node.heralds.append(lambda campaign, seq: self._committed[campaign].append(seq))
        self._hub.spawn(self._keep_sorting())

    async def close(self) -> None:
        """A GM who ends the session and stops the server still gets the recap posted."""
        with suppress(TimeoutError, Unavailable):
            async with asyncio.timeout(CLOSING_SECONDS):
                while await self._sort():  # noqa: ASYNC110 (each turn starts more work)
                    await asyncio.sleep(0.02)

    def courier(self, campaign: str) -> Courier:
        if campaign not in self._couriers:
            self._couriers[campaign] = Courier(self._hub, self.allowed, campaign)
        return self._couriers[campaign]

    async def _keep_sorting(self) -> None:
        while True:
            await asyncio.sleep(GATHER_SECONDS)
            with suppress(Unavailable):
                await self._sort()

    async def _sort(self) -> bool:
        """Send out the couriers that have work, and say whether any is out."""
        # One read serves every campaign. What is committed during it may follow a new webhook.
        if heads := {campaign: seqs[-1] for campaign, seqs in self._committed.items()}:
            hooked = await saved.hooked(self._hub.store)
            for campaign, head in heads.items():
                seqs = self._committed.pop(campaign, deque())
                if campaign in hooked:
                    self.courier(campaign).unread.extend(seqs)
                elif later := [seq for seq in seqs if seq > head]:
                    self._committed[campaign].extend(later)
        for campaign in self._couriers.keys() - self._out:
            if self._couriers[campaign].has_work:
                self._out.add(campaign)
                self._hub.spawn(self._send_out(campaign))
            elif self._couriers[campaign].is_done:
                del self._couriers[campaign]
        return bool(self._out)

    async def _send_out(self, campaign: str) -> None:
        try:
            await self._couriers[campaign].work()
        except Unavailable:
            pass
        except Exception:
            # Trying again would meet the same fault every second.
            del self._couriers[campaign]
            log.exception("A webhook's posts were dropped.", extra={"campaign": campaign})
        finally:
            self._out.remove(campaign)
