"""Copying a whole installation from SQLite to PostgreSQL, in one transaction."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from rollbook_server.errors import CannotStart
from rollbook_server.stores.postgres import PostgresStore
from rollbook_server.stores.postgres_pool import Connection
from rollbook_server.stores.sqlite import SqliteStore

# Is told a table's name, how many of its rows are copied, and how many it has.
Progress = Callable[[str, int, int], None]

_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
_NODES = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'rollbook'
"""
_PAGE = 500
_PAGE_OF_FILES = 4


async def move(file: Path, url: str, progress: Progress) -> int:
    """Gives the number of campaigns. The secret goes too, so links and the host key still work."""
    source, target = SqliteStore(file), PostgresStore(url)
    async with AsyncExitStack() as stack:
        await source.open()
        stack.push_async_callback(source.close)
        connection = await stack.enter_async_context(target.connected())
        await target.migrate(connection)
        await stack.enter_async_context(connection.transaction())
        await connection.execute("LOCK TABLE settings, campaigns")
        if await connection.fetchval("SELECT count(*) FROM campaigns"):
            raise CannotStart(
                f"The database at {target.place} already has campaigns. Move to an empty one."
            )
        if await connection.fetchval(_NODES):
            raise CannotStart(f"A server is using the database at {target.place}. Stop it first.")
        # A server that was only tried out there has left a secret of its own.
        await connection.execute("DELETE FROM settings")
        for (table,) in await source.fetch(_TABLES):
            await _copy(source, connection, table, progress)
        return len(await source.campaigns())


async def _copy(source: SqliteStore, target: Connection, table: str, progress: Progress) -> None:
    columns = [
        name for (name,) in await source.fetch("SELECT name FROM pragma_table_info($1)", table)
    ]
    ((total,),) = await source.fetch(f'SELECT count(*) FROM "{table}"')
    page = f'SELECT rowid, * FROM "{table}" WHERE rowid > $1 ORDER BY rowid LIMIT $2'

    async def rows() -> AsyncIterator[Sequence[Any]]:
        last = done = 0
        progress(table, done, total)
        while some := await source.fetch(page, last, _PAGE_OF_FILES if table == "files" else _PAGE):
            for row in some:
                yield row[1:]
            last, done = some[-1][0], done + len(some)
            progress(table, done, total)

    await target.copy_records_to_table(table, records=rows(), columns=columns)
    if await target.fetchval(f'SELECT count(*) FROM "{table}"') != total:
        raise CannotStart(f"Not all of “{table}” arrived, so nothing was moved.")
    await target.execute(f'ANALYZE "{table}"')
