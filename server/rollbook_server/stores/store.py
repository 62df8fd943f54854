"""What a store does, in the SQL that SQLite and PostgreSQL share.

Any call raises `Unavailable` when the database can't be reached or written.
"""

import asyncio
import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, count, islice
from typing import Any, ClassVar, NamedTuple
from zlib import crc32

from msgspec import Struct

from rollbook_server.errors import Corrupt, Unavailable

Statement = tuple[str, Sequence[Any]]

MOST_IN_ONE_COMMIT = 500
PAGE_BYTES = 1024**2  # a page ends with the entry that takes it past this
COPY = "copy"  # the setting by which a host says that a database is a copy

_PROBE_BYTES = 64 * 1024  # more than a usual commit writes

# Neither database reads an entry to tell its length.
IN_PAGE = f"""
    campaign = $1 AND seq > $2 AND seq <= (
        SELECT max(seq) FROM (
            SELECT seq, sum(size) OVER (ORDER BY seq) - size AS earlier FROM (
                SELECT seq, length(entry) AS size FROM entries
                WHERE campaign = $1 AND seq > $2 AND seq <= $3 ORDER BY seq LIMIT 1000
            ) AS sizes
        ) AS totals WHERE earlier < {PAGE_BYTES})
"""


class Access(Enum):
    OWNER = auto()  # a server, or a command that has the database to itself
    GUEST = auto()  # a command that writes while a server may be running
    READER = auto()  # a command that writes nothing, and so works on a full disk


class Conflict(Exception):
    """The log has moved on, or already holds this command."""


class Bearer(NamedTuple):
    """What a token opens: a seat, for as long as this is its current link."""

    seat: str
    link: int


class Row(NamedTuple):
    seq: int
    hash: str
    entry: bytes


class Page(NamedTuple):
    """A run of entries as the database has them, which `checked_log` has yet to check."""

    campaign: str
    after: int
    previous: str  # the hash of the entry `after`
    rows: list[tuple[str, bytes, int | None]]  # each one's hash, bytes and checksum


def checksum_of(campaign: str, seq: int, hash: str, entry: bytes) -> int:
    return crc32(entry, crc32(f"{campaign} {seq} {hash}".encode()))


class Append(Struct, frozen=True):
    campaign: str
    row: Row
    previous: str  # the hash that the log must end on
    command_key: bytes | None = None
    also: Sequence[Statement] = ()  # committed with the entry, or not at all

    @property
    def values(self) -> tuple[Any, ...]:
        checksum = checksum_of(self.campaign, *self.row)
        return self.campaign, *self.row, self.command_key, self.previous, checksum


class Listing(NamedTuple):
    campaign: str
    name: str
    ruleset: str
    last_entry: bytes | None  # not checked, and None if it can't be read


def save_token(campaign: str, digest: bytes, bearer: Bearer) -> Statement:
    sql = "INSERT INTO tokens (campaign, digest, seat, link) VALUES ($1, $2, $3, $4)"
    return f"{sql} ON CONFLICT DO NOTHING", (campaign, digest, *bearer)


def save_setting(name: str, value: bytes) -> Statement:
    sql = "INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2"
    return sql, (name, value)


def save_name(campaign: str, name: str) -> Statement:
    return "UPDATE campaigns SET name = $2 WHERE id = $1 AND ready = 1", (campaign, name)


def rewrite_entry(campaign: str, seq: int, entry: bytes) -> Statement:
    """For an erasure, which leaves the entry's hash as it was."""
    return "UPDATE entries SET entry = $3 WHERE campaign = $1 AND seq = $2", (campaign, seq, entry)


def with_rows(sql: str, campaign: str, rows: Sequence[Sequence[Any]]) -> Statement:
    """Fills the `{}` of a `VALUES {}` with rows that each begin with the campaign."""
    return sql.format(_marks(len(rows), len(rows[0]))), (campaign, *chain(*rows))


@lru_cache
def _marks(rows: int, width: int) -> str:
    numbers = (f"${number}" for number in count(2))
    return ", ".join(f"($1, {', '.join(islice(numbers, width))})" for _ in range(rows))


def drop_snapshots(campaign: str) -> list[Statement]:
    tables = ("snapshots", "snapshot_parts")
    return [(f"DELETE FROM {table} WHERE campaign = $1", (campaign,)) for table in tables]


class Erasure(NamedTuple):
    campaign: str
    rows: list[Row]  # as they are left
    snapshots: bool  # whether they held what is erased
    files: list[str]  # the digests of those that no entry shows any more

    def statements(self) -> list[Statement]:
        found = [rewrite_entry(self.campaign, row.seq, row.entry) for row in self.rows]
        return [*found, *self.deletions()]

    def deletions(self) -> list[Statement]:
        found = drop_snapshots(self.campaign) if self.snapshots else []
        # A file's later pieces are under `DIGEST/N`, and its sender under `file:SEAT:DIGEST`.
        pieces = "DELETE FROM files WHERE campaign = $1 AND digest LIKE $2"
        senders = "DELETE FROM campaign_settings WHERE campaign = $1 AND name LIKE $2"
        for file in self.files:
            found += [(pieces, (self.campaign, f"{file}%"))]
            found += [(senders, (self.campaign, f"file:%:{file}"))]
        return found


class Store(ABC):
    shared: ClassVar[bool]  # other nodes may write to it

    def __init__(self, access: Access) -> None:
        self.access = access
        self.identity = ""  # tells a shared database from its copies
        self._waiting: list[tuple[Append, asyncio.Future[bool]]] = []
        self._committer: asyncio.Task[None] | None = None
        self._write_failed = False
        self._probing = asyncio.Lock()

    @property
    @abstractmethod
    def answering(self) -> bool:
        """False from a failure of the database until it works again."""

    @abstractmethod
    async def open(self) -> None:
        """Make or migrate the schema. Raises `CannotStart`."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def fetch(self, sql: str, *args: Any) -> Sequence[Sequence[Any]]: ...

    @abstractmethod
    async def page(self, campaign: str, after: int, until: int) -> Page:
        """The entries with `after` < seq <= `until`, or the first `PAGE_BYTES` or so of them."""

    @abstractmethod
    async def is_whole(self) -> bool:
        """False if the database can tell that its own structure is damaged."""

    @abstractmethod
    async def _transact(self, statements: Sequence[Statement]) -> None: ...

    @abstractmethod
    async def _append_all(self, appends: Sequence[Append]) -> list[bool]:
        """One durable commit. False for each that was in conflict, and so left out."""

    def alone(self) -> AbstractAsyncContextManager[None]:
        """For the chores of starting, which nodes do one at a time."""
        return nullcontext()

    async def transact(self, statements: Sequence[Statement]) -> None:
        """All of them, durably, or none."""
        if self.access is Access.READER:
            raise Unavailable("The database is open only for reading.")
        await self._transact(statements)

    async def is_writable(self) -> bool:
        """While in doubt it tries a write, since a node that isn't ready is sent no commands."""
        async with self._probing:
            if self._write_failed or self._is_nearly_full():
                forget: Statement = "DELETE FROM settings WHERE name = 'probe'", ()
                try:
                    await self.transact([save_setting("probe", os.urandom(_PROBE_BYTES)), forget])
                except Unavailable:
                    self._write_failed = True
                else:
                    self._writes_again()
            return not self._write_failed

    def _is_nearly_full(self) -> bool:
        return False

    def _writes_again(self) -> None:
        self._write_failed = False

    async def append(self, append: Append) -> None:
        """Returns once the entry is durable. Appends that wait together commit together."""
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((append, stored))
        if self._committer is None:
            self._committer = asyncio.create_task(self._commit_waiting())
        if not await stored:
            raise Conflict

    async def _commit_waiting(self) -> None:
        try:
            while batch := self._waiting[:MOST_IN_ONE_COMMIT]:
                del self._waiting[:MOST_IN_ONE_COMMIT]
                try:
                    results = await self._append_all([append for append, _ in batch])
                except Exception as error:
                    self._write_failed = True
                    for _, stored in batch:
                        if not stored.done():
                            stored.set_exception(error)
                else:
                    self._writes_again()
                    for (_, stored), result in zip(batch, results, strict=True):
                        if not stored.done():
                            stored.set_result(result)
        finally:
            self._committer = None

    async def settle(self) -> None:
        """Wait for the appends that are under way."""
        if self._committer is not None:
            await self._committer

    async def setting(self, name: str, default: bytes) -> bytes:
        """The stored value. Of nodes that race to store their default, one wins."""
        select = "SELECT value FROM settings WHERE name = $1"
        if (value := await self._one(select, name)) is None:
            insert = "INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING"
            await self.transact([(insert, (name, default))])
            value = await self._one(select, name)
        return bytes(value)

    async def begin(self, campaign: str, ruleset: str, at: int) -> None:
        """Start a campaign that stays unseen until `finish`, so half an import never shows."""
        sql = "INSERT INTO campaigns (id, name, ruleset, begun, ready) VALUES ($1, '', $2, $3, 0)"
        await self.transact([(sql, (campaign, ruleset, at))])

    async def extend(self, campaign: str, rows: Sequence[Row]) -> None:
        """Add entries in bulk to a campaign that is begun and not finished."""
        statements: list[Statement] = []
        # Few statements, since other tables' commits wait for this one.
        for start in range(0, len(rows), 100):
            some = rows[start : start + 100]
            sql = "INSERT INTO entries (campaign, seq, hash, entry, checksum) VALUES {}"
            summed = [(*row, checksum_of(campaign, *row)) for row in some]
            statements.append(with_rows(sql, campaign, summed))
        await self.transact(statements)
        await self.after_bulk_write()

    async def after_bulk_write(self) -> None:  # noqa: B027
        """For a job that writes much, between its transactions."""

    async def finish(self, campaign: str, name: str) -> None:
        ready = "UPDATE campaigns SET ready = 1 WHERE id = $1"
        await self.transact([(ready, (campaign,)), save_name(campaign, name)])

    async def discard(self, campaign: str) -> None:
        """Forget a campaign that was never finished."""
        unfinished = "SELECT id FROM campaigns WHERE id = $1 AND ready = 0"
        tables = ("entries", "tokens", "snapshots", "snapshot_parts", "files", "campaign_settings")
        deletes = [f"DELETE FROM {table} WHERE campaign IN ({unfinished})" for table in tables]
        deletes.append("DELETE FROM campaigns WHERE id = $1 AND ready = 0")
        await self.transact([(sql, (campaign,)) for sql in deletes])

    async def abandoned(self, before: int) -> list[str]:
        # Only a finished one has a name, so one damaged bit can't have a campaign deleted.
        sql = "SELECT id FROM campaigns WHERE ready = 0 AND name = '' AND begun < $1"
        return [campaign for (campaign,) in await self.fetch(sql, before)]

    async def is_ready(self, campaign: str) -> bool | None:
        """None if there is no such campaign, and False while it is unfinished."""
        ready = await self._one("SELECT ready FROM campaigns WHERE id = $1", campaign)
        return None if ready is None else bool(ready)

    async def campaigns(self) -> list[Listing]:
        last = "SELECT entry FROM entries WHERE campaign = id ORDER BY seq DESC LIMIT 1"
        sql = f"SELECT id, name, ruleset, ({last}) FROM campaigns WHERE ready = 1 ORDER BY begun"
        with suppress(Corrupt):
            return [Listing(*row) for row in await self.fetch(sql)]
        # One campaign's damage mustn't hide the others.
        listings = []
        for row in await self.fetch(sql.replace(f"({last})", "NULL")):
            listings.append(Listing(*row))
            with suppress(Corrupt):
                entry = await self._one(last.replace("= id", "= $1"), row[0])
                listings[-1] = listings[-1]._replace(last_entry=entry)
        return listings

    async def heads(self, campaigns: Sequence[str]) -> dict[str, int]:
        """The latest seq of each of these campaigns."""
        heads: dict[str, int] = {}
        for start in range(0, len(campaigns), 500):
            some = campaigns[start : start + 500]
            marks = ", ".join(f"${number}" for number in range(1, len(some) + 1))
            head = "SELECT coalesce(max(seq), 0) FROM entries WHERE campaign = id"
            sql = f"SELECT id, ({head}) FROM campaigns WHERE id IN ({marks})"
            heads.update((row[0], row[1]) for row in await self.fetch(sql, *some))
        return heads

    async def head(self, campaign: str) -> int:
        """Slower than `heads` where the store can make sure of it."""
        return (await self.heads([campaign])).get(campaign, 0)

    async def hash_at(self, campaign: str, seq: int) -> str | None:
        sql = "SELECT hash FROM entries WHERE campaign = $1 AND seq = $2"
        found: str | None = await self._one(sql, campaign, seq)
        return found

    async def seq_of(self, campaign: str, command_key: bytes) -> int | None:
        sql = "SELECT seq FROM entries WHERE campaign = $1 AND command_key = $2"
        found: int | None = await self._one(sql, campaign, command_key)
        return found

    async def bearer(self, campaign: str, digest: bytes) -> Bearer | None:
        sql = "SELECT seat, link FROM tokens WHERE campaign = $1 AND digest = $2"
        rows = await self.fetch(sql, campaign, digest)
        return Bearer(*rows[0]) if rows else None

    async def _one(self, sql: str, *args: Any) -> Any:
        rows = await self.fetch(sql, *args)
        return rows[0][0] if rows else None
