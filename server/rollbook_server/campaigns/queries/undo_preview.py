"""What an undo would do, worked out by writing its entry and not storing it."""

import os
from functools import partial

from rollbook_domain.core.refusals import Error, Refusal
from rollbook_domain.ledger.entry_writer import EntryWriter, server_request
from rollbook_domain.ledger.records import State, Undone
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.undo import Undo
from rollbook_domain.protocol.http_bodies import UndoPreview
from rollbook_domain.views.differences import Difference, differences, namer
from rollbook_domain.views.narration import Narration, Passage
from rollbook_domain.views.seat_views import Views
from rollbook_domain.views.tabletop_differences import tabletop_differences
from rollbook_server.campaigns.node import now
from rollbook_server.campaigns.room import Room
from rollbook_server.freeing import free_in_steps
from rollbook_server.read_queue import on_thread

MOST_TOLD = 100


def _changes(
    rulebook: Rulebook, seat: str, is_gm: bool, state: State, after: State
) -> list[Difference]:
    views = Views(rulebook, state)
    viewer = views.viewer(seat, is_gm)
    later, name = Views(rulebook, after), namer(rulebook, is_gm, state, after)
    changes = differences(views.shared(viewer), later.shared(viewer), name)
    return changes + tabletop_differences(views, later, viewer)


async def preview_undo(room: Room, seat: str, seq: int) -> UndoPreview:
    rulebook, state = room.rulebook, room.state
    is_gm = state.table.is_gm(seat)
    undo = Undo(seq, cascade=is_gm)
    # Its salts and commitments are thrown away, so any key will do.
    write = partial(
        EntryWriter(rulebook, b"", os.urandom).write, state, server_request(seat, undo), now()
    )
    problem: Error | None
    try:
        record, after = await room.history.with_past(undo, state, write)
    except Refusal as refusal:
        problem, dependents, restores, changes = refusal.error, refusal.error.dependents, [], []
    else:
        free_in_steps(after)
        undone = record.find(Undone)
        problem, dependents = None, undone.strikes[1:] if undone else ()
        restores = sorted(state.struck - after.struck)
        changes = await on_thread(_changes, rulebook, seat, is_gm, state, after)
    told: dict[int, Passage] = {}
    wanted = {seq, *dependents[:MOST_TOLD], *restores[:MOST_TOLD]}
    async for step in room.history.walk(min(wanted) - 1, max(wanted)):
        if step[0].seq in wanted:
            told[step[0].seq] = Narration(rulebook, *step).passage(seat, is_gm)
    return UndoPreview(
        problem=problem,
        target=told[seq],
        dependents=[told[dependent] for dependent in dependents[:MOST_TOLD]],
        dependent_count=len(dependents),
        restores=[told[restored] for restored in restores[:MOST_TOLD]],
        changes=changes,
    )
