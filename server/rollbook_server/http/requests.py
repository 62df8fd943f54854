"""Reading requests and writing answers, with the limits and errors that every route shares."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import AsyncExitStack, suppress
from functools import cache
from typing import Any, TypeVar

import msgspec
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from rollbook_domain.core.refusals import Forbidden, Malformed, Refusal
from rollbook_domain.ledger.entries import LARGEST_INTEGER
from rollbook_domain.protocol.http_bodies import MOST_BYTES, MOST_PAGE_BYTES, Failure
from rollbook_server.campaigns.hub import Hub
from rollbook_server.campaigns.pacing import in_chunks
from rollbook_server.campaigns.room import Room
from rollbook_server.control import Control
from rollbook_server.errors import TooFast, TooLarge, Unauthorized, Unavailable
from rollbook_server.freeing import free_in_steps
from rollbook_server.json_pieces import CHUNK_BYTES, json_pieces
from rollbook_server.read_queue import stop_reading
from rollbook_server.stores.store import Bearer

T = TypeVar("T")

# For an answer whose address names its content.
IMMUTABLE = {"cache-control": "private, max-age=31536000, immutable", "vary": "authorization"}

_WRITING_PAGES = ("add_note", "edit_note", "revise_note", "write_pages")
_UNTIL_ANSWERED = "rollbook.until_answered"

_encode = msgspec.json.Encoder().encode


def hub_of(connection: HTTPConnection) -> Hub:
    hub: Hub = connection.app.state.hub
    return hub


def control_of(connection: HTTPConnection) -> Control:
    control: Control = connection.app.state.control
    return control


def is_tunnelled(connection: HTTPConnection) -> bool:
    """By the port that it came in on, which no sender can choose, unlike a header."""
    tunnel = control_of(connection).tunnel
    return tunnel is not None and tuple(connection.scope["server"]) == ("127.0.0.1", tunnel.port)


def sender_of(connection: HTTPConnection) -> object:
    """A key for rate limits. Strangers in the tunnel never use up the host's share."""
    return is_tunnelled(connection), connection.client and connection.client.host


def answer(body: object, status: int = 200) -> Response:
    return Response(_encode(body), status, {"cache-control": "no-store"}, "application/json")


async def long_answer(body: object, depth: int) -> Response:
    """For a body that may run to megabytes. What lies `depth` levels down in it is small."""
    pieces = json_pieces(body, depth)
    response = await streamed(pieces, {"cache-control": "no-store"}, "application/json")
    if isinstance(response, StreamingResponse):
        free_in_steps(body)
    return response


async def streamed(pieces: Iterable[bytes], headers: Mapping[str, str], kind: str) -> Response:
    rest = in_chunks(pieces)
    first = await anext(rest)
    if len(first) < CHUNK_BYTES:
        await anext(rest, None)
        return Response(first, 200, headers, kind)
    return StreamingResponse(_starting_with(first, rest), 200, headers, kind)


async def _starting_with(first: T, rest: AsyncIterator[T]) -> AsyncIterator[T]:
    yield first
    async for chunk in rest:
        yield chunk


def download(name: str) -> dict[str, str]:
    """Headers that save an answer as a file. The name is never a user's text."""
    return {"content-disposition": f'attachment; filename="{name}"', "cache-control": "no-store"}


class Download(StreamingResponse):
    """If the database goes away halfway, the connection is cut, so that no client keeps half."""

    async def stream_response(self, send: Send) -> None:
        rest = aiter(self.body_iterator)
        first = await anext(rest)  # until there is something to send, it can still be a 503
        self.body_iterator = _starting_with(first, rest)
        with suppress(Unavailable):
            await super().stream_response(send)


def refusal_answer(refusal: Refusal) -> Response:
    response = answer(Failure(refusal.error), refusal.status)
    if isinstance(refusal, TooFast | Unavailable):
        response.headers["retry-after"] = "1"
    return response


def too_large(most: int) -> TooLarge:
    return TooLarge(f"That is too large: the limit is {most // 1024:,} KiB.")


# For a union, making the decoder takes far longer than using it.
_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)


def decode(data: bytes, kind: type[T] | Any) -> T:
    try:
        decoded: T = _decoder(kind).decode(data.removeprefix(b"\xef\xbb\xbf"))
    except msgspec.ValidationError as error:
        raise Malformed(f"{str(error)[:300]}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Malformed(f"That isn't JSON in UTF-8 ({str(error)[:200]}).") from None
    except RecursionError:
        raise Malformed("That is nested too deeply.") from None
    return decoded


async def chunks_of(request: Request, most: int) -> AsyncIterator[bytes]:
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared[:20]) > most:
        raise too_large(most)
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > most:
            raise too_large(most)
        yield chunk


async def content_of(request: Request, most: int) -> bytes:
    return b"".join([chunk async for chunk in chunks_of(request, most)])


async def body_of(request: Request, kind: type[T]) -> T:
    return decode(await content_of(request, MOST_BYTES), kind)


def require_fitting(data: bytes) -> None:
    """For a command's envelope or frame. Only one that writes in the journal may be large."""
    if len(data) > MOST_BYTES:
        sent: object = None
        with suppress(Malformed):
            sent = decode(data, dict[str, Any]).get("command")
        writes = isinstance(sent, dict) and sent.get("type") in _WRITING_PAGES
        if len(data) > (most := MOST_PAGE_BYTES if writes else MOST_BYTES):
            raise too_large(most)


async def command_body_of(request: Request, kind: type[T]) -> T:
    require_fitting(data := await content_of(request, MOST_PAGE_BYTES))
    return decode(data, kind)


def number_of(request: Request, name: str, least: int = 0) -> int | None:
    text = (request.path_params.get(name) or request.query_params.get(name, "")).strip()
    if not text:
        return None
    if not (text.isascii() and text.isdecimal()) or len(text) > 30 or int(text) < least:
        raise Malformed(f"`{name}` is a whole number from {least} up.")
    return min(int(text), LARGEST_INTEGER)


def flag_of(request: Request, name: str) -> bool:
    return request.query_params.get(name, "").lower() in ("1", "true")


def token_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Unauthorized("Send your token in the header “Authorization: Bearer TOKEN”.")
    # Headers are read as Latin-1, but a host key that isn't ASCII is sent as UTF-8.
    return token.encode("latin-1").decode(errors="replace")


def require_host(request: Request, key: str | None = None) -> None:
    hub, address = hub_of(request), sender_of(request)
    key = token_of(request) if key is None else key
    hub.limits.guesses.take(address, 0)
    if not hub.keyring.is_host(key):
        hub.limits.guesses.take(address)
        raise Unauthorized("That isn't this server's host key. It is shown when the server starts.")


async def room_of(connection: HTTPConnection) -> Room:
    return await hub_of(connection).room(connection.path_params["campaign"])


async def seated(request: Request) -> tuple[Room, Bearer]:
    token = token_of(request)
    room = await room_of(request)
    return room, await hub_of(request).admit(room, token)


class ReadScope:
    """Middleware. A read keeps its place in the queue until the last of its answer is sent."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        stop_reading()  # the request before it on this connection may have been a read
        async with AsyncExitStack() as scope[_UNTIL_ANSWERED]:
            await self._app(scope, receive, send)


async def join_readers(request: Request, room: Room, who: str) -> None:
    limits = hub_of(request).limits
    limits.reads.take((room.campaign, who))
    # Catching up holds the table's lock, so it is done before this becomes a reader.
    await room.refresh()
    admitted = limits.read_queue.admit(room.campaign, who, request.method)
    await request.scope[_UNTIL_ANSWERED].enter_async_context(admitted)


async def reading(request: Request) -> tuple[Room, str]:
    """For a read: the room as the database now has it, and the seat that asks."""
    room, bearer = await seated(request)
    await join_readers(request, room, bearer.seat)
    room.require_seated(bearer)
    return room, bearer.seat


def require_gm(room: Room, seat: str, complaint: str) -> None:
    if not room.state.table.is_gm(seat):
        raise Forbidden(complaint)
