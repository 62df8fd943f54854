"""Saved states. They are only a cache, and only the code that made one will load it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

import rollbook_domain
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.timeline import UNDO_DEPTH
from rollbook_server.campaigns.pacing import Pace
from rollbook_server.campaigns.snapshot_format import (
    EMPTY,
    HEADER_BYTES,
    NOTHING,
    Collection,
    Damaged,
    indexes_in,
    pack,
    parts_in,
    unpack,
    unpack_part,
    unpack_things,
)
from rollbook_server.errors import Corrupt, Unavailable
from rollbook_server.read_queue import on_thread
from rollbook_server.stores import snapshot_rows
from rollbook_server.stores.store import Store

EVERY = 200
OLD_EVERY = 3 * EVERY  # of those that no undo can reach
_THIN_EVERY = 5 * EVERY
_BATCH = 20

log = logging.getLogger("rollbook")


class Snapshots:
    def __init__(self, store: Store, campaign: str, rulebook: Rulebook) -> None:
        self._store = store
        self._campaign = campaign
        self._rulebook = rulebook
        self._head = 0  # the latest entry that is known of
        # Those of the newest snapshot. The live state holds most of the same objects, and any
        # other snapshot is read or written only where it differs from them.
        self._known, self._known_at = NOTHING, 0
        self._erasures = 0  # what was folded before one may hold erased words, and isn't saved
        self._closed = False
        self._writing = asyncio.Lock()
        self._saving = asyncio.Lock()  # or thinning would drop the parts of a half-saved snapshot

    async def close(self) -> None:
        """Before the campaign is deleted. Nothing is saved afterwards."""
        async with self._writing:
            self._closed = True

    async def forget(self) -> None:
        """Before an erasure drops every snapshot."""
        async with self._writing:
            self._known, self._known_at = NOTHING, 0
            self._erasures += 1

    async def start_again(self, state: State) -> None:
        """After an erasure, which a fold on any node may have overtaken."""
        with suppress(Unavailable):
            await self.forget()
            await snapshot_rows.drop_all(self._store, self._campaign)
            await self.save([state])

    async def latest(self, until: int) -> State:
        """The last one at or before `until`, or else the state before the first entry."""
        self._head, erasures = max(self._head, until), self._erasures
        try:
            packed = await snapshot_rows.latest(self._store, self._campaign, code_version(), until)
            if packed is None:
                return self._rulebook.initial
            wanted = enumerate(zip(indexes_in(packed), self._known, strict=True))
            collections = [await self._collection(place, *pair) for place, pair in wanted]
            state = await on_thread(unpack, packed, type(self._rulebook.initial.game), collections)
            if state.seq > until:
                raise Damaged
        except (Damaged, Corrupt):
            log.warning(
                "A snapshot is damaged, so it is rebuilt.", extra={"campaign": self._campaign}
            )
            self._known, self._known_at = NOTHING, 0
            with suppress(Unavailable):
                await snapshot_rows.drop_all(self._store, self._campaign)
            return self._rulebook.initial
        if erasures == self._erasures:
            self._remember(state.seq, collections)
        return state

    async def save(self, states: Sequence[State], erasures: int | None = None) -> None:
        """`erasures` is how many there had been when the states were folded."""

        def pack_all(known: list[Collection]) -> list[Collection]:
            pause = Pace().give_way
            for state in states:
                snapshot, known, new_parts = pack(state, known, pause)
                packed.append((state.seq, snapshot))
                parts.update(new_parts)
            return known

        erasures = self._erasures if erasures is None else erasures
        packed: list[tuple[int, bytes]] = []
        parts: dict[bytes, bytes] = {}
        collections, last = await on_thread(pack_all, self._known), states[-1].seq
        self._head = max(self._head, last)
        with suppress(Unavailable):
            async with self._saving:
                async with self._writing:
                    if self._closed or erasures != self._erasures:
                        return
                    version = code_version()
                    await snapshot_rows.save(self._store, self._campaign, version, packed, parts)
                    self._remember(last, collections)
                if last % _THIN_EVERY == 0 and last > max(UNDO_DEPTH, self._head - EVERY):
                    await self._thin()

    @asynccontextmanager
    async def saving(self, after: int) -> AsyncIterator[Callable[[State], Awaitable[None]]]:
        """For a fold, which goes on while the states that it has passed are packed and saved."""
        unsaved: list[State] = []
        erasures = self._erasures
        under_way: asyncio.Task[None] | None = None

        async def save(state: State) -> None:
            nonlocal after, under_way
            recent = state.seq > self._head - UNDO_DEPTH
            if state.seq > after and (recent or state.seq % OLD_EVERY == 0):
                after = state.seq
                unsaved.append(state)
            if len(unsaved) == _BATCH:
                if under_way:
                    await under_way
                under_way = asyncio.create_task(self.save(unsaved.copy(), erasures))
                unsaved.clear()

        try:
            yield save
        finally:
            if under_way:
                await under_way
            if unsaved:
                await self.save(unsaved, erasures)

    def _remember(self, seq: int, collections: list[Collection]) -> None:
        if seq > self._known_at:
            self._known, self._known_at = collections, seq

    async def _collection(self, place: int, digest: bytes, known: Collection) -> Collection:
        if digest == known.digest:
            return known
        if digest == EMPTY.digest:
            return EMPTY
        index = unpack_part(
            digest, await snapshot_rows.parts_by_digest(self._store, self._campaign, [digest])
        )
        had = known.contents
        lacking = [d for key, each in index.items() for d in each if d not in had.get(key, ())]
        stored = await snapshot_rows.parts_by_digest(self._store, self._campaign, lacking)
        things = await on_thread(unpack_things, place, index, stored, known)
        return Collection(digest, index, things)

    async def _thin(self) -> None:
        """Drop most old snapshots, and then the parts that no snapshot has any more."""
        store, campaign = self._store, self._campaign
        await snapshot_rows.thin(store, campaign, self._head - UNDO_DEPTH, OLD_EVERY)
        # Listed first, so that the parts of a snapshot that another node saves meanwhile are safe.
        unused = await snapshot_rows.part_digests(store, campaign)
        headers = await snapshot_rows.headers(store, campaign, code_version(), HEADER_BYTES)
        for digest in {digest for header in headers for digest in indexes_in(header)}:
            with suppress(Damaged):
                index = unpack_part(
                    digest, await snapshot_rows.parts_by_digest(store, campaign, [digest])
                )
                unused -= {digest, *parts_in(index)}
        await snapshot_rows.drop_parts(store, campaign, unused)


@cache
def code_version() -> str:
    digest = sha256()
    for source in sorted(Path(rollbook_domain.__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
