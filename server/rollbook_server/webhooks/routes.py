"""The GM's routes for the webhook. No answer holds its URL, not even the GM's."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollbook_domain.core.refusals import NotFound
from rollbook_domain.core.values import one_line
from rollbook_domain.ledger import wire
from rollbook_server.live.room import Room
from rollbook_server.web import exchange, links
from rollbook_server.web.exchange import answer, hub_of
from rollbook_server.webhooks import saved
from rollbook_server.webhooks.allowing import Address
from rollbook_server.webhooks.office import PostOffice
from rollbook_server.webhooks.saved import Hook

_UNSET = "This campaign has no webhook. Give its URL first."


def _office(request: Request) -> PostOffice:
    office: PostOffice = request.app.state.office
    return office


async def _gms_room(request: Request) -> Room:
    room, seat = await exchange.reading(request)
    exchange.require_gm(room, seat, "Only the GM can see or change the webhook.")
    return room


async def show(request: Request) -> Response:
    room, places = await _gms_room(request), _office(request).allowed.places
    held = await saved.load(hub_of(request).store, room.campaign)
    if held is None:
        return answer(wire.Webhook(places, None, wire.WebhookPosts(), None, None))
    address = Address.of(held.hook.url)
    host = address.host if address else ""
    return answer(wire.Webhook(places, host, held.hook.posts, held.posted_at, held.failure))


async def change(request: Request) -> Response:
    room, store = await _gms_room(request), hub_of(request).store
    asked = await exchange.body_of(request, wire.SetWebhook)
    held = await saved.load(store, room.campaign)
    posts = asked.posts or (held.hook.posts if held else wire.WebhookPosts())
    page = f"{links.base_of(request, for_others=True)}#/c/{room.campaign}"
    if asked.url is not None:
        # Chat programs put angle brackets round a link, and editors a byte order mark before it.
        url = one_line(asked.url).strip("<>\"' ")
        _office(request).allowed.require(url)
        hook, first = Hook(url, posts, room.state.seq, page), [saved.forget(room.campaign)]
    elif held is not None:
        hook, first = Hook(held.hook.url, posts, held.hook.after, page), []
    else:
        raise NotFound(_UNSET)
    await store.transact([*first, saved.put(room.campaign, saved.HOOK, hook)])
    return await show(request)


async def remove(request: Request) -> Response:
    room = await _gms_room(request)
    await hub_of(request).store.transact([saved.forget(room.campaign)])
    return await show(request)


async def send_test(request: Request) -> Response:
    room, hub = await _gms_room(request), hub_of(request)
    held = await saved.load(hub.store, room.campaign)
    if held is None:
        raise NotFound(_UNSET)
    hub.limits.webhook_tests.take(room.campaign)
    await _office(request).courier(room.campaign).test(held.hook, room.state.table.name)
    return await show(request)


ROUTES = [
    Route("/campaigns/{campaign}/webhook", show),
    Route("/campaigns/{campaign}/webhook", change, methods=["PUT"]),
    Route("/campaigns/{campaign}/webhook", remove, methods=["DELETE"]),
    Route("/campaigns/{campaign}/webhook/tests", send_test, methods=["POST"]),
]
