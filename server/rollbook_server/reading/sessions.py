"""A game session's entries, and its recap."""

from rollbook_domain.core.refusals import NotFound
from rollbook_domain.ledger.recap import Recap, Recapper, title_of
from rollbook_server.live.room import Room
from rollbook_server.reading.story import Span


def session_span(room: Room, number: int) -> Span:
    sessions = room.state.table.sessions
    if not 1 <= number <= len(sessions):
        raise NotFound(f"There is no session {number}: there have been {len(sessions)}.")
    return Span(sessions[number - 1].first - 1, sessions[number - 1].last or room.state.seq)


async def recap_of(room: Room, number: int) -> Recap:
    """It holds only what the whole table saw, so that it is safe to post anywhere."""
    span = session_span(room, number)
    title = title_of(room.state.table.sessions[number - 1])
    recapper = Recapper(room.rulebook, await room.history.state_at(span.after), title)
    async for step in room.history.walk(*span):
        recapper.take(*step)
    return recapper.recap(room.state.struck)
