"""One value's history: each entry that changed it, as a seat saw it."""

from itertools import islice
from typing import Any

from msgspec import Struct

from rollbook_domain.ledger.records import Record, State
from rollbook_domain.protocol.http_bodies import ValueChange, ValueHistory
from rollbook_domain.views.differences import in_words, namer, value_at
from rollbook_domain.views.narration import Narration
from rollbook_domain.views.seat_views import Views
from rollbook_server.campaigns.queries.story import MOST_SEARCHED, Span
from rollbook_server.campaigns.room import Room
from rollbook_server.freeing import free_in_steps
from rollbook_server.read_queue import on_thread

ENOUGH = 20
_MOST_ITEMS = 100  # more than fit in the words for a value


def _abridged(value: Any) -> Any:
    """It gives the same words. Converting every stroke of every board would hold up the server."""
    if isinstance(value, dict):
        return {key: _abridged(item) for key, item in islice(value.items(), _MOST_ITEMS)}
    if isinstance(value, list | tuple):
        return [_abridged(item) for item in value[:_MOST_ITEMS]]
    name = getattr(value, "name", None) if isinstance(value, Struct) else None
    return {"name": name} if name and isinstance(name, str) else value


async def value_history(room: Room, seat: str, pointer: list[str], until: int) -> ValueHistory:
    rulebook, is_gm = room.rulebook, room.state.table.is_gm(seat)
    struck = room.state.struck
    views: Views | None = None

    def value_in(state: State) -> Any:
        nonlocal views
        if views is None or views.state is not state:
            views = Views(rulebook, state, views)
        return value_at(views.field(pointer[0], views.viewer(seat, is_gm)), pointer[1:])

    def newest_first(steps: list[tuple[Record, State, State]]) -> list[ValueChange]:
        found = []
        for record, before, after in steps:
            if before.game is after.game and before.table is after.table:
                continue
            was, now = value_in(before), value_in(after)
            if was != now:
                told = Narration(rulebook, record, before, after)
                passage = told.passage(seat, is_gm, record.seq in struck)
                name = namer(rulebook, is_gm, after, before)
                found.append(
                    ValueChange(passage, *(in_words(_abridged(v), name) for v in (was, now)))
                )
        return found[::-1]

    changes: list[ValueChange] = []
    for block in Span(1, until).blocks(forward=False):
        free_in_steps(steps := [step async for step in room.history.walk(*block)])
        changes += await on_thread(newest_first, steps)
        if block.after > 1 and (len(changes) >= ENOUGH or until - block.after >= MOST_SEARCHED):
            return ValueHistory(changes, block.after + 1)
    return ValueHistory(changes, None)
