"""One live campaign and its commit loop: decide, append, and only then let anyone see."""

import asyncio
import logging
import os
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from rollbook_domain.core.refusals import Refusal
from rollbook_domain.ledger.citing import Citing
from rollbook_domain.ledger.entries import Entry, chain, decode_entry, encode_entry
from rollbook_domain.ledger.erasure import MessageErased, erased
from rollbook_domain.ledger.frames import CLOSE_UNAVAILABLE, Gesture, Heartbeat
from rollbook_domain.ledger.keys import Checkpoint
from rollbook_domain.ledger.records import Record, State, Undone
from rollbook_domain.ledger.rulebook import Rulebook, Unreadable
from rollbook_domain.ledger.scribe import Order, Scribe
from rollbook_domain.ledger.views import Views
from rollbook_server.buses.bus import Bus
from rollbook_server.errors import Unauthorized, Unavailable
from rollbook_server.keyring import Keyring
from rollbook_server.live import gestures, snapshots
from rollbook_server.live.company import LINK_IS_DEAD, Company, opens
from rollbook_server.live.history import History
from rollbook_server.live.news import Committed, News, Waiting, Waved, decode_news, encode_news
from rollbook_server.live.outbox import Outbox, encoded
from rollbook_server.live.updates import Updates
from rollbook_server.operating import metrics
from rollbook_server.stores import store as stores
from rollbook_server.stores.store import Append, Bearer, Conflict, Row, Statement, Store

RACE_SECONDS = 10.0  # how long a command keeps trying while other nodes get in first
COURTESY_SECONDS = 0.1  # how long a command stands back for another node's that is waiting
MOST_HEARD = 100

log = logging.getLogger("rollbook")

# Gives what must be stored along with an entry, from the state after it.
Also = Callable[[State], Sequence[Statement]]


@dataclass(frozen=True)
class Node:
    """What the rooms of one process share."""

    id: str
    store: Store
    bus: Bus
    keyring: Keyring
    spawn: Callable[[Coroutine[Any, Any, object]], None]
    # Each is given the campaign and the row of an erased message, to clear its own copies.
    scrubbers: list[Callable[[str, Row], Awaitable[None]]] = field(default_factory=list)
    # Each is given the campaign and seq of every entry that this node commits, and mustn't wait.
    heralds: list[Callable[[str, int], None]] = field(default_factory=list)


class AlreadyStored(Refusal):
    """The log has an entry for this command's id."""


def now() -> int:
    return time.time_ns() // 1_000_000


class Room:
    def __init__(self, node: Node, campaign: str, rulebook: Rulebook, state: State) -> None:
        self.campaign = campaign
        self.rulebook = rulebook
        self.state = state
        self.history = History(node.store, campaign, rulebook)
        self.company = Company(node.id, self._tell, node.store.shared)
        self.bearers: dict[bytes, Bearer] = {}
        self.used = time.monotonic()
        self.in_doubt = False  # the store may hold entries that this room hasn't seen
        self.failure: str | None = None  # why this room must be loaded afresh
        self.last_erasure = 0
        self._node = node
        self._scribe = Scribe(rulebook, node.keyring.dice_key(campaign), os.urandom)
        self._lock = asyncio.Lock()
        self._views: Views | None = None
        self._heard: dict[int, bytes] = {}
        self._behind = False  # the store is known to hold more than was heard
        self._following = False
        self._waiting: dict[str, float] = {}  # other nodes, and until when to stand back for each
        self._nobody_waits = asyncio.Event()

    @property
    def views(self) -> Views:
        if self._views is None or self._views.state is not self.state:
            self._views = Views(self.rulebook, self.state, self._views)
        return self._views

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
            if self._waiting:
                await self._stand_back()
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

    async def freshen(self) -> None:
        """Before a read: see what other nodes have committed."""
        if self._node.store.shared or self.in_doubt:
            head = await self._head()
            if head != self.state.seq or self.in_doubt:
                async with self._lock:
                    await self._follow_heard()
                    if head != self.state.seq or self.in_doubt:
                        await self._catch_up()

    async def reach(self, seq: int) -> None:
        """Wait until an entry that the store holds has been shown."""
        if self.state.seq < seq:
            async with self._lock:
                await self._catch_up()

    def look_up(self) -> None:
        """Catch up with the store, in the background."""
        self._behind = True
        self._follow_soon()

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
                if self._waiting.pop(news.node, None) and not self._waiting:
                    self._nobody_waits.set()
                if len(self._heard) < MOST_HEARD:
                    self._heard[news.seq] = news.entry
                    self._follow_soon()
                else:
                    self.look_up()
            case Waiting():
                self._waiting[news.node] = time.monotonic() + COURTESY_SECONDS
                self._nobody_waits.clear()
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

    def _tell(self, news: News) -> None:
        # A room that has failed is replaced, and mustn't speak over the new one.
        if self._node.store.shared and not self.failure:
            self._node.bus.publish(self.campaign, encode_news(news))

    async def _stand_back(self) -> None:
        """The node that appended last has a head start, and could keep it for ever."""
        with suppress(TimeoutError):
            async with asyncio.timeout(max(self._waiting.values()) - time.monotonic()):
                await self._nobody_waits.wait()
        self._waiting.clear()

    async def _write(self, order: Order) -> tuple[Record, State]:
        if not isinstance(order.command, Citing):
            return self._scribe.write(self.state, order, now())
        past = await self.history.recall(order.command, self.state)
        # An undo may decide thousands of commands again, so it runs off the event loop.
        return await asyncio.to_thread(self._scribe.write, self.state, order, now(), past)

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
            self._node.spawn(self.history.save(state))
        if blanked is not None:
            for scrub in self._node.scrubbers:
                await scrub(self.campaign, blanked)

    async def _blanked(self, record: Record) -> Row | None:
        if (erasure := record.find(MessageErased)) is None:
            return None
        message = erased((await self.history.record(erasure.message_seq)).entry)
        return Row(message.seq, message.hash, encode_entry(message))

    def _show(self, record: Record, state: State) -> tuple[Views, Updates] | None:
        if not self.company.outboxes:
            return None
        views = Views(self.rulebook, state, self.views)
        updates = Updates(self.rulebook, record, self.views, views)
        for outbox in self.company.outboxes:
            updates.frame(outbox.bearer.seat)
        return views, updates

    def _advance(
        self, record: Record, state: State, shown: tuple[Views, Updates] | None = None
    ) -> None:
        shown = shown or self._show(record, state)
        if state.table.seats is not self.state.table.seats:
            self.company.dismiss_unseated(state.table)
        if record.find(MessageErased):
            self.last_erasure = state.seq
        self.state = state
        if shown is not None:
            self._views, updates = shown
            for outbox in self.company.outboxes:
                outbox.push(updates.frame(outbox.bearer.seat))

    async def _head(self) -> int:
        return (await self._node.store.heads([self.campaign])).get(self.campaign, 0)

    async def _catch_up(self) -> bool:
        """Follow the store to its end, and say whether there was anything to follow."""
        if self.failure:
            raise Unavailable(self.failure)
        start, head = self.state.seq, await self._head()
        if head < start:
            raise self._fail("the database has gone back in time")
        async for entry in self.history.entries(start, head):
            if not await self._follow(entry):
                raise self._fail(f"entry {entry.seq} doesn't follow from those before it")
        self.in_doubt = False
        if head > start:
            metrics.FOLLOWED.labels("database").inc(head - start)
        return head > start

    def _follow_soon(self) -> None:
        if not self._following:
            self._following = True
            self._node.spawn(self._follow_in_turn())

    async def _follow_in_turn(self) -> None:
        async with self._lock:
            self._following = False
            await self._follow_heard()
            if self._behind:
                self._behind = False
                await self._catch_up()

    async def _follow_heard(self) -> None:
        """Take in what was heard so far. More may keep coming, and others wait for the lock."""
        heard, self._heard = self._heard, {}
        for seq in sorted(heard):
            if seq <= self.state.seq:
                continue
            if await self._follow(decode_entry(heard[seq])):
                metrics.FOLLOWED.labels("redis").inc()
            else:
                await self._catch_up()

    async def _follow(self, entry: Entry) -> bool:
        """Take in an entry that was stored by someone else, if it is the next one."""
        if entry.hash != chain(self.state.hash, self.state.seq + 1, entry.parts):
            return False
        try:
            record = self.rulebook.read(entry)
        except Unreadable as unreadable:
            raise self._fail(str(unreadable)) from None
        if record.find(Undone):
            self._advance(record, await self.history.state_at(entry.seq))
        else:
            self._advance(record, self.state.after(record))
        return True

    def _fail(self, cause: str) -> Unavailable:
        self.failure = f"This campaign can't be served: {cause}."
        log.error(self.failure, extra={"campaign": self.campaign})
        self.company.dismiss(CLOSE_UNAVAILABLE, "This campaign can't be served just now.")
        return Unavailable(self.failure)
