"""A campaign in memory, kept up to date with its log. Each new entry is sent to its sockets."""

import asyncio
import logging
from collections.abc import Callable
from operator import attrgetter

from rollbook_domain.ledger.entries import Entry, chain, decode_entry
from rollbook_domain.ledger.erasure import erased_by
from rollbook_domain.ledger.page_erasure import PartsErased
from rollbook_domain.ledger.records import Record, State, Undone
from rollbook_domain.ledger.rulebook import Rulebook, Unreadable
from rollbook_domain.protocol.frames import CLOSE_NOT_FOUND, CLOSE_UNAVAILABLE
from rollbook_domain.views.seat_views import Views
from rollbook_server.campaigns.folding import folded
from rollbook_server.campaigns.history import History
from rollbook_server.campaigns.node import Node
from rollbook_server.cluster.bus_messages import BusPublisher, Committed
from rollbook_server.errors import Unavailable
from rollbook_server.ops import metrics
from rollbook_server.read_queue import ahead_of_readers
from rollbook_server.sockets.outbox import Reader
from rollbook_server.sockets.presence import TablePresence
from rollbook_server.sockets.updates import Updates

MOST_HEARD = 100

Shown = tuple[Views, dict[Reader, bytes]]  # the views after an entry, and its `update` frames

_reader_of = attrgetter("reader")

log = logging.getLogger("rollbook")


class Replica:
    def __init__(
        self, node: Node, campaign: str, rulebook: Rulebook, state: State, history: History
    ) -> None:
        self.campaign = campaign
        self.rulebook = rulebook
        self.state = state
        self.history = history
        self._publish = BusPublisher(node.bus, campaign, silent=not node.store.shared)
        self.presence = TablePresence(node.id, self._publish)
        self.in_doubt = False  # the store may hold entries that haven't been taken in
        self.failure: str | None = None  # why the campaign must be loaded afresh
        self.last_erasure = 0
        self._node = node
        self._lock = asyncio.Lock()  # held while the state moves on
        self._views: Views | None = None
        self._heard: dict[int, bytes] = {}
        self._behind = False  # the store is known to hold more than was heard
        self._following = False

    @property
    def views(self) -> Views:
        if self._views is None or self._views.state is not self.state:
            self._views = Views(self.rulebook, self.state, self._views)
        return self._views

    async def refresh(self) -> None:
        """Before a read: see what other nodes have committed."""
        if self._node.store.shared or self.in_doubt:
            head = await self._head()
            if head != self.state.seq or self.in_doubt:
                with ahead_of_readers():
                    async with self._lock:
                        await self._follow_heard()
                        if head != self.state.seq or self.in_doubt:
                            await self._catch_up()

    async def reach(self, seq: int) -> None:
        """Wait until an entry that the store holds has been shown."""
        if self.state.seq < seq:
            async with self._lock:
                await self._catch_up()

    async def close(self) -> None:
        """For good, once the command under way is done."""
        async with self._lock:
            self.failure = "The host has deleted this campaign."
            self._publish.silent = True
            self.presence.close_all(CLOSE_NOT_FOUND, self.failure)
        await self.history.snapshots.close()

    def catch_up_soon(self) -> None:
        """Catch up with the store, in the background."""
        self._behind = True
        self._follow_soon()

    def _hear(self, message: Committed) -> None:
        if len(self._heard) < MOST_HEARD:
            self._heard[message.seq] = message.entry
            self._follow_soon()
        else:
            self.catch_up_soon()

    def _show(self, record: Record, state: State) -> Shown | None:
        return self._showing(record, state)() if self.presence.outboxes else None

    def _showing(self, record: Record, state: State) -> Callable[[], Shown]:
        """The work of building the frames, which a thread may do."""
        before, readers = self.views, list(map(_reader_of, self.presence.outboxes))

        def build() -> Shown:
            views = Views(self.rulebook, state, before)
            return views, Updates(self.rulebook, record, before, views).frames(readers)

        return build

    def _advance(self, record: Record, state: State, shown: Shown | None = None) -> None:
        # A socket may have joined, or followed something else, while the entry was being stored.
        if not (shown and shown[1].keys() >= set(map(_reader_of, self.presence.outboxes))):
            shown = self._show(record, state)
        if state.table.seats is not self.state.table.seats:
            self.presence.close_unseated(state.table)
        if erased_by(record):
            self.last_erasure = state.seq
            if record.find(PartsErased):
                self._node.spawn(self.history.snapshots.start_again(state))
        self.state = state
        if shown is not None:
            self._views, frames = shown
            for outbox in self.presence.outboxes:
                outbox.push(frames[outbox.reader])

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
            await self.history.game_files.prepare(state := await folded(self.state, record))
            self._advance(record, state)
        return True

    def _fail(self, cause: str) -> Unavailable:
        self.failure = f"This campaign can't be served: {cause}."
        # A room that has failed is replaced, and mustn't publish alongside the new one.
        self._publish.silent = True
        log.error(self.failure, extra={"campaign": self.campaign})
        self.presence.close_all(CLOSE_UNAVAILABLE, "This campaign can't be served just now.")
        return Unavailable(self.failure)
