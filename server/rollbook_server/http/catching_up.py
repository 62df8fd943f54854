"""What a socket is sent ahead of its updates. It may be large, so it is made in steps."""

from rollbook_domain.protocol import frames
from rollbook_domain.views.patches import diff
from rollbook_domain.views.seat_views import Views
from rollbook_server.campaigns.pacing import in_chunks
from rollbook_server.campaigns.room import Room
from rollbook_server.freeing import free_in_steps
from rollbook_server.http.history import VIEW_DEPTH
from rollbook_server.json_pieces import json_pieces
from rollbook_server.read_queue import on_thread
from rollbook_server.sockets.outbox import Outbox
from rollbook_server.sockets.updates import Updates


async def catch_up(room: Room, outbox: Outbox, views: Views, after: int | None) -> None:
    """The updates since `after`, or else a snapshot."""
    missed = None if after is None else await _missed(room, outbox, after, views.state.seq)
    if missed is None:
        view = await on_thread(views.in_form, outbox.bearer.seat, outbox.following)
        snapshot = frames.Snapshot(views.state.seq, views.state.hash, view)
        await outbox.send_ahead(await _encoded(snapshot, VIEW_DEPTH))
    for frame in missed or ():
        await outbox.send_ahead([frame])
    outbox.open()


async def follow(room: Room, outbox: Outbox, following: tuple[str, ...]) -> None:
    # Nothing is awaited between taking the views and holding, so no update falls in between.
    views, seat, was = room.views, outbox.bearer.seat, outbox.following or ()
    outbox.reader = seat, following
    outbox.hold()
    patch = await on_thread(lambda: diff(views.light(seat, was), views.light(seat, following)))
    await outbox.send_ahead(await _encoded(frames.Followed(patch), 4), asked=True)
    outbox.open()


async def _encoded(frame: object, depth: int) -> list[bytes]:
    return [chunk async for chunk in in_chunks(json_pieces(frame, depth))]


async def _missed(room: Room, outbox: Outbox, after: int, until: int) -> list[bytes] | None:
    """None if the seat's role has changed meanwhile, and with it what the seat may read."""
    if after == until:
        return []
    seat, steps = outbox.bearer.seat, [step async for step in room.history.walk(after, until)]
    if any(before.table.is_gm(seat) != state.table.is_gm(seat) for _, before, state in steps):
        return None

    # The later views share the first's cache.
    free_in_steps(steps, first := Views(room.rulebook, steps[0][1]))

    def updates() -> list[bytes]:
        missed: list[bytes] = []
        views = first
        for record, _, state in steps:
            earlier, views = views, Views(room.rulebook, state, views)
            missed += (
                Updates(room.rulebook, record, earlier, views).frames([outbox.reader]).values()
            )
        return missed

    return await on_thread(updates)
