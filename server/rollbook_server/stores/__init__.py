"""Where campaigns are kept. The database is the only truth."""

from rollbook_server.config import Config
from rollbook_server.stores.sqlite import SqliteStore
from rollbook_server.stores.store import Store

DATABASE_FILE = "rollbook.db"


async def open_store(config: Config) -> Store:
    store = SqliteStore(config.data / DATABASE_FILE)
    await store.open()
    return store
