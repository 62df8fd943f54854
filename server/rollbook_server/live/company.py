"""Who is online at a table, on any node, and asking one of them to witness a roll."""

import asyncio
import secrets
import time
from collections.abc import Callable

from rollbook_domain.core.state import Table
from rollbook_domain.ledger.frames import CLOSE_UNAUTHORIZED, Presence, WitnessRequest
from rollbook_domain.ledger.proofs import Witness
from rollbook_server.live.news import News, Present, Summoned, Testified
from rollbook_server.live.outbox import Outbox, encoded
from rollbook_server.stores.store import Bearer

PRESENCE_LAPSES = 12.0
WITNESS_WAIT = 1.0
ROLL_CALL = 0.3  # how long other nodes get to say who is online, when a campaign is loaded
LINK_IS_DEAD = "This link no longer opens a seat. Ask the GM for a new one."


def opens(table: Table, bearer: Bearer) -> bool:
    seat = table.seats.get(bearer.seat)
    return seat is not None and not seat.removed and seat.link == bearer.link


class Company:
    def __init__(self, node: str, tell: Callable[[News], None], shared: bool) -> None:
        self.outboxes: list[Outbox] = []
        self._node = node
        self._tell = tell
        self._elsewhere: dict[str, tuple[Present, float]] = {}
        self._roll_call_ends = time.monotonic() + shared * ROLL_CALL
        self._shown: list[str] = []
        self._last_witness = ""
        self._dismissal: tuple[int, str] | None = None
        self._rolling: dict[str, asyncio.Lock] = {}
        self._summonses: dict[str, tuple[str, asyncio.Future[str]]] = {}

    @property
    def online(self) -> list[str]:
        return self._shown

    def enter(self, outbox: Outbox) -> None:
        self.outboxes.append(outbox)
        if self._dismissal is not None:
            outbox.close(*self._dismissal)
        self.announce()
        if not self._show_presence():
            outbox.push(encoded(Presence(self._shown)))

    def leave(self, outbox: Outbox) -> None:
        self.outboxes.remove(outbox)
        self.announce()
        self._show_presence()

    def push(self, frame: bytes) -> None:
        for outbox in self.outboxes:
            outbox.push(frame)

    def dismiss(self, code: int, reason: str) -> None:
        """For good: a socket that is on its way in is closed too."""
        self._dismissal = code, reason
        for outbox in self.outboxes:
            outbox.close(code, reason)

    def dismiss_unseated(self, table: Table) -> None:
        for outbox in self.outboxes:
            if not opens(table, outbox.bearer):
                outbox.close(CLOSE_UNAUTHORIZED, LINK_IS_DEAD)

    def announce(self, asking: bool = False) -> None:
        seats = sorted({outbox.bearer.seat for outbox in self.outboxes})
        witnesses = sorted({outbox.bearer.seat for outbox in self.outboxes if outbox.witness})
        self._tell(Present(self._node, seats, witnesses, asking))

    def keep_up(self) -> None:
        """Called every few seconds."""
        lapsed = time.monotonic() - PRESENCE_LAPSES
        self._elsewhere = {node: told for node, told in self._elsewhere.items() if told[1] > lapsed}
        if self.outboxes:
            self.announce()
        self._show_presence()
        for outbox in self.outboxes:
            outbox.check_deadline()

    def hear(self, news: News) -> None:
        match news:
            case Present():
                self._elsewhere[news.node] = news, time.monotonic()
                if news.asking and self.outboxes:
                    self.announce()
                self._show_presence()
            case Summoned() if news.to_node == self._node:
                self._summon_here(news.witness, news.frame)
            case Testified():
                self._take_answer(news.id, news.seat, news.nonce)

    def rolling(self, seat: str) -> asyncio.Lock:
        return self._rolling.setdefault(seat, asyncio.Lock())

    async def has_witness_for(self, roller: str) -> bool:
        # A roll may be the very request that loaded the campaign on this node.
        while not self._witnesses_for(roller):
            if time.monotonic() >= self._roll_call_ends:
                return False
            await asyncio.sleep(0.01)
        return True

    def _witnesses_for(self, roller: str) -> list[str]:
        seats = {outbox.bearer.seat for outbox in self.outboxes if outbox.witness}
        for present, _ in self._elsewhere.values():
            seats.update(present.witnesses)
        return sorted(seats - {roller})

    async def summon(self, roller: str, commitment: str, pledge: str) -> Witness | None:
        """A nonce from the next seat in rotation, or None if it doesn't answer in time."""
        seats = self._witnesses_for(roller)
        if not seats:
            return None
        seat = next((seat for seat in seats if seat > self._last_witness), seats[0])
        self._last_witness = seat
        request = WitnessRequest(secrets.token_hex(8), roller, commitment, pledge)
        answer: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self._summonses[request.id] = seat, answer
        try:
            if not self._summon_here(seat, encoded(request)):
                # One device answers: a second answer would go unused, and be reported.
                # The node that spoke last is the likeliest to be alive.
                nodes = [(t, n) for n, (at, t) in self._elsewhere.items() if seat in at.witnesses]
                self._tell(Summoned(self._node, seat, encoded(request), max(nodes)[1]))
            async with asyncio.timeout(WITNESS_WAIT):
                return Witness(seat, await answer)
        except TimeoutError:
            return None
        finally:
            del self._summonses[request.id]

    def testify(self, request: str, seat: str, nonce: str) -> None:
        if not self._take_answer(request, seat, nonce):
            self._tell(Testified(self._node, request, seat, nonce))

    def _summon_here(self, seat: str, frame: bytes) -> bool:
        # The newest socket is the likeliest to be alive.
        for outbox in reversed(self.outboxes):
            if outbox.witness and outbox.bearer.seat == seat:
                outbox.push(frame)
                return True
        return False

    def _take_answer(self, request: str, seat: str, nonce: str) -> bool:
        summons = self._summonses.get(request)
        if summons is not None and summons[0] == seat and not summons[1].done():
            summons[1].set_result(nonce)
        return summons is not None

    def _show_presence(self) -> bool:
        seats = {outbox.bearer.seat for outbox in self.outboxes}
        for present, _ in self._elsewhere.values():
            seats.update(present.seats)
        changed = sorted(seats) != self._shown
        if changed:
            self._shown = sorted(seats)
            self.push(encoded(Presence(self._shown)))
        return changed
