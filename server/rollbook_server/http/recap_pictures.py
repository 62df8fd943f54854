"""Gathering a downloaded recap's faces and maps, as the whole table may fetch them."""

from contextlib import suppress

from starlette.requests import Request

from rollbook.recap_pictures import ICON, Picture, Pictures
from rollbook_domain.audit.cast import with_faces
from rollbook_domain.audit.chronicle import maps_shown
from rollbook_domain.audit.recap import Recap
from rollbook_domain.core.refusals import NotFound
from rollbook_server.campaigns.room import Room
from rollbook_server.errors import Damaged
from rollbook_server.http.page_files import icon_named
from rollbook_server.http.picture_cache import pictures_of
from rollbook_server.http.requests import hub_of
from rollbook_server.http.shown_files import portraits_look, public_look
from rollbook_server.http.tiles import thumbnail_in
from rollbook_server.read_queue import on_thread

FACE = 128  # pixels
MOST_MAPS = 100  # that are pictured in one recap
_WEBP = "image/webp"


async def pictures_in(request: Request, room: Room, recap: Recap) -> Pictures:
    return Pictures(await _faces_in(request, room, recap), await maps_in(request, room, recap))


async def _faces_in(request: Request, room: Room, recap: Recap) -> dict[str, Picture]:
    look, store, faces = portraits_look(room), hub_of(request).store, {}
    for key, card in with_faces(recap.cast, room.state.table).items():
        if card.face is None:
            continue
        if card.face.image and look.shows(card.face.image):
            with suppress(NotFound, Damaged):
                small = pictures_of(request).smaller(store, room.campaign, card.face.image, FACE)
                faces[key] = Picture(_WEBP, await small)
        elif icon := await on_thread(icon_named, card.face.icon):
            faces[key] = Picture(ICON, icon)
    return faces


async def maps_in(request: Request, room: Room, recap: Recap) -> dict[int, Picture]:
    maps = {}
    for shown in [one for one in maps_shown(recap) if one.has_image][:MOST_MAPS]:
        look = await public_look(room, shown.seq)
        with suppress(NotFound, Damaged):
            maps[shown.seq] = Picture(_WEBP, await thumbnail_in(request, look, shown.board))
    return maps
