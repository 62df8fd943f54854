"""Routes for getting to a table: campaigns, invites, seats and links."""

from functools import lru_cache
from urllib.parse import urlsplit

import msgspec
import segno
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollbook_domain.core.refusals import Forbidden
from rollbook_domain.core.state import Role
from rollbook_domain.game_files import format
from rollbook_domain.ledger.entries import decode_entry, header_of
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.versions import RULES_VERSION
from rollbook_domain.protocol import http_bodies
from rollbook_server import games
from rollbook_server.campaigns import seating
from rollbook_server.campaigns.checking import head_of
from rollbook_server.campaigns.first_gms import first_gms
from rollbook_server.campaigns.putting_away import archived
from rollbook_server.errors import Unauthorized
from rollbook_server.games import converting
from rollbook_server.http import links, requests
from rollbook_server.http.requests import answer, body_of, hub_of
from rollbook_server.read_queue import on_thread


async def list_rulesets(request: Request) -> Response:
    return answer(http_bodies.Rulesets(await on_thread(games.listing), RULES_VERSION))


async def list_campaigns(request: Request) -> Response:
    requests.require_host(request)
    hub, campaigns = hub_of(request), []
    gms, put_away = await first_gms(hub.store), await archived(hub.store)
    for campaign, name, ruleset, last_entry in await hub.store.campaigns():
        damaged = hub.damaged.entries.get(campaign)
        try:
            last = decode_entry(last_entry or b"")
            seq, at = last.seq, header_of(last).at
        except (ValueError, TypeError, IndexError, msgspec.DecodeError):
            seq, at = await head_of(hub.store, campaign), 0
            damaged = damaged or seq
        gm, is_archived = gms[campaign], campaign in put_away
        campaigns.append(
            http_bodies.CampaignInfo(campaign, name, ruleset, seq, at, gm, damaged, is_archived)
        )
    return answer(http_bodies.Campaigns(campaigns, hub.backup_warning))


async def start_campaign(request: Request) -> Response:
    requests.require_host(request)
    # A game file may double in size as JSON.
    content = await requests.content_of(request, 2 * format.MOST_BYTES + http_bodies.MOST_BYTES)
    asked: http_bodies.NewCampaign = requests.decode(content, http_bodies.NewCampaign)
    notes: tuple[str, ...] = ()
    if asked.game is not None:
        # Holding the file keeps it from being read a second time.
        file, notes = await on_thread(converting.brought, asked.game, asked.name)
        asked = replace(asked, game=file.text)
    made = await made_body(request, *await seating.start_campaign(hub_of(request), asked))
    return answer(replace(made, notes=notes), 201)


async def campaign_made(request: Request, campaign: str, token: str) -> Response:
    return answer(await made_body(request, campaign, token), 201)


async def made_body(request: Request, campaign: str, token: str) -> http_bodies.CampaignMade:
    hub = hub_of(request)
    table = (await hub.room(campaign)).state.table
    invite = hub.keyring.invite(campaign, table.invite)
    return http_bodies.CampaignMade(
        seat=table.first_gm,
        token=token,
        seat_url=links.seat_url(links.base_of(request), campaign, token),
        campaign=campaign,
        invite=invite,
        invite_url=links.invite_url(links.base_of(request, for_others=True), campaign, invite),
    )


@lru_cache(maxsize=64)  # the GM's page asks for the invite again after each of their entries
def _qr_code(url: str) -> str:
    return segno.make(url, error="m").svg_data_uri(scale=6, light="#fff")


async def show_invite(request: Request) -> Response:
    room, seat = await requests.reading(request)
    requests.require_gm(room, seat, "Only the GM has the invite. Ask them for it.")
    keyring, number = hub_of(request).keyring, room.state.table.invite
    invite, base = keyring.invite(room.campaign, number), links.base_of(request, for_others=True)
    url = links.invite_url(base, room.campaign, invite)
    watch_url = links.watch_url(base, room.campaign, keyring.watch_secret(room.campaign, number))
    qr = await on_thread(_qr_code, url)
    local_only = links.is_loopback(urlsplit(url).hostname or "")
    addresses = await on_thread(links.addresses_for, request)
    choice = links.may_choose(request), addresses, links.is_behind_a_published_port(request)
    return answer(http_bodies.Invite(invite, url, qr, local_only, watch_url, *choice))


async def knock(request: Request) -> Response:
    room = await requests.room_of(request)
    asked = await body_of(request, http_bodies.Knock)
    await room.refresh()
    table = room.state.table
    role = hub_of(request).keyring.admits_as(room.campaign, table.invite, asked.invite)
    if role is None:
        raise Unauthorized(seating.DEAD_INVITE)
    names = {key: one.name for key, one in table.seated.items() if one.role is not Role.SPECTATOR}
    seats = names if role is Role.PLAYER else {}
    seated = list(names.values())
    return answer(http_bodies.Door(table.name, table.ruleset, seated, role, seats, table.cover))


async def join(request: Request) -> Response:
    room = await requests.room_of(request)
    seat, token = await seating.join(
        hub_of(request), room, await body_of(request, http_bodies.Join)
    )
    url = links.seat_url(links.base_of(request), room.campaign, token)
    return answer(http_bodies.Seated(seat, token, url), 201)


async def ask_for_seat(request: Request) -> Response:
    hub, room = hub_of(request), await requests.room_of(request)
    hub.limits.seat_requests.take((room.campaign, requests.sender_of(request)))
    asked = await body_of(request, http_bodies.AskForSeat)
    made, token = await seating.ask_for_seat(hub, room, asked)
    code = made.code if made else ""
    if token is None:
        waiting = made is not None and made.waiting
        return answer(http_bodies.SeatAnswer("waiting" if waiting else "refused", code))
    url = links.seat_url(links.base_of(request), room.campaign, token)
    seated = http_bodies.Seated(asked.seat, token, url)
    return answer(http_bodies.SeatAnswer("granted", code, seated))


async def renew_link(request: Request) -> Response:
    hub, seat = hub_of(request), request.path_params["seat"]
    token = requests.token_of(request)
    room = await requests.room_of(request)
    try:
        bearer = await hub.admit(room, token)
        hub.limits.commands.take((room.campaign, bearer.seat))
    except Unauthorized:
        requests.require_host(request)
        bearer = None

    def check(state: State) -> str:
        if bearer is None:
            if not state.table.is_gm(seat):
                raise Forbidden("The host gives new links to GMs, and a GM to everyone else.")
            return str(seat)
        room.require_seated(bearer)
        if not state.table.may_open(bearer.seat, seat):
            raise Forbidden("Only the GM can give that seat a new link.")
        return bearer.seat

    token = await seating.renew_link(room, seat, check)
    base = links.base_of(request, for_others=not room.state.table.is_gm(seat))
    return answer(http_bodies.Seated(seat, token, links.seat_url(base, room.campaign, token)), 201)


ROUTES = [
    Route("/rulesets", list_rulesets),
    Route("/campaigns", list_campaigns),
    Route("/campaigns", start_campaign, methods=["POST"]),
    Route("/campaigns/{campaign}/invite", show_invite),
    Route("/campaigns/{campaign}/door", knock, methods=["POST"]),
    Route("/campaigns/{campaign}/seats", join, methods=["POST"]),
    Route("/campaigns/{campaign}/seat-requests", ask_for_seat, methods=["POST"]),
    Route("/campaigns/{campaign}/seats/{seat}/link", renew_link, methods=["POST"]),
]
