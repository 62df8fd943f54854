"""The GM's corrections that a seat may read, the latest first."""

from rollbook_domain.audit.corrections import corrects, may_correct
from rollbook_domain.ledger.entries import command_in, header_of, readable
from rollbook_domain.protocol.http_bodies import Corrections
from rollbook_domain.views.narration import Narration, Passage
from rollbook_server.campaigns.queries.story import MOST_SEARCHED, Span
from rollbook_server.campaigns.room import Room

ENOUGH = 20


async def corrections_in(room: Room, seat: str, until: int) -> Corrections:
    reader, struck = (seat, room.state.table.is_gm(seat)), room.state.struck
    ruleset = room.rulebook.ruleset
    passages: list[Passage] = []
    for block in Span(0, until).blocks(forward=False):
        # Only a block that may have one is folded.
        found = [
            entry.seq
            async for entry in room.history.entries(*block)
            if may_correct(ruleset, command_in(entry)) and readable(header_of(entry), *reader)[0]
        ]
        if found:
            passages += [
                Narration(room.rulebook, record, before, after).passage(
                    *reader, record.seq in struck
                )
                async for record, before, after in room.history.walk(found[0] - 1, found[-1])
                if record.seq in found
                and corrects(ruleset, before.table, record.header.seat, command_in(record.entry))
            ][::-1]
        if block.after and (len(passages) >= ENOUGH or until - block.after >= MOST_SEARCHED):
            return Corrections(passages, block.after + 1)
    return Corrections(passages, None)
