"""Bringing one campaign's index up to date, a batch at a time. No command waits for it.

Any node may do the next batch. The index takes it only if no other node has moved it meanwhile.
"""

import asyncio
import secrets
from collections.abc import Iterable

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.ledger.erasure import erased_by
from rollbook_domain.ledger.records import State, Undone
from rollbook_domain.views.seat_views import Views
from rollbook_server.campaigns.folding import folded
from rollbook_server.campaigns.pacing import Pace
from rollbook_server.campaigns.room import Room
from rollbook_server.campaigns.search import entries, things
from rollbook_server.campaigns.search.documents import ALL_IDS, id_of, ids_in, versions_of
from rollbook_server.campaigns.search.things import Group, Listed
from rollbook_server.campaigns.snapshots import code_version
from rollbook_server.errors import Unavailable
from rollbook_server.freeing import free_in_steps
from rollbook_server.read_queue import on_thread
from rollbook_server.stores.search_index import Change, Document, SearchIndex
from rollbook_server.stores.store import Store

FORMAT = 1  # of ids and terms. An index in another is built again.
BATCH_ENTRIES = 2_000
BATCH_CHARACTERS = 1_000_000

_THINGS = range(ids_in("entry").stop, ALL_IDS.stop)

Moment = tuple[int, str]  # an entry's seq and hash


class Position(Struct, frozen=True):
    version: str = ""  # of the code, which words the entries
    log: Moment = (0, "")  # the last entry that is indexed
    things: Moment = (0, "")  # the latest state that things were taken from
    things_write: str = ""  # names the last write that changed them
    write: str = ""


class Indexer:
    def __init__(self, store: Store, index: SearchIndex) -> None:
        self.index = index
        self.seq = 0  # how far the log is known to be indexed
        self.is_sound = False  # it was last found to be this code's, and of this log
        self._store = store
        self._lock = asyncio.Lock()  # held from reading a batch until it is written
        self._stored = b""
        self._position = Position()
        self._state: State | None = None  # after the last entry that this node indexed
        self._groups: dict[tuple[str, int], tuple[Group, dict[int, Listed]]] = {}
        self._stamps: dict[int, str] = {}  # as the index has them
        self._stamps_write: str | None = None
        self._matching: str | None = None  # the `things_write` that is known to match `_groups`

    async def catch_up(self, room: Room, afresh: bool = False) -> None:
        """With the room as it now is, or later."""
        target, cleared = room.state.seq, False
        while True:
            async with self._lock:
                if room.failure:
                    raise Unavailable(room.failure)
                self.is_sound = await self._read_position(room)
                if not self.is_sound or (afresh and not cleared):
                    if cleared:
                        raise Unavailable("Another version of Rollbook is indexing. Try again.")
                    cleared = True
                    await self._clear()
                elif await self._index_things(room):
                    continue
                elif self.seq < target:
                    await self._index_entries(room)
                else:
                    return

    async def erase(self, room: Room, seqs: Iterable[int]) -> None:
        """Drops these entries and whatever the state no longer has, without catching up."""
        drop = [versions_of(id_of("entry", seq)) for seq in seqs]
        async with self._lock:
            while True:
                if await self._read_position(room):
                    views = room.views
                    stale = (await self._differences(views))[0]
                    written = await self._write_things(views.state, stale, [], drop)
                else:
                    written = not self._stored or await self._clear()
                if written:
                    break
            if self._stored:
                await self.index.scrub()

    async def settle(self) -> None:
        """Waits for the batch that is under way."""
        async with self._lock:
            pass

    async def _read_position(self, room: Room) -> bool:
        """False unless this code built the index, and from this log, which a restore may change."""
        self._stored = await self.index.position()
        try:
            self._position = position = msgspec.json.decode(self._stored, type=Position)
        except msgspec.DecodeError:
            return False
        for seq, hash in {position.log, position.things} - {(room.state.seq, room.state.hash)}:
            if seq and hash != await self._store.hash_at(room.campaign, seq):
                return False
        if position.version != _version():
            return False
        self.seq = position.log[0]
        return True

    async def _write(self, position: Position, drop: list[range], add: list[Document]) -> bool:
        stored = msgspec.json.encode(replace(position, write=secrets.token_hex(8)))
        await self.index.write(self._stored, Change(stored, drop, add))
        return await self.index.position() == stored

    async def _clear(self) -> bool:
        self.seq = 0
        empty = Position(_version(), things_write=secrets.token_hex(8))
        return await self._write(empty, [ALL_IDS], [])

    async def _index_entries(self, room: Room) -> None:
        history, start, now = room.history, self.seq, room.state
        state = self._state
        if state is None or (state.seq, state.hash) != self._position.log:
            state = await history.state_at(start)
        added: dict[int, list[Document]] = {}
        erased: list[int] = []
        size = 0
        async for entry in history.entries(start, min(now.seq, start + BATCH_ENTRIES)):
            record, before = room.rulebook.read(entry), state
            if entry.seq == now.seq:
                state = now
            elif record.find(Undone):
                state = await history.state_at(entry.seq)
            else:
                await history.game_files.prepare(state := await folded(before, record))
            erased += erased_by(record)
            added[entry.seq] = list(entries.documents_of(room.rulebook, record, before, state))
            if (size := size + sum(len(one.body) for one in added[entry.seq])) > BATCH_CHARACTERS:
                break
        # The node that erased them may have stopped before it had dropped them.
        drop = [versions_of(id_of("entry", seq)) for seq in erased if seq <= start]
        add = [one for seq in added.keys() - erased for one in added[seq]]
        await self._write(replace(self._position, log=(state.seq, state.hash)), drop, add)
        if self._state:
            free_in_steps(self._state)
        self._state = state
        if erased and start:
            await self.index.scrub()

    async def _index_things(self, room: Room) -> bool:
        """Whether there were any to index."""
        views = room.views
        # A node that is behind mustn't put back what a later state has lost.
        if views.state.seq < self._position.things[0]:
            return False
        stale, missing = await self._differences(views)
        if not (stale or missing):
            return False
        await self._write_things(views.state, stale, await on_thread(_first_batch, missing), [])
        return True

    async def _differences(self, views: Views) -> tuple[list[int], dict[int, Listed]]:
        """The things that the index should lose, and those that it should gain."""
        groups, write = await on_thread(things.groups_in, views), self._position.things_write
        same = {k: was for k, was in self._groups.items() if groups.get(k) is was[0]}
        if len(same) == len(groups) == len(self._groups) and self._matching == write:
            return [], {}
        if self._stamps_write != write:
            self._stamps, self._stamps_write = await self.index.stamps(_THINGS), write
        stamps = self._stamps

        def compare() -> tuple[list[int], dict[int, Listed]]:
            self._matching = None
            self._groups = {
                key: same.get(key) or (group, things.listing_of(key[0], group))
                for key, group in groups.items()
            }
            wanted = {id: one for _, some in self._groups.values() for id, one in some.items()}
            missing = {id: one for id, one in wanted.items() if stamps.get(id) != one.stamp}
            return [id for id in stamps if id in missing or id not in wanted], missing

        stale, missing = await on_thread(compare)
        self._matching = None if stale or missing else write
        return stale, missing

    async def _write_things(
        self, state: State, stale: list[int], add: list[Document], also_drop: list[range]
    ) -> bool:
        write, moment = secrets.token_hex(8), max(self._position.things, (state.seq, state.hash))
        position = replace(self._position, things=moment, things_write=write)
        if not await self._write(position, [*map(versions_of, stale), *also_drop], add):
            return False
        for id in stale:
            del self._stamps[id]
        self._stamps |= {one.id: one.stamp for one in add if one.stamp}
        self._stamps_write = write
        return True


def _version() -> str:
    return f"{FORMAT} {code_version()}"


def _first_batch(missing: dict[int, Listed]) -> list[Document]:
    batch: list[Document] = []
    pace, size = Pace(), 0
    for id in sorted(missing):
        for one in things.documents_of(id, missing[id]):
            batch.append(one)
            size += len(one.terms)
        if size > BATCH_CHARACTERS:
            break
        pace.give_way()
    return batch
