"""Routes for stored images and documents. A token travels in a header, so the page fetches them."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rollbook_domain.core.refusals import Malformed, NotFound
from rollbook_domain.core.values import listed
from rollbook_domain.protocol.http_bodies import Uploaded
from rollbook_server.archive import images
from rollbook_server.http import requests
from rollbook_server.http.picture_cache import pictures_of, stored
from rollbook_server.http.requests import answer, hub_of
from rollbook_server.http.shown_files import look_of
from rollbook_server.http.uploads import on_upload_thread, received
from rollbook_server.json_pieces import CHUNK_BYTES

SIZES = ("64", "128", "256", "512", "1024", "2048")


async def upload(request: Request) -> Response:
    room, seat = await requests.reading(request)
    requests.require_gm(room, seat, "Only the GM can upload an image.")
    async with received(request, images.MOST_IMAGE_BYTES) as path:
        picture = await on_upload_thread(images.picture_of, path)
    await images.keep(hub_of(request).store, room, seat, [picture.file])
    await pictures_of(request).prepare(picture.file, picture.width, picture.height)
    return answer(Uploaded(picture.digest, picture.width, picture.height), 201)


async def show(request: Request) -> Response:
    """A seat gets what its view shows now, or showed after the entry `at`."""
    look, digest = await look_of(request), request.path_params["image"].lower()
    if (size := request.query_params.get("size")) not in (None, *SIZES):
        raise Malformed(f"`size` is {listed(SIZES, 'or')}.")
    if not look.shows(digest):
        raise NotFound("Nothing that you can see shows that image.")
    store, campaign = hub_of(request).store, look.room.campaign
    if size:
        small = await pictures_of(request).smaller(store, campaign, digest, int(size))
        return Response(small, 200, requests.IMMUTABLE, "image/webp")
    file = await stored(store, campaign, digest)
    content = file.content
    # It is compressed already.
    headers = {"content-length": str(len(content)), "content-encoding": "identity"}
    pieces = (content[at : at + CHUNK_BYTES] for at in range(0, len(content), CHUNK_BYTES))
    return await requests.streamed(pieces, requests.IMMUTABLE | headers, file.media_type)


ROUTES = [
    Route("/campaigns/{campaign}/images", upload, methods=["POST"]),
    Route("/campaigns/{campaign}/images/{image}", show),
]
