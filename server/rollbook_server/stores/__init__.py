"""Where campaigns are kept. The database is the only truth."""

from pathlib import Path

from rollbook_server.addresses import is_postgres
from rollbook_server.config import Config
from rollbook_server.errors import CannotStart
from rollbook_server.stores.sqlite import SqliteStore
from rollbook_server.stores.store import Store

DATABASE_FILE = "rollbook.db"

_SQLITE = "sqlite:///"


def sqlite_path(config: Config) -> Path | None:
    """The database's file, or None where it is PostgreSQL."""
    url = (config.database or "").strip()
    if not url:
        return config.data / DATABASE_FILE
    if is_postgres(url):
        return None
    path = Path(url[len(_SQLITE) :]).expanduser()
    if not url.lower().startswith(_SQLITE) or path.name in ("", ":memory:"):
        raise CannotStart(
            "--database takes postgresql://USER:PASSWORD@HOST/DATABASE, or sqlite:///FILE."
        )
    return path.absolute()


async def open_store(config: Config) -> Store:
    store: Store
    if (path := sqlite_path(config)) is not None:
        store = SqliteStore(path)
    else:
        # Loaded only now, which spares the usual start its time and memory.
        from rollbook_server.stores.postgres import PostgresStore

        store = PostgresStore((config.database or "").strip())
    await store.open()
    return store
