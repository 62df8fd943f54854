"""Which commands and events may be slow, on a battle map or a long page, and so go to a thread."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from rollbook_domain.core.maps import replaced_in
from rollbook_domain.core.messages import Command, Event
from rollbook_domain.core.state import Table
from rollbook_domain.core.tabletop import Board
from rollbook_domain.table.battle_maps import AddBoard
from rollbook_domain.table.boards import BoardCommand
from rollbook_domain.table.fog import FogCommand
from rollbook_domain.table.journal.bulk import ChangePages
from rollbook_domain.table.journal.events import NoteAdded, NoteEdited, NoteRevised, PassagesWritten
from rollbook_domain.table.journal.writing import NoteCommand
from rollbook_domain.table.notes import AddNote
from rollbook_domain.table.walls import DrawWalls

FEW_STROKES = 20
FEW_WALLS = 200
FEW_CHARACTERS = 5_000
FEW_EVENTS = 20

# Folding one of these parses the whole of its page again.
PAGE_WRITING = frozenset[type[Event]]([NoteAdded, NoteEdited, NoteRevised, PassagesWritten])


def is_heavy(board: Board) -> bool:
    drawn = len(board.strokes) + len(board.shapes) if board.fog else 0
    return drawn > FEW_STROKES or len(board.walls) > FEW_WALLS


@cache
def _is_always_slow(kind: type) -> bool:
    return issubclass(kind, AddBoard | FogCommand | DrawWalls | AddNote | NoteCommand | ChangePages)


def may_be_slow(table: Table, command: Command[Any]) -> bool:
    if _is_always_slow(type(command)):
        return True
    if isinstance(command, BoardCommand):
        board = table.boards.get(command.board)
        return board is not None and (board.fog is not None or is_heavy(board))
    # A change to the cast or the seats has the party look again.
    return not command.settled and any(b.fog and is_heavy(b) for b in table.boards.values())


def is_slow_to_parse(table: Table, events: Sequence[Event]) -> bool:
    return len(events) > FEW_EVENTS or sum(_parsed(table, each) for each in events) > FEW_CHARACTERS


def _parsed(table: Table, event: Event) -> int:
    """No fewer characters than folding it parses."""
    match event:
        case NoteAdded():
            return len(event.added.text)
        case NoteEdited():
            added = len(event.text)
        case NoteRevised() | PassagesWritten():
            added = sum(len(splice.text) for splice in event.splices)
        case _:
            return 0
    page = table.notes.get(event.note)
    return added + (page.size if page else 0)


def is_slow_to_show(before: Table, after: Table) -> bool:
    if after.boards is before.boards:
        return False
    changed = map(after.boards.__getitem__, replaced_in(before.boards, after.boards))
    # A GM's view of a hidden board works out afresh all that the party would see.
    return any((board.secret and board.fog) or is_heavy(board) for board in changed)
