"""Routes for playing: sending a command, and trying one first."""

from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollbook_domain.core.refusals import Malformed
from rollbook_domain.ledger.entries import check_body
from rollbook_domain.ledger.entry_commands import EntryCommand
from rollbook_domain.protocol import http_bodies
from rollbook_domain.table.dice import RollDice
from rollbook_domain.table.workload import may_be_slow
from rollbook_domain.views import drafts
from rollbook_domain.views.drafts import Preview
from rollbook_server.campaigns import commands
from rollbook_server.campaigns.node import now
from rollbook_server.campaigns.room import Room
from rollbook_server.http import requests
from rollbook_server.http.requests import answer, body_of, hub_of
from rollbook_server.read_queue import on_thread


async def send_command(request: Request) -> Response:
    room, bearer = await requests.seated(request)
    envelope = await requests.command_body_of(request, http_bodies.Envelope)
    return answer(
        http_bodies.Accepted(await commands.send(hub_of(request), room, bearer, envelope))
    )


async def preview(request: Request) -> Response:
    room, seat = await requests.reading(request)
    return answer(
        await _preview(room, seat, (await body_of(request, http_bodies.PreviewRequest)).command)
    )


async def draft(request: Request) -> Response:
    room, seat = await requests.reading(request)
    asked = await body_of(request, http_bodies.DraftRequest)
    check_body(asked.answers)
    # It may be the first to need the campaign's views, which then are all built.
    drafted = await on_thread(
        drafts.draft, room.rulebook, room.views, seat, asked.command, asked.answers
    )
    body = msgspec.json.decode(msgspec.json.encode(drafted.command))
    return answer(replace(drafted, preview=await _preview(room, seat, body)))


async def _preview(room: Room, seat: str, body: Any) -> Preview:
    try:
        command = room.rulebook.parse(body)
    except Malformed as malformed:
        return Preview(problem=malformed.error)
    state = room.state
    try_it = partial(drafts.preview, room.rulebook, state, seat, body, now())
    if not isinstance(command, EntryCommand):
        # The odds of a typed formula can take tens of milliseconds.
        slow = isinstance(command, RollDice) or may_be_slow(state.table, command)
        return await on_thread(try_it) if slow else try_it()
    return await room.history.with_past(command, state, try_it)


ROUTES = [
    Route("/campaigns/{campaign}/commands", send_command, methods=["POST"]),
    Route("/campaigns/{campaign}/previews", preview, methods=["POST"]),
    Route("/campaigns/{campaign}/drafts", draft, methods=["POST"]),
]
