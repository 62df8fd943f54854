"""Routes that make a campaign from a log: import and fork."""

import asyncio
from tempfile import TemporaryFile

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollbook_domain.ledger import wire
from rollbook_server.archive.importing import fork_campaign, import_campaign
from rollbook_server.errors import Unavailable
from rollbook_server.web import exchange
from rollbook_server.web.exchange import hub_of
from rollbook_server.web.lobby import campaign_made
from rollbook_server.web.record import require_entry

MOST_IMPORTED_BYTES = 4 * 1024**3


async def import_export(request: Request) -> Response:
    exchange.require_host(request)
    try:
        with TemporaryFile() as upload:
            async for chunk in exchange.chunks_of(request, MOST_IMPORTED_BYTES):
                await asyncio.to_thread(upload.write, chunk)
            upload.seek(0)
            made = await import_campaign(hub_of(request), upload)
    except OSError as error:
        raise Unavailable(f"The server has no room for the file: {error.strerror}.") from None
    return await campaign_made(request, *made)


async def fork(request: Request) -> Response:
    room, seat = await exchange.reading(request)
    exchange.require_gm(room, seat, "Only the GM can fork the campaign.")
    asked = await exchange.body_of(request, wire.Fork)
    exchange.require_host(request, asked.host_key)
    require_entry(room, asked.at)
    made = await fork_campaign(hub_of(request), room, asked.at, asked.name)
    return await campaign_made(request, *made)


ROUTES = [
    Route("/imports", import_export, methods=["POST"]),
    Route("/campaigns/{campaign}/forks", fork, methods=["POST"]),
]
