"""Long jobs pause for commits, since all of a process's threads share one interpreter lock."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from time import perf_counter

from rollbook_server.garbage import collect_the_young_early
from rollbook_server.json_pieces import CHUNK_BYTES
from rollbook_server.read_queue import turn_on_loop

_SLICE_SECONDS = 0.0005  # of work on the event loop between pauses
_NAP_SECONDS = 0.001
_THREAD_SLICE_SECONDS, _THREAD_NAP_SECONDS = 0.002, 0.000_05
_MOST_CREDIT_SECONDS = 0.05


class _CommitCounter:
    commits = 0  # under way in this process

    def __enter__(self) -> None:
        self.commits += 1

    def __exit__(self, *_: object) -> None:
        self.commits -= 1


commits_under_way = _CommitCounter()


class Pace:
    """Paces one job. The job gets at least half the time, so a busy server can't starve it."""

    def __init__(self) -> None:
        self._resumed = self._napped = perf_counter()
        self._credit = 0.0

    def give_way(self) -> None:
        """For a job on a thread."""
        collect_the_young_early()
        if commits_under_way.commits:
            for nap in self._naps():
                time.sleep(nap)
        elif perf_counter() - self._napped > _THREAD_SLICE_SECONDS:
            # A thread that often lets go of the lock for an instant, as zlib does, gets it back
            # before the event loop has woken, and is never made to hand it over.
            time.sleep(_THREAD_NAP_SECONDS)
            self._napped = perf_counter()

    def is_due(self) -> bool:
        return perf_counter() - self._resumed > _SLICE_SECONDS

    async def pause(self) -> None:
        """For a job on the event loop, whenever a pause `is_due`."""
        collect_the_young_early()
        await turn_on_loop()
        for nap in self._naps():
            await asyncio.sleep(nap)

    def _naps(self) -> Iterator[float]:
        began = perf_counter()
        credit = min(self._credit + began - self._resumed, _MOST_CREDIT_SECONDS)
        while commits_under_way.commits and perf_counter() - began < credit:
            yield _NAP_SECONDS
        self._resumed = perf_counter()
        self._credit = credit - (self._resumed - began)


async def in_chunks(pieces: Iterable[bytes]) -> AsyncIterator[bytes]:
    """Makes and gathers the pieces, with pauses. Only the last chunk is under `CHUNK_BYTES`."""
    pace, chunk = Pace(), bytearray()
    for piece in pieces:
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
        chunk += piece
        if pace.is_due():
            await pace.pause()
    yield bytes(chunk)
