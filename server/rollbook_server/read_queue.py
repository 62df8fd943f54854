"""Queues reads by table, so that tables share the event loop, database and thread pool fairly.

A task is a reader while it is inside `ReadQueue.admit`. Commands never are, so they wait for none.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from rollbook_server.errors import TooFast

R = TypeVar("R")
Args = TypeVarTuple("Args")

MOST_UNDER_WAY = 4  # for a seat; its others wait
MOST_WAITING = 200
MOST_QUERIES = 4  # for all readers together, which leaves connections for commands
_THREADS = 6


class _Seat:
    def __init__(self) -> None:
        self.slots = asyncio.Semaphore(MOST_UNDER_WAY)
        self.reads = 0


class _Table:
    """However many of its seats are reading, it has one place in each of the node's queues."""

    def __init__(self, node: "ReadQueue") -> None:
        self.node = node
        self.loop, self.database = asyncio.Lock(), asyncio.Lock()
        self.threads = asyncio.Semaphore(2)  # so that one long job doesn't keep a seat from joining


_reader: ContextVar[_Table | None] = ContextVar("reader", default=None)


class ReadQueue:
    def __init__(self) -> None:
        self.loop = asyncio.Lock()
        self.database = asyncio.Semaphore(MOST_QUERIES)
        self.threads = ThreadPoolExecutor(_THREADS, "reader")
        self._tables = WeakValueDictionary[str, _Table]()
        self._seats = WeakValueDictionary[tuple[str, ...], _Seat]()

    @property
    def is_empty(self) -> bool:
        return not any(seat.reads for seat in self._seats.values())

    @asynccontextmanager
    async def admit(self, campaign: str, seat: str, kind: str) -> AsyncIterator[None]:
        """Each kind is counted apart, so that a seat's reports don't hold up its forms."""
        own = self._seats.setdefault((campaign, seat, kind), _Seat())
        if own.reads >= MOST_UNDER_WAY + MOST_WAITING:
            raise TooFast(f"This seat has {MOST_WAITING} requests waiting. Let some finish first.")
        own.reads += 1
        try:
            async with own.slots:
                earlier = _reader.set(self._tables.setdefault(campaign, _Table(self)))
                try:
                    yield
                finally:
                    _reader.reset(earlier)
        finally:
            own.reads -= 1


def stop_reading() -> None:
    """For a task that may have been started by a reader, whose context it then shares."""
    _reader.set(None)


@contextmanager
def ahead_of_readers() -> Iterator[None]:
    """For work that commands wait for, which a reader may come to do."""
    earlier = _reader.set(None)
    try:
        yield
    finally:
        _reader.reset(earlier)


def is_reader() -> bool:
    return _reader.get() is not None


async def turn_on_loop() -> None:
    """Lets everything else that is ready run. One reader goes on each time that the loop turns."""
    if (table := _reader.get()) is None:
        await asyncio.sleep(0)
        return
    async with table.loop, table.node.loop:
        await asyncio.sleep(0)


def turn_at_database() -> AbstractAsyncContextManager[None]:
    return nullcontext() if (table := _reader.get()) is None else _querying(table)


@asynccontextmanager
async def _querying(table: _Table) -> AsyncIterator[None]:
    async with table.database, table.node.database:
        yield


async def on_thread(work: Callable[[*Args], R], *args: *Args) -> R:
    if (table := _reader.get()) is None:
        return await asyncio.to_thread(work, *args)
    async with table.threads:
        return await asyncio.get_running_loop().run_in_executor(table.node.threads, work, *args)
