"""A campaign's past, read from the store a page at a time so that other tables keep playing."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from time import perf_counter

from rollbook_domain.ledger.citing import Citing, Past
from rollbook_domain.ledger.entries import Entry, decode_entry
from rollbook_domain.ledger.records import Record, State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.timeline import UNDO_DEPTH, OutOfReach, Timeline
from rollbook_domain.ledger.undo import Undo
from rollbook_server.errors import Unavailable
from rollbook_server.live import snapshots
from rollbook_server.live.pacing import Pace
from rollbook_server.stores.store import Store

PAGE = 200
_SLICE_SECONDS = 0.0004  # of work between pauses; a command waits for several such slices
_USUAL_REACH = 200  # a plain fold keeps this many entries for undos, and starts over if it must


class History:
    def __init__(self, store: Store, campaign: str, rulebook: Rulebook) -> None:
        self._store = store
        self._campaign = campaign
        self._rulebook = rulebook

    async def entries(self, after: int, until: int) -> AsyncIterator[Entry]:
        ahead = None  # the next page, which the database reads while this one is used
        pace = Pace()
        try:
            for start in range(after, until, PAGE):
                rows = await (ahead or self._page(start, until))
                if start + PAGE < until:
                    ahead = asyncio.create_task(self._page(start + PAGE, until))
                pause_at = perf_counter() + _SLICE_SECONDS
                for row in rows:
                    yield decode_entry(row)
                    if perf_counter() > pause_at:
                        await pace.pause()
                        pause_at = perf_counter() + _SLICE_SECONDS
        finally:
            if ahead:
                ahead.cancel()

    async def record(self, seq: int) -> Record:
        (entry,) = [entry async for entry in self.entries(seq - 1, seq)]
        return self._rulebook.read(entry)

    async def state_at(self, seq: int) -> State:
        return (await self.timeline(seq)).state

    async def timeline(self, until: int, since: int | None = None) -> Timeline:
        """A timeline that ends after `until`, and holds at least the entries from `since` on."""
        start = newest = await self._snapshot(until)
        saved = newest.seq
        while True:
            if since is not None and since <= start.seq:
                start = await self._snapshot(since - 1)
            timeline = Timeline(start, _USUAL_REACH if since is None else UNDO_DEPTH)
            unsaved: list[tuple[int, bytes]] = []
            try:
                async for entry in self.entries(start.seq, until):
                    state = timeline.advance(self._rulebook.read(entry))
                    if state.seq % snapshots.EVERY == 0 and state.seq > saved:
                        saved = state.seq
                        unsaved.append((saved, snapshots.pack(state)))
                        if len(unsaved) == 20:
                            await self._save(unsaved)
                            unsaved = []
                return timeline
            except OutOfReach as reach:
                since = reach.seq
            finally:
                await self._save(unsaved)

    async def walk(self, after: int, until: int) -> AsyncIterator[tuple[Record, State, State]]:
        """Each entry, with the states before and after it as they stood at the time."""
        timeline = await self.timeline(after)
        async for entry in self.entries(after, until):
            record, before = self._rulebook.read(entry), timeline.state
            try:
                timeline.advance(record)
            except OutOfReach as reach:
                timeline = await self.timeline(entry.seq, reach.seq)
            yield record, before, timeline.state

    async def recall(self, command: Citing, state: State) -> Past | None:
        """What a command needs of the log, or None if it cites an entry that isn't there."""
        if command.seq > state.seq:
            return None
        record, timeline = await self.record(command.seq), Timeline(state)
        while isinstance(command, Undo):
            try:
                timeline.changed_by([command.seq])
                break
            except OutOfReach as reach:
                if state.seq - reach.seq >= UNDO_DEPTH:
                    break
                timeline = await self.timeline(state.seq, reach.seq)
        return Past(self._rulebook, record, timeline, Pace().give_way)

    async def save(self, state: State) -> None:
        await self._save([(state.seq, snapshots.pack(state))])

    async def _page(self, after: int, until: int) -> list[bytes]:
        end = min(after + PAGE, until)
        rows = await self._store.entries(self._campaign, after, end)
        if len(rows) != end - after:
            raise Unavailable(f"The database lacks some of the entries {after + 1} to {end}.")
        return rows

    async def _save(self, packed: Sequence[tuple[int, bytes]]) -> None:
        if packed:
            with suppress(Unavailable):
                await self._store.save_snapshots(self._campaign, snapshots.code_version(), packed)

    async def _snapshot(self, until: int) -> State:
        packed = await self._store.snapshot(self._campaign, snapshots.code_version(), until)
        state = snapshots.unpack(self._rulebook, packed) if packed else None
        return state or self._rulebook.initial
