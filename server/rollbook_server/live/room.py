"""One live campaign and its commit loop: decide, append, and only then let anyone see."""

import os
import time
from collections.abc import Callable, Sequence
from functools import partial

from rollbook_domain.core.refusals import Refusal
from rollbook_domain.ledger.citing import Citing
from rollbook_domain.ledger.entries import encode_entry
from rollbook_domain.ledger.erasure import MessageErased, erased
from rollbook_domain.ledger.frames import Gesture, Heartbeat
from rollbook_domain.ledger.keys import Checkpoint
from rollbook_domain.ledger.records import Record, State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.scribe import Order, Scribe
from rollbook_server.errors import Unauthorized, Unavailable
from rollbook_server.live import gestures, snapshots
from rollbook_server.live.company import LINK_IS_DEAD, opens
from rollbook_server.live.courtesy import Courtesy
from rollbook_server.live.news import Committed, Waiting, Waved, decode_news
from rollbook_server.live.node import Node, now
from rollbook_server.live.outbox import Outbox, encoded
from rollbook_server.live.pacing import right_of_way
from rollbook_server.live.replica import Replica
from rollbook_server.operating import metrics
from rollbook_server.stores import store as stores
from rollbook_server.stores.store import Append, Bearer, Conflict, Row, Statement

RACE_SECONDS = 10.0  # how long a command keeps trying while other nodes get in first

# Gives what must be stored along with an entry, from the state after it.
Also = Callable[[State], Sequence[Statement]]


class AlreadyStored(Refusal):
    """The log has an entry for this command's id."""


class Room(Replica):
    def __init__(self, node: Node, campaign: str, rulebook: Rulebook, state: State) -> None:
        super().__init__(node, campaign, rulebook, state)
        self.bearers: dict[bytes, Bearer] = {}
        self.used = time.monotonic()
        self._scribe = Scribe(rulebook, node.keyring.dice_key(campaign), os.urandom)
        self._courtesy = Courtesy()

    @property
    def busy(self) -> bool:
        return self._lock.locked() or bool(self.company.outboxes)

    def checkpoint(self, state: State) -> Checkpoint:
        return self._node.keyring.sign(self.campaign, state.seq, state.hash)

    def heartbeat(self) -> bytes:
        return encoded(Heartbeat(self.state.seq, self.checkpoint(self.state)))

    def require_seated(self, bearer: Bearer) -> None:
        if not opens(self.state.table, bearer):
            raise Unauthorized(LINK_IS_DEAD)

    async def commit(
        self, prepare: Callable[[State], Order], key: bytes | None, also: Also | None = None
    ) -> State:
        """`prepare` checks the sender against the state, each time the command is decided."""
        arrived = time.monotonic()
        async with self._lock:
            if self._courtesy.owed:
                await self._courtesy.stand_back()
            if self.in_doubt or self.failure:
                await self._catch_up()
            deadline = time.monotonic() + RACE_SECONDS
            while time.monotonic() < deadline:
                await self._follow_heard()
                try:
                    record, state = await self._write(prepare(self.state))
                except Refusal:
                    if self._node.store.shared and await self._catch_up():
                        continue
                    raise
                try:
                    with right_of_way:
                        await self._append(record, state, key, also)
                    metrics.COMMITS.observe(time.monotonic() - arrived)
                    return state
                except Conflict:
                    metrics.CONFLICTS.inc()
                    self._tell(Waiting(self._node.id))
                    moved = await self._catch_up()
                    if key and await self._node.store.seq_of(self.campaign, key):
                        raise AlreadyStored("That was sent before.") from None
                    if not moved:
                        raise self._fail("the database changed beneath this server") from None
            raise Unavailable("The table is too busy for this to get a turn. Send it again.")

    async def stored_despite(self, refusal: Refusal, key: bytes) -> int:
        """The seq of a refused command that was stored before. Any other refusal is raised."""
        # A known id outranks every other check. Looking only now spares the usual case a read.
        if not isinstance(refusal, Unavailable) and (
            seq := await self._node.store.seq_of(self.campaign, key)
        ):
            return seq
        raise refusal

    def subscribed(self) -> None:
        if self._node.store.shared:
            self.company.announce(asking=True)
            self.look_up()

    def heard(self, message: bytes) -> None:
        news = decode_news(message)
        if news is None or news.node == self._node.id or self.failure:
            return
        match news:
            case Committed():
                self._courtesy.served(news.node)
                self._hear(news)
            case Waiting():
                self._courtesy.owe(news.node)
            case Waved():
                gestures.show(self.company.outboxes, self.state.table, news.frame, news.public)
            case _:
                self.company.hear(news)

    def gesture(self, sender: Outbox, gesture: Gesture) -> None:
        self.require_seated(sender.bearer)
        table = self.state.table
        frame = gestures.vetted(table, sender.bearer.seat, gesture)
        public = gestures.is_public(table, frame)
        gestures.show((o for o in self.company.outboxes if o is not sender), table, frame, public)
        self._tell(Waved(self._node.id, frame, public))

    async def _write(self, order: Order) -> tuple[Record, State]:
        if not isinstance(order.command, Citing):
            return self._scribe.write(self.state, order, now())
        write = partial(self._scribe.write, self.state, order, now())
        return await self.history.consult(order.command, self.state, write)

    async def _append(
        self, record: Record, state: State, key: bytes | None, also: Also | None
    ) -> None:
        statements = list(also(state)) if also else []
        if state.table.name != self.state.table.name:
            statements.append(stores.save_name(self.campaign, state.table.name))
        blanked = await self._blanked(record)
        if blanked is not None:
            statements.append(stores.rewrite_entry(self.campaign, blanked.seq, blanked.entry))
        # Built first, so that a state which can't be shown is never stored.
        shown = self._show(record, state)
        row = Row(state.seq, state.hash, encode_entry(record.entry))
        try:
            await self._node.store.append(
                Append(self.campaign, row, self.state.hash, key, statements)
            )
        except BaseException:
            self.in_doubt = True
            raise
        self._advance(record, state, shown)
        self._tell(Committed(self._node.id, state.seq, row.entry))
        for herald in self._node.heralds:
            herald(self.campaign, state.seq)
        if state.seq % snapshots.EVERY == 0:
            self._node.spawn(self.history.snapshots.save([state]))
        if blanked is not None:
            for scrub in self._node.scrubbers:
                await scrub(self.campaign, blanked)

    async def _blanked(self, record: Record) -> Row | None:
        if (erasure := record.find(MessageErased)) is None:
            return None
        message = erased((await self.history.record(erasure.message_seq)).entry)
        return Row(message.seq, message.hash, encode_entry(message))
