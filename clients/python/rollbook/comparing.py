"""Checks that a live server has an export's history, and shows the views that its log gives."""

import asyncio
from tempfile import TemporaryFile
from typing import Any

from msgspec import Struct

from rollbook.errors import RollbookError
from rollbook.exports import Faulty
from rollbook.replaying import steps
from rollbook.seat import Seat
from rollbook.verify import Verifier
from rollbook_domain.audit.mismatches import as_json, briefly, mismatches
from rollbook_domain.ledger.keys import Checkpoint
from rollbook_domain.ledger.records import State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.versions import RULES_VERSION
from rollbook_domain.protocol import http_bodies
from rollbook_domain.views.differences import namer
from rollbook_domain.views.seat_views import Views

MOST_DIFFERENCES = 50

# What is asked and offered is worded by the server's release, and the log doesn't record it.
_UNCOMPARED = ("you", "prompts", "waiting")


class Comparison(Struct):
    seat: str  # its name
    seq: int  # where the server's log stood
    rules: int  # the version that the log had reached
    differences: list[str]


async def compare(seat: Seat, end: Checkpoint) -> Comparison:
    """`end` is the checkpoint of an export that holds. Raises `Faulty` if the server's log fails.

    The views are compared with the seat's own fresh export, since play may have gone on, and the
    first export may be another seat's.
    """
    runs = (await seat.request("GET", "rulesets", http_bodies.Rulesets)).rules
    if runs != RULES_VERSION:
        raise RollbookError(
            f"The server says that it runs version {runs} of the rules, and this Rollbook has "
            f"version {RULES_VERSION}, so it can't tell what the server should show."
        )
    # The present views, by HTTP and by socket: a server could lie only now, or on only one.
    fetched = await seat.get("view", http_bodies.ViewAt)
    async with seat.live(witness=False) as live:
        shown = [(fetched.seq, fetched.view), (live.seq, as_json(live.view))]
    with TemporaryFile() as file:
        async for chunk in seat.export():
            file.write(chunk)
        file.seek(0)
        verifier = Verifier(file)
        return await asyncio.to_thread(_compare, verifier, end, shown)


def _compare(verifier: Verifier, end: Checkpoint, shown: list[tuple[int, Any]]) -> Comparison:
    seat = shown[0][1]["you"]["seat"]
    found: dict[str, None] = {}
    for rulebook, record, _, state, _ in steps(verifier):
        if record.seq == end.seq and record.hash != end.hash:
            if verifier.export.campaign != end.campaign:
                raise RollbookError("That link opens another campaign than the export's.")
            raise Faulty(f"entry {end.seq}: the server has another history than the export")
        for view in (view for seq, view in shown if seq == record.seq):
            found |= dict.fromkeys(_differences(rulebook, state, seat, view))
    if (due := max(end.seq, *(seq for seq, _ in shown))) > state.seq:
        if verifier.export.campaign != end.campaign:
            raise RollbookError("That link opens another campaign than the export's.")
        raise Faulty(
            f"entry {state.seq + 1}: it is missing. The log once reached entry {due}, so play "
            "was lost, as happens when a backup is restored"
        )
    if min(seq for seq, _ in shown) < min(end.seq, state.seq) or seat not in state.table.seats:
        raise Faulty(f"entry {end.seq}: the server shows that seat no view of it")
    if verifier.withheld and state.table.is_gm(seat):
        raise Faulty(f"entry {verifier.withheld}: the server withholds part of it from a GM")
    name = state.table.seats[seat].name
    return Comparison(name, shown[-1][0], verifier.rules, list(found)[:MOST_DIFFERENCES])


def _differences(rulebook: Rulebook, state: State, seat: str, shown: dict[str, Any]) -> list[str]:
    logged, name = as_json(Views(rulebook, state).of(seat)), namer(rulebook, True, state)
    fields = [field for field in logged if field not in _UNCOMPARED]
    return [
        f"{' › '.join(name(step) or step for step in path if step != 'game')}: "
        f"it shows {briefly(found)}, and the log gives {briefly(expected)}"
        for field in fields
        for path, found, expected in mismatches(shown.get(field), logged[field], (field,))
    ]
