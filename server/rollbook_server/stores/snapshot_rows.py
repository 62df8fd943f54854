"""Snapshots in the database, and the parts that they share, each stored once under its digest."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from rollbook_server.stores.store import Statement, Store, drop_snapshots, with_rows

_PARTS_AT_ONCE = 200


async def latest(store: Store, campaign: str, version: str, until: int) -> bytes | None:
    """The latest one that this code made, at or before `until`."""
    sql = "SELECT state FROM snapshots WHERE campaign = $1 AND version = $2 AND seq <= $3"
    rows = await store.fetch(f"{sql} ORDER BY seq DESC LIMIT 1", campaign, version, until)
    return rows[0][0] if rows else None


async def save(
    store: Store,
    campaign: str,
    version: str,
    states: Sequence[tuple[int, bytes]],
    parts: Mapping[bytes, bytes],
) -> None:
    sql = (
        "INSERT INTO snapshots (campaign, version, seq, state) VALUES ($1, $2, $3, $4) "
        "ON CONFLICT (campaign, seq) DO UPDATE SET version = $2, state = $4"
    )
    part = (
        "INSERT INTO snapshot_parts (campaign, digest, content) VALUES {} "
        "ON CONFLICT (campaign, digest) DO UPDATE SET content = excluded.content"
    )
    # SQLite's other commits wait for each transaction, so there a whole journal takes many. Where
    # nodes share the database it takes one, or another node might drop the parts as unused.
    left, statements = iter(parts.items()), list[Statement]()
    while some := [*islice(left, _PARTS_AT_ONCE)]:
        if statements and not store.shared:
            await store.transact(statements)
            statements = []
        statements.append(with_rows(part, campaign, some))
    await store.transact(statements + [(sql, (campaign, version, *state)) for state in states])


async def parts_by_digest(
    store: Store, campaign: str, digests: Sequence[bytes]
) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    sql = "SELECT digest, content FROM snapshot_parts WHERE campaign = $1 AND digest IN"
    for start in range(0, len(digests), 100):
        some = digests[start : start + 100]
        marks = ", ".join(f"${number}" for number in range(2, len(some) + 2))
        rows = await store.fetch(f"{sql} ({marks})", campaign, *some)
        found.update((row[0], row[1]) for row in rows)
    return found


async def part_digests(store: Store, campaign: str) -> set[bytes]:
    sql = "SELECT digest FROM snapshot_parts WHERE campaign = $1"
    return {digest for (digest,) in await store.fetch(sql, campaign)}


async def headers(store: Store, campaign: str, version: str, length: int) -> list[bytes]:
    sql = "SELECT substr(state, 1, $3) FROM snapshots WHERE campaign = $1 AND version = $2"
    return [header for (header,) in await store.fetch(sql, campaign, version, length)]


async def thin(store: Store, campaign: str, until: int, every: int) -> None:
    """Up to `until`, keep only those whose seq is a multiple of `every`."""
    sql = "DELETE FROM snapshots WHERE campaign = $1 AND seq <= $2 AND seq % $3 != 0"
    await store.transact([(sql, (campaign, until, every))])


async def drop_parts(store: Store, campaign: str, digests: Iterable[bytes]) -> None:
    sql = "DELETE FROM snapshot_parts WHERE campaign = $1 AND digest = $2"
    await store.transact([(sql, (campaign, digest)) for digest in digests])


async def drop_all(store: Store, campaign: str) -> None:
    await store.transact(drop_snapshots(campaign))
