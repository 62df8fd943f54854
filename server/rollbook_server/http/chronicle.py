"""Routes for the chronicle: recaps, the book's contents, stars and “Previously”."""

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollbook import recaps
from rollbook_domain.audit.cast import cast_of, with_faces
from rollbook_domain.audit.chronicle import page_of
from rollbook_domain.core.refusals import Forbidden, Malformed
from rollbook_domain.core.state import CastKind
from rollbook_domain.protocol import http_bodies
from rollbook_server.campaigns.queries.sessions import previously, recap_of
from rollbook_server.campaigns.shares import ALL
from rollbook_server.http import requests
from rollbook_server.http.recap_pictures import pictures_in
from rollbook_server.http.requests import download, long_answer, number_of
from rollbook_server.http.sharing import reader_of
from rollbook_server.read_queue import on_thread

_MOMENTS = 5  # how far down they lie in a recap


async def show_recap(request: Request) -> Response:
    reader, number = await reader_of(request), number_of(request, "number") or 0
    reader.require_session(number)
    style = request.query_params.get("format", "markdown").strip().lower()
    if style not in ("markdown", "md", "html", "json"):
        raise Malformed("`format` is markdown, html or json.")
    table = reader.room.state.table
    whole = style == "json" and requests.flag_of(request, "whole")
    if whole and not table.is_gm(reader.seat):
        raise Forbidden("Only the GM sees what a recap leaves out.")
    recap = await recap_of(reader.room, number, whole)
    if style == "json":
        page = await on_thread(page_of, recap, whole)
        page = replace(page, cast=with_faces(page.cast, table))
        return await long_answer(http_bodies.SessionRecap(number, page), _MOMENTS)
    if style == "html":
        pictures = await pictures_in(request, reader.room, recap)
        name, kind = f"session-{number}.html", "text/html"
        text = recaps.as_html([recap], lambda _: pictures)
    else:
        name, kind, text = f"session-{number}.md", "text/markdown", recaps.markdown_lines(recap)
    pieces = await on_thread(lambda: [piece.encode() for piece in text])
    return await requests.streamed(pieces, download(name), kind)


async def show_previously(request: Request) -> Response:
    room, _ = await requests.reading(request)
    told = await previously(room, number_of(request, "number") or 0)
    told = replace(told, cast=with_faces(told.cast, room.state.table))
    return await long_answer(http_bodies.SessionPreviously(told), 3)


async def show_contents(request: Request) -> Response:
    reader = await reader_of(request)
    room, table = reader.room, reader.room.state.table
    cast = with_faces(cast_of(table), table) if reader.scope == ALL else {}
    cast = {key: card for key, card in cast.items() if card.kind is not CastKind.FOE}
    gms = [seat.name for key, seat in table.seated.items() if table.is_gm(key)]
    game, sessions = room.rulebook.ruleset.title, reader.sessions
    whole = reader.scope == ALL
    contents = http_bodies.Chronicle(table.name, game, gms, table.cover, cast, sessions, whole)
    return await long_answer(contents, 2)


async def list_stars(request: Request) -> Response:
    room, _ = await requests.reading(request)
    return requests.answer(http_bodies.Stars(room.state.table.annotations.stars))


ROUTES = [
    Route("/campaigns/{campaign}/sessions/{number}/recap", show_recap),
    Route("/campaigns/{campaign}/sessions/{number}/previously", show_previously),
    Route("/campaigns/{campaign}/chronicle", show_contents),
    Route("/campaigns/{campaign}/stars", list_stars),
]
