"""Which stored images and documents a seat may fetch: those that its view shows."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace
from starlette.requests import Request

from rollbook_domain.core.audiences import PUBLIC, Viewer
from rollbook_domain.core.state import Table
from rollbook_domain.ledger.entries import readable
from rollbook_domain.ledger.records import State
from rollbook_domain.table import faces
from rollbook_domain.table.chat import Said
from rollbook_domain.table.journal.seen import files_seen
from rollbook_domain.views.seat_views import Views
from rollbook_server.campaigns.room import Room
from rollbook_server.http import requests
from rollbook_server.http.history import require_entry, state_asked, watching
from rollbook_server.http.sharing import has_link, reader_of

# Gives the digests that one feature shows a viewer. It runs on the event loop, for each request.
Shown = Callable[[State, Viewer], Iterable[str | None]]


def _on_boards(state: State, viewer: Viewer) -> Iterable[str | None]:
    boards = state.table.boards.values()
    # Of a board with fog, a player gets only masked tiles.
    return (board.image for board in boards if viewer.is_gm or not (board.secret or board.fog))


def _as_portraits(state: State, viewer: Viewer) -> Iterable[str | None]:
    table = state.table
    shown = faces.visible.build(table.faces, table.cast, table.npcs, viewer)
    return (portrait.image for portrait in (table.cover, *shown.values()) if portrait)


SHOWN: list[Shown] = [
    _as_portraits,
    _on_boards,
    lambda state, viewer: files_seen(state.table.notes, viewer),  # last, as it looks at every page
]


class Look(NamedTuple):
    room: Room
    state: State
    viewer: Viewer
    is_rehearsal: bool  # a GM is looking as the players would, which a hidden board allows too
    said: tuple[str, ...] = ()  # the pictures of the message `entry`, if the seat may read it

    def shows(self, digest: str) -> bool:
        # Players know the digest of a map under fog, and naming it elsewhere mustn't get it.
        boards = (*self.state.table.boards.values(), *self.room.state.table.boards.values())
        guarded = not self.viewer.is_gm and any(b.fog and b.image == digest for b in boards)
        if digest in self.said and not guarded:
            return True
        features = [_on_boards] if guarded else SHOWN
        return any(digest in shown(self.state, self.viewer) for shown in features)


async def look_of(request: Request) -> Look:
    """At the moment `at`. With `as`, a GM looks as that seat does, or as all `players` do."""
    if has_link(request):
        return await _look_by_link(request)
    as_players = request.query_params.get("as") == "players"
    room, seat = await (requests.reading if as_players else watching)(request)
    state, is_gm = await state_asked(request, room), room.state.table.is_gm(seat)
    views = room.views if state.seq == room.state.seq else Views(room.rulebook, state)
    viewer = PUBLIC if as_players else views.viewer(seat, is_gm)
    seq = requests.number_of(request, "entry")
    said = () if seq is None else await _in_message(room, seq, seat)
    return Look(room, _with_later_fog(state, room.state), viewer, as_players and is_gm, said)


async def _in_message(room: Room, seq: int, seat: str | None) -> tuple[str, ...]:
    require_entry(room, seq)
    record = await room.history.record(seq)
    said, is_gm = record.find(Said), room.state.table.is_gm(seat)
    return said.attachments() if said and all(readable(record.header, seat, is_gm)) else ()


async def _look_by_link(request: Request) -> Look:
    """A read-only link sees what was public during its sessions, and today's faces and cover."""
    reader = await reader_of(request)
    room, now = reader.room, reader.room.state.table
    if at := requests.number_of(request, "at"):
        reader.require_moment(at)
        state = _with_later_fog(await state_asked(request, room), room.state)
    else:
        state = portraits_look(room).state
    said: tuple[str, ...] = ()
    if seq := requests.number_of(request, "entry"):
        reader.require_moment(seq)
        if seq not in room.state.struck and "" not in now.annotations.left_out.get(seq, ()):
            said = await _in_message(room, seq, None)
    return Look(room, state, PUBLIC, False, said)


def portraits_look(room: Room) -> Look:
    """Today's public faces and cover, and nothing else."""
    now = room.state.table
    portraits = Table(cast=now.cast, npcs=now.npcs, faces=now.faces, cover=now.cover)
    return Look(room, replace(room.state, table=portraits), PUBLIC, False)


async def public_look(room: Room, seq: int) -> Look:
    """What the whole table could see just after an entry."""
    state = await room.history.state_at(seq)
    return Look(room, _with_later_fog(state, room.state), PUBLIC, False)


def _with_later_fog(then: State, now: State) -> State:
    """A board that was shown before it was covered mustn't be there to study in the replay."""
    covered = {
        key: replace(board, fog=later.fog)
        for key, board in then.table.boards.items()
        if not board.fog and (later := now.table.boards.get(key)) and later.fog
    }
    return replace(then, table=replace(then.table, boards=then.table.boards | covered))
