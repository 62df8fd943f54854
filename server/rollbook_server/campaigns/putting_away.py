"""Archiving a campaign, which only takes it off the host's list, and deleting one."""

from rollbook_server.campaigns.hub import Hub
from rollbook_server.errors import Unavailable
from rollbook_server.stores.sqlite import SqliteStore
from rollbook_server.stores.store import Store

_ENTRIES_AT_ONCE = 1000


async def archived(store: Store) -> set[str]:
    sql = "SELECT campaign FROM campaign_settings WHERE name = 'archived'"
    return {campaign for (campaign,) in await store.fetch(sql)}


async def set_archived(store: Store, campaign: str, is_archived: bool) -> None:
    mark = "INSERT INTO campaign_settings VALUES ($1, 'archived', $2) ON CONFLICT DO NOTHING"
    unmark = "DELETE FROM campaign_settings WHERE campaign = $1 AND name = 'archived'"
    await store.transact([(mark, (campaign, b"1")) if is_archived else (unmark, (campaign,))])


async def delete(hub: Hub, campaign: str) -> set[str]:
    """Gives the digests of the files that it had."""
    store = hub.store
    # From here it looks like an abandoned import, which the next start clears if this one stops.
    hide = "UPDATE campaigns SET ready = 0, name = '', begun = 0 WHERE id = $1"
    await store.transact([(hide, (campaign,))])
    await hub.forget(campaign)
    try:
        return await _clear(store, campaign)
    except Unavailable as failure:
        left = "The campaign is closed for good, but some of its data is still in the database."
        raise Unavailable(f"{left} {failure.error.message}") from None


async def _clear(store: Store, campaign: str) -> set[str]:
    # In pieces, since every other table's commands wait for each commit.
    sql = "DELETE FROM entries WHERE campaign = $1 AND seq > $2"
    head = (await store.heads([campaign])).get(campaign, 0)
    for after in reversed(range(0, head, _ENTRIES_AT_ONCE)):
        await store.transact([(sql, (campaign, after))])
        await store.after_bulk_write()
    rows = await store.fetch("SELECT digest FROM files WHERE campaign = $1", campaign)
    for (piece,) in rows:
        sql = "DELETE FROM files WHERE campaign = $1 AND digest = $2"
        await store.transact([(sql, (campaign, piece))])
    await store.discard(campaign)
    if isinstance(store, SqliteStore):
        await store.empty_write_ahead_log()
    return {piece for (piece,) in rows if "/" not in piece}
