"""The floor: a bare Starlette relay that commits each message durably, in Rollbook's own store."""

from collections import Counter, defaultdict
from pathlib import Path

import uvloop
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket

from bench.peers.hosting import serve
from rollbook_server.stores.sqlite import SqliteStore
from rollbook_server.stores.store import Append, Row

store = SqliteStore(Path("floor.db"))
tables: defaultdict[str, list[WebSocket]] = defaultdict(list)
heads: Counter[str] = Counter()


async def relay(socket: WebSocket) -> None:
    table = socket.path_params["table"]
    tables[table].append(socket)
    await socket.accept()
    async for text in socket.iter_text():
        heads[table] += 1
        await store.append(Append(table, Row(heads[table], "", text.encode()), ""))
        for each in tables[table]:
            await each.send_text(text)
    tables[table].remove(socket)


async def main() -> None:
    await store.open()
    await serve(Starlette(routes=[WebSocketRoute("/tables/{table}", relay)]))


if __name__ == "__main__":
    uvloop.run(main())
