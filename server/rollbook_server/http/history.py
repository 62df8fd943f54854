"""Routes for reading the record: views at any moment, entries, the story and the export."""

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollbook_domain.core.refusals import Malformed, NotFound
from rollbook_domain.core.story import Topic
from rollbook_domain.core.values import PHRASE_LENGTH, listed
from rollbook_domain.ledger.entries import header_of, readable, redact
from rollbook_domain.ledger.records import State
from rollbook_domain.protocol import http_bodies
from rollbook_domain.protocol.frames import MOST_FOLLOWED
from rollbook_domain.table.roles import as_entitled
from rollbook_domain.views.seat_views import Views, following_of
from rollbook_server.archive.exporting import export_lines
from rollbook_server.campaigns.queries.sessions import session_span
from rollbook_server.campaigns.queries.story import Search, Span, read_story
from rollbook_server.campaigns.room import Room
from rollbook_server.freeing import free_in_steps
from rollbook_server.http import requests
from rollbook_server.http.requests import answer, long_answer, number_of
from rollbook_server.read_queue import on_thread

MOST_IN_A_PAGE = 1000
VIEW_DEPTH = 3  # from a frame or body, to its view, to a field, to one note or board


async def watching(request: Request) -> tuple[Room, str]:
    """The room, and the seat to see it as: the asker's own, or any that a GM names with `as`."""
    room, seat = await requests.reading(request)
    other = request.query_params.get("as", "").strip()
    if not other or other == seat:
        return room, seat
    requests.require_gm(room, seat, "Only the GM can watch as another seat.")
    if other not in room.state.table.seats:
        raise NotFound("There is no such seat.")
    return room, other


def require_entry(room: Room, seq: int) -> None:
    if not 1 <= seq <= room.state.seq:
        raise NotFound(f"There is no entry {seq}: the log runs from 1 to {room.state.seq}.")


async def state_asked(request: Request, room: Room) -> State:
    at = number_of(request, "at")
    if at is None or at == room.state.seq:
        return room.state
    require_entry(room, at)
    return await room.history.state_at(at)


def limit_of(request: Request, default: int) -> int:
    return min(number_of(request, "limit", 1) or default, MOST_IN_A_PAGE)


async def views_asked(request: Request) -> tuple[Views, str]:
    """Those of the moment `at`, and the seat to see it as."""
    room, seat = await watching(request)
    return await views_of(request, room, seat), seat


async def views_of(request: Request, room: Room, seat: str) -> Views:
    state = await state_asked(request, room)
    if state is room.state:
        return room.views
    state = replace(state, table=as_entitled(state.table, room.state.table, seat))
    free_in_steps(views := Views(room.rulebook, state))
    return views


async def show_view(request: Request) -> Response:
    subjects = request.query_params.get("follow", "").replace(",", " ").split()
    if len(subjects) > MOST_FOLLOWED:
        raise Malformed(f"`follow` takes at most {MOST_FOLLOWED} subjects.")
    light = requests.flag_of(request, "light")
    if subjects and not light:
        raise Malformed("Only a light view follows things. Add light=1.")
    views, seat = await views_asked(request)
    view = await on_thread(views.in_form, seat, following_of(subjects) if light else None)
    return await long_answer(http_bodies.ViewAt(views.state.seq, view), VIEW_DEPTH)


async def list_entries(request: Request) -> Response:
    room, seat = await watching(request)
    after, is_gm = number_of(request, "after") or 0, room.state.table.is_gm(seat)
    entries = room.history.entries(after, min(after + limit_of(request, 200), room.state.seq))
    shown = [redact(entry, readable(header_of(entry), seat, is_gm)) async for entry in entries]
    return await long_answer(http_bodies.Entries(shown), 2)


async def tell_story(request: Request) -> Response:
    room, seat = await watching(request)
    state = await state_asked(request, room)
    after, before = number_of(request, "after"), number_of(request, "before")
    span = Span(after or 0, state.seq if before is None else min(before - 1, state.seq))
    if (number := number_of(request, "session", 1)) is not None:
        span = span.within(session_span(room, number))
    reader = seat, room.state.table.is_gm(seat)
    search, limit = _search_of(request), limit_of(request, 50)
    forward = after is not None
    story = await read_story(room, reader, span, forward, search, limit, state)
    return await long_answer(story, 2)


def topic_of(request: Request) -> str:
    topic = request.query_params.get("topic", "").strip().lower()
    if topic and topic not in tuple(Topic):
        raise Malformed(f"`topic` is {listed(Topic, 'or')}.")
    return topic


def _search_of(request: Request) -> Search:
    query = request.query_params
    topic, text = topic_of(request), query.get("text", "")
    if len(text) > PHRASE_LENGTH:
        raise Malformed(f"Search for at most {PHRASE_LENGTH} characters.")
    marked, brief = (requests.flag_of(request, flag) for flag in ("marked", "brief"))
    return Search.of(text, query.get("about", "").strip(), topic, marked, brief)


async def list_sessions(request: Request) -> Response:
    room, _ = await requests.reading(request)
    return answer(http_bodies.Sessions(room.state.table.sessions))


async def export(request: Request) -> Response:
    room, seat = await watching(request)
    lines = export_lines(requests.hub_of(request).store, room, seat)
    headers = requests.download(f"{room.campaign}.rollbook.jsonl")
    return requests.Download(lines, 200, headers, "application/x-ndjson")


ROUTES = [
    Route("/campaigns/{campaign}/view", show_view),
    Route("/campaigns/{campaign}/entries", list_entries),
    Route("/campaigns/{campaign}/story", tell_story),
    Route("/campaigns/{campaign}/sessions", list_sessions),
    Route("/campaigns/{campaign}/export", export),
]
