"""A campaign's past, read from the store a page at a time so that other tables keep playing."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

from rollbook_domain.ledger.entries import Entry, decode_entry
from rollbook_domain.ledger.entry_commands import EntryCommand, Past
from rollbook_domain.ledger.page_history import PagePast
from rollbook_domain.ledger.records import EntryEvents, Record, State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.timeline import REDO_DEPTH, UNDO_DEPTH, OutOfReach, Timeline
from rollbook_server.campaigns import snapshots
from rollbook_server.campaigns.folding import FEW_ENTRIES, is_slow_to_fold, is_slow_to_free
from rollbook_server.campaigns.game_files import GameFiles
from rollbook_server.campaigns.pacing import Pace
from rollbook_server.errors import Damaged
from rollbook_server.freeing import free_in_steps
from rollbook_server.read_queue import on_thread
from rollbook_server.stores import checked_log
from rollbook_server.stores.checked_log import Mismatch
from rollbook_server.stores.store import Store

G = TypeVar("G", bound=EntryEvents)
R = TypeVar("R")


async def _let_go(timeline: Timeline[Any]) -> None:
    if is_slow_to_free(timeline):
        await on_thread(timeline.forget, Pace().give_way)
    free_in_steps(timeline.state)


async def _refusal(campaign: str, seq: int) -> Damaged:
    return Damaged(f"Entry {seq} is damaged in the database.")


class History:
    """Every entry is checked as it is read. `on_damage` is told of one that fails."""

    def __init__(
        self,
        store: Store,
        campaign: str,
        rulebook: Rulebook,
        on_damage: Callable[[str, int], Awaitable[Damaged]] = _refusal,
    ) -> None:
        self._on_damage = on_damage
        self.snapshots = snapshots.Snapshots(store, campaign, rulebook)
        self.game_files = GameFiles(store, campaign)
        self._store = store
        self._campaign = campaign
        self._rulebook = rulebook

    async def entries(self, after: int, until: int) -> AsyncIterator[Entry]:
        pace = Pace()
        try:
            async for page in checked_log.pages(self._store, self._campaign, after, until):
                for entry in checked_log.entries_in(page):
                    yield entry
                    if pace.is_due():
                        await pace.pause()
        except Mismatch as mismatch:
            raise await self._damaged(mismatch) from None

    async def record(self, seq: int) -> Record:
        (entry,) = [entry async for entry in self.entries(seq - 1, seq)]
        return self._rulebook.read(entry)

    async def page_past(self, note: str, state: State) -> PagePast:
        """Reads on from the entry that began the page or NPC, and decodes those that name it."""
        past, pace = PagePast(note, [], state.struck), Pace()
        named, begun = f'"{note}"'.encode(), past.begun or state.seq + 1
        try:
            async for page in checked_log.pages(self._store, self._campaign, begun - 1, state.seq):
                for row in checked_log.bytes_in(page):
                    if named in row and past.events_in(record := self._read(row)):
                        past.records.append(record)
                    if pace.is_due():
                        await pace.pause()
        except Mismatch as mismatch:
            raise await self._damaged(mismatch) from None
        return past

    async def state_at(self, seq: int) -> State:
        timeline = await self._timeline(self._rulebook.read_events, seq)
        await _let_go(timeline)
        await self.game_files.prepare(timeline.state)
        return timeline.state

    async def walk(self, after: int, until: int) -> AsyncIterator[tuple[Record, State, State]]:
        """Each entry, with the states before and after it as they stood at the time."""
        timeline = await self._timeline(self._rulebook.read_events, after)
        async for entry in self.entries(after, until):
            record, before = self._rulebook.read(entry), timeline.state
            try:
                if is_slow_to_fold(timeline, record):
                    await on_thread(timeline.advance, record, Pace().give_way)
                else:
                    timeline.advance(record)
            except OutOfReach as reach:
                await _let_go(timeline)
                timeline = await self._timeline(self._rulebook.read_events, entry.seq, reach.seq)
            yield record, before, timeline.state
        await _let_go(timeline)

    async def with_past(
        self, command: EntryCommand, state: State, work: Callable[[Past | None], R]
    ) -> R:
        """Do `work` on what a command needs of the log, or on None if it cites no entry."""
        if command.seq > state.seq:
            return work(None)
        record = await self.record(command.seq)
        timeline: Timeline[Record] = Timeline(state)
        earliest = command.earliest(state.seq)
        while command.undoes:
            try:
                timeline.changed_by([earliest])
                break
            except OutOfReach as reach:
                if state.seq - earliest >= UNDO_DEPTH or state.seq - reach.seq >= REDO_DEPTH:
                    break
                timeline = await self._timeline(self._read, state.seq, reach.seq)

        def with_past() -> R:
            pause = Pace().give_way
            try:
                return work(Past(self._rulebook, record, timeline, pause))
            finally:
                timeline.forget(pause)

        # An undo may decide thousands of commands again, so it runs off the event loop.
        return await on_thread(with_past)

    async def _timeline(
        self, read: Callable[[bytes], G], until: int, since: int | None = None
    ) -> Timeline[G]:
        """A timeline that ends after `until`, and holds at least the entries from `since` on."""
        start = await self.snapshots.latest(until)
        async with self.snapshots.saving(after=start.seq) as save:
            while True:
                if since is not None and since <= start.seq:
                    start = await self.snapshots.latest(since - 1)
                timeline = Timeline[G](start, FEW_ENTRIES if since is None else UNDO_DEPTH)
                pace = Pace()
                try:
                    async for page in checked_log.pages(
                        self._store, self._campaign, start.seq, until
                    ):
                        for events in map(read, checked_log.bytes_in(page)):
                            if is_slow_to_fold(timeline, events):
                                await on_thread(timeline.advance, events, pace.give_way)
                            else:
                                timeline.advance(events)
                            if events.seq % snapshots.EVERY == 0:
                                await save(timeline.state)
                            if pace.is_due():
                                await pace.pause()
                    return timeline
                except OutOfReach as reach:
                    since = reach.seq
                except Mismatch as mismatch:
                    raise await self._damaged(mismatch) from None

    def _read(self, row: bytes) -> Record:
        return self._rulebook.read(decode_entry(row))

    async def _damaged(self, mismatch: Mismatch) -> Damaged:
        seq = await checked_log.damaged_entry(self._store, self._campaign, mismatch)
        return await self._on_damage(self._campaign, seq)
