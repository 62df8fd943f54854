"""A game session's entries, its recap, and what it is reminded of as it starts."""

from rollbook_domain.audit.chronicle import Previously, recalled
from rollbook_domain.audit.recap import Edits, Recap, RecapBuilder, title_of
from rollbook_domain.core.audiences import PUBLIC
from rollbook_domain.core.refusals import NotFound
from rollbook_domain.table.chronicle import ProseWritten
from rollbook_domain.views.seat_views import Views
from rollbook_server.campaigns.queries.story import Span
from rollbook_server.campaigns.room import Room
from rollbook_server.freeing import free_in_steps
from rollbook_server.read_queue import on_thread


def session_span(room: Room, number: int) -> Span:
    sessions = room.state.table.sessions
    if not 1 <= number <= len(sessions):
        raise NotFound(f"There is no session {number}: there have been {len(sessions)}.")
    return Span(sessions[number - 1].first - 1, sessions[number - 1].last or room.state.seq)


async def _recap(room: Room, span: Span, title: str, whole: bool = False) -> Recap:
    now, texts = room.state, {}
    for seq, written in now.table.annotations.prose.items():
        if span.after < seq <= span.until:
            prose = (await room.history.record(written)).find(ProseWritten)
            texts[written] = prose.text if prose else ""
    builder = RecapBuilder(room.rulebook, await room.history.state_at(span.after), title)
    free_in_steps(builder)
    async for step in room.history.walk(*span):
        builder.take(*step)
    recap = await on_thread(builder.recap, now.struck, Edits.of(now.table, texts), whole)
    free_in_steps(recap)
    return recap


async def recap_of(room: Room, number: int, whole: bool = False) -> Recap:
    """It holds only what the whole table saw, so that it is safe to post anywhere."""
    span = session_span(room, number)
    return await _recap(room, span, title_of(room.state.table.sessions[number - 1]), whole)


async def previously(room: Room, number: int) -> Previously:
    """From the session before and the play since, as far as the whole table knows of them."""
    start = session_span(room, number).after
    before = room.state.table.sessions[number - 2] if number > 1 else None
    title = title_of(before) if before else "The story so far"
    recap = await _recap(room, Span(before.first - 1 if before else 0, start), title)
    views = Views(room.rulebook, await room.history.state_at(start))

    def work() -> Previously:
        view, moments = views.shared(PUBLIC), recalled(recap)
        about = {thing for moment in moments for line in moment.lines for thing in line.about}
        cast = {key: card for key, card in recap.cast.items() if key in about}
        clocks = {key: clock for key, clock in view.clocks.items() if clock.filled < clock.size}
        return Previously(title, moments, cast, clocks, [prompt.title for prompt in view.prompts])

    return await on_thread(work)
