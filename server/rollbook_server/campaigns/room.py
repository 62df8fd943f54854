"""One live campaign and its commit loop: decide, append, and only then tell the clients."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial

from rollbook_domain.core.refusals import Refusal
from rollbook_domain.ledger.entries import encode_entry
from rollbook_domain.ledger.entry_commands import EntryCommand
from rollbook_domain.ledger.entry_writer import CommandRequest, EntryWriter, server_request
from rollbook_domain.ledger.keys import Checkpoint
from rollbook_domain.ledger.records import Record, State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.versions import RULES_VERSION, UpgradeRules, needs_upgrade
from rollbook_domain.protocol.frames import Gesture, Heartbeat, Look
from rollbook_domain.table.workload import is_slow_to_show, may_be_slow
from rollbook_server.campaigns import snapshots
from rollbook_server.campaigns.erasing import erasure_by
from rollbook_server.campaigns.first_gms import save_first_gm
from rollbook_server.campaigns.history import History
from rollbook_server.campaigns.node import Node, now
from rollbook_server.campaigns.pacing import commits_under_way
from rollbook_server.campaigns.replica import Replica, Shown
from rollbook_server.campaigns.salts import Salts
from rollbook_server.cluster.append_fairness import AppendFairness
from rollbook_server.cluster.bus_messages import (
    Committed,
    GestureRelayed,
    LookRelayed,
    Present,
    Waiting,
    decode_message,
)
from rollbook_server.errors import Unauthorized, Unavailable
from rollbook_server.ops import metrics
from rollbook_server.sockets import gestures, looks
from rollbook_server.sockets.outbox import Outbox, encoded
from rollbook_server.sockets.presence import LINK_IS_DEAD, opens
from rollbook_server.sockets.witnesses import Witnesses
from rollbook_server.stores import store as stores
from rollbook_server.stores.store import Append, Bearer, Conflict, Row, Statement

RACE_SECONDS = 10.0  # how long a command keeps trying while other nodes get in first

# Gives what must be stored along with an entry, from the state after it.
Also = Callable[[State], Sequence[Statement]]


class AlreadyStored(Refusal):
    """The log has an entry for this command's id."""


class Room(Replica):
    def __init__(
        self,
        node: Node,
        campaign: str,
        rulebook: Rulebook,
        state: State,
        history: History | None = None,
    ) -> None:
        history = history or History(node.store, campaign, rulebook, node.on_damage)
        super().__init__(node, campaign, rulebook, state, history)
        self.bearers: dict[bytes, Bearer] = {}
        self.used = time.monotonic()
        self._writer = EntryWriter(rulebook, node.keyring.dice_key(campaign), Salts().take)
        self.witnesses = Witnesses(node.id, self.presence, self._publish, node.store.shared)
        self._fairness = AppendFairness()

    @property
    def busy(self) -> bool:
        return self._lock.locked() or bool(self.presence.outboxes)

    def checkpoint(self, state: State) -> Checkpoint:
        return self._node.keyring.sign(self.campaign, state.seq, state.hash)

    def heartbeat(self, warning: str = "") -> bytes:
        state = self.state
        # While nodes are restarted one at a time, an older one may still write.
        rules = state.table.rules if self._node.store.shared else RULES_VERSION
        return encoded(Heartbeat(state.seq, self.checkpoint(state), rules, warning))

    def stop(self) -> None:
        """Its sockets are closed, and learn why when they come back."""
        if not self.failure:
            self._fail("one of its entries is damaged")

    def require_seated(self, bearer: Bearer) -> None:
        if not opens(self.state.table, bearer):
            raise Unauthorized(LINK_IS_DEAD)

    async def commit(
        self,
        prepare: Callable[[State], CommandRequest],
        key: bytes | None,
        also: Also | None = None,
    ) -> State:
        """`prepare` checks the sender against the state, each time the command is decided."""
        arrived = time.monotonic()
        async with self._lock:
            if self._fairness.waiting:
                await self._fairness.wait_for_others()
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
                    # Only now, so that a refused command writes nothing.
                    if needs_upgrade(self.state):
                        await self._upgrade()
                        continue
                    with commits_under_way:
                        await self._append(record, state, key, also)
                    metrics.COMMITS.observe(time.monotonic() - arrived)
                    return state
                except Conflict:
                    metrics.CONFLICTS.inc()
                    self._publish(Waiting(self._node.id))
                    moved = await self._catch_up()
                    if key and await self._node.store.seq_of(self.campaign, key):
                        raise AlreadyStored("That was sent before.") from None
                    if not moved:
                        raise self._fail("the database changed beneath this server") from None
            raise Unavailable("The table is too busy for this to get a turn. Send it again.")

    async def stored_despite(self, refusal: Refusal, key: bytes) -> int:
        """The seq of a refused command that was stored before. Any other refusal is raised."""
        # A known id overrides any refusal. Looking it up only now saves most commands a read.
        if not isinstance(refusal, Unavailable) and (
            seq := await self._node.store.seq_of(self.campaign, key)
        ):
            return seq
        raise refusal

    def subscribed(self) -> None:
        if self._node.store.shared:
            self.presence.announce(asking=True)
            self.catch_up_soon()

    def heard(self, data: bytes) -> None:
        message = decode_message(data)
        if message is None or message.node == self._node.id or self.failure:
            return
        match message:
            case Committed():
                self._fairness.served(message.node)
                self._hear(message)
            case Waiting():
                self._fairness.yield_to(message.node)
            case GestureRelayed():
                gestures.show(
                    self.presence.outboxes, self.state.table, message.frame, message.public
                )
            case LookRelayed():
                looks.show(self.presence.outboxes, self.state.table, message.frame)
            case Present():
                self.presence.hear(message)
            case _:
                self.witnesses.hear(message)

    def gesture(self, sender: Outbox, gesture: Gesture) -> None:
        self.require_seated(sender.bearer)
        table = self.state.table
        frame = gestures.checked(table, sender.bearer.seat, gesture)
        public = gestures.is_public(table, frame)
        gestures.show((o for o in self.presence.outboxes if o is not sender), table, frame, public)
        self._publish(GestureRelayed(self._node.id, frame, public))

    def look(self, sender: Outbox, look: Look) -> None:
        self.require_seated(sender.bearer)
        frame = looks.checked(self.state.table, sender.bearer.seat, look)
        looks.show((o for o in self.presence.outboxes if o is not sender), self.state.table, frame)
        self._publish(LookRelayed(self._node.id, frame))

    async def _write(self, request: CommandRequest) -> tuple[Record, State]:
        write = partial(self._writer.write, self.state, request, now())
        if isinstance(request.command, EntryCommand):
            return await self.history.with_past(request.command, self.state, write)
        if may_be_slow(self.state.table, request.command):
            return await asyncio.to_thread(write)
        return write()

    async def _upgrade(self) -> None:
        """It changes no commitment, so a roll that waits for it keeps its nonce and its witness."""
        record, state = await self._write(server_request("", UpgradeRules()))
        await self._append(record, state, None, None)

    async def _append(
        self, record: Record, state: State, key: bytes | None, also: Also | None
    ) -> None:
        statements = list(also(state)) if also else []
        if state.table.name != self.state.table.name:
            statements.append(stores.save_name(self.campaign, state.table.name))
        if state.table.first_gm != self.state.table.first_gm:
            statements.append(save_first_gm(self.campaign, state.table.first_gm))
        store = self._node.store
        if erasure := await erasure_by(record, store, self.campaign, self.history):
            statements += erasure.statements()
            if erasure.snapshots:
                await self.history.snapshots.forget()
        # Built first, so that a state which can't be shown is never stored.
        shown: Shown | None
        if self.presence.outboxes and is_slow_to_show(self.state.table, state.table):
            shown = await asyncio.to_thread(self._showing(record, state))
        else:
            shown = self._show(record, state)
        row = Row(state.seq, state.hash, encode_entry(record.entry))
        try:
            await store.append(Append(self.campaign, row, self.state.hash, key, statements))
        except BaseException:
            self.in_doubt = True
            raise
        self._advance(record, state, shown)
        self._publish(Committed(self._node.id, state.seq, row.entry))
        for notify in self._node.on_commit:
            notify(self.campaign, state.seq)
        if state.seq % snapshots.EVERY == 0:
            self._node.spawn(self.history.snapshots.save([state]))
        if erasure:
            for erase_copies in self._node.on_erase:
                await erase_copies(erasure)
