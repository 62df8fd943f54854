"""An answer in lines of JSON: how far long work has got, and then its result or its failure."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from rollbook_domain.core.refusals import Refusal
from rollbook_domain.protocol.http_bodies import Failure
from rollbook_server.errors import Broken
from rollbook_server.http.requests import hub_of

SILENCE_SECONDS = 15.0

Tell = Callable[[object], None]


async def with_progress(request: Request, work: Callable[[Tell], Awaitable[object]]) -> Response:
    """`work` reads the whole request before it tells anything. It goes on if the client leaves."""
    lines = asyncio.Queue[object]()

    async def run() -> None:
        try:
            lines.put_nowait(await work(lines.put_nowait))
        except Refusal as refusal:
            lines.put_nowait(Failure(refusal.error))
        except ClientDisconnect:
            pass
        except Exception:
            lines.put_nowait(Failure(Broken().error))
            raise
        finally:
            lines.put_nowait(None)

    hub_of(request).spawn(run())
    first = await lines.get()

    async def told() -> AsyncIterator[bytes]:
        line = first
        while line is not None:
            yield msgspec.json.encode(line) + b"\n"
            # After a silence the last line is sent again, so that no proxy gives up on the answer.
            with suppress(TimeoutError):
                async with asyncio.timeout(SILENCE_SECONDS):
                    line = await lines.get()

    # Compressing it, or a proxy's buffer, would hold the lines back.
    headers = {"content-encoding": "identity", "x-accel-buffering": "no"}
    return StreamingResponse(
        told(), 200, headers | {"cache-control": "no-store"}, "application/x-ndjson"
    )
