"""Turns an entry into sentences, and gives each seat those that it may read."""

from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.core.audiences import EVERYONE, TABLE, may_read
from rollbook_domain.core.rolls import Revision, Roll
from rollbook_domain.core.state import Table
from rollbook_domain.core.story import Grouping, Line, Topic
from rollbook_domain.ledger.disputes import DisputeRuled
from rollbook_domain.ledger.entries import canonical
from rollbook_domain.ledger.erasure import MESSAGE_PARTS, erased_by
from rollbook_domain.ledger.proofs import DiceCommitted
from rollbook_domain.ledger.records import Record, State, Undone
from rollbook_domain.ledger.reveals import RollRevealed, in_words
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.undo import UndoRequested, is_undoable
from rollbook_domain.table.chronicle import ProseWritten
from rollbook_domain.table.groupings import is_shown
from rollbook_domain.table.journal.bulk import PagesChanged
from rollbook_domain.table.party import label_of
from rollbook_domain.views.badges import Proof, proof_of
from rollbook_domain.views.isolates import isolates_in, right_to_left_in
from rollbook_domain.views.revisions import revised, revisions_by

_roll_of = attrgetter("roll")


class Passage(Struct, frozen=True, omit_defaults=True, gc=False):
    """One entry, in sentences."""

    seq: int
    at: int
    seat: str | None
    lines: tuple[Line, ...]
    hidden: bool = False  # this seat may read none of it
    undoable: bool = False
    struck: bool = False
    strikes: tuple[int, ...] = ()  # for an undo: the entries that it takes out of play
    restores: tuple[int, ...] = ()  # and those that it brings back
    reveals: int | None = None  # the secret roll that it shows, with which it is `struck`
    erases: tuple[int, ...] = ()  # messages that a client must now forget
    proof: Proof | None = None  # for a roll
    revises: tuple[int, ...] = ()  # rolls that read differently while this entry stands
    grouping: Grouping | None = None
    prose_at: int | None = None  # the moment of a recap that it writes words for


def name_in(rulebook: Rulebook, state: State, thing: str) -> str | None:
    table = state.table
    found = table.cast.get(thing) or table.seats.get(thing) or table.clocks.get(thing)
    return found.name if found else rulebook.ruleset.name_of(state.game, thing)


def _name_on(table: Table, thing: str) -> str | None:
    """These may be secret, so only an event that is about one gets its name."""
    if thing in table.notes:
        return table.notes[thing].title
    if found := table.boards.get(thing) or table.npcs.get(thing):
        return found.name
    if drawn_from := table.random_tables.get(thing) or table.decks.get(thing):
        return drawn_from.name
    if (one := table.turn_order and table.turn_order.find(thing)) and one.name:
        return one.name
    # Most tokens that are named are on the board that is on the table.
    current = table.boards.get(table.current_board or "")
    for board in filter(None, (current, *table.boards.values())):
        if token := board.tokens.get(thing) or (board.fog and board.fog.seen.tokens.get(thing)):
            return table.cast[token.member].name if token.member else label_of(token)
    return None


class Narration:
    """An entry's lines, worded once with the names of their time."""

    def __init__(self, rulebook: Rulebook, record: Record, before: State, after: State) -> None:
        self._record = record
        self._before, self._after = before, after
        self.lines: list[Line] = []
        # The groupings and the rolls, in order, each with its audience.
        self._groupings: list[tuple[Grouping | None, str]] = []
        self._reveal: RollRevealed | None = None
        self._prose: ProseWritten | None = None
        about: dict[str, str] = {}

        def name(thing: str) -> str:
            known = name_in(rulebook, after, thing) or name_in(rulebook, before, thing)
            known = known or _name_on(after.table, thing) or _name_on(before.table, thing)
            about[thing] = known or "someone"
            return about[thing]

        for event, audience in zip(record.events, record.audiences, strict=True):
            told, roll = event.narrate(name), None
            if type(event) is UndoRequested and record.find(DisputeRuled):
                told = None  # the ruling put it forward, and nobody asked
            elif type(event) is RollRevealed:
                self._reveal = self._reveal or event
            elif type(event) is ProseWritten:
                self._prose = self._prose or event
            if told is not None:
                line = Line(told) if isinstance(told, str) else told
                roll, things = event.roll(), tuple(about)
                # A default is left out of the JSON only if it is the very same object.
                heard_by = TABLE if audience in EVERYONE else audience
                if type(record.events[0]) is PagesChanged and self.lines:
                    line = replace(line, quiet=True)  # the first line counts them
                others: list[Roll] = []
                if isinstance(event, RollRevealed):
                    shown = (
                        rulebook.decode_event(canonical(part.body)) for part in event.parts[1:]
                    )
                    rolls = [each for opened in shown if (each := opened.roll())]
                    roll, others = next(iter(rolls), None), rolls[1:]
                    line = replace(line, text=f"{line.text} {in_words(roll)}") if roll else line
                # Speech comes apart from its speaker already.
                texts = right_to_left_in([event])
                if not line.speech and (isolates := isolates_in(line.text, about.values(), texts)):
                    line = replace(line, isolates=isolates)
                self.lines.append(
                    replace(line, topic=event.topic, roll=roll, about=things, audience=heard_by)
                )
                for other in others:
                    text = f"Rolled with it: {in_words(other)}"
                    self.lines.append(Line(text, None, None, event.topic, other, things, heard_by))
            grouping = rulebook.groupings.get(type(event))
            if (grouping and not is_shown(event, before.table)) or roll:
                self._groupings.append((grouping, audience))
            about.clear()

    def passage(
        self, seat: str | None, is_gm: bool, struck: bool = False, revision: Revision | None = None
    ) -> Passage:
        record, header = self._record, self._record.header
        lines = [line for line in self.lines if may_read(line.audience, header.seat, seat, is_gm)]
        if len(lines) > 1:
            lines = [line for line in lines if not line.quiet] or lines
        knows = may_read(header.audiences[0], header.seat, seat, is_gm)
        # In a player's export, the parts that a GM could read are closed.
        knows = knows and (bool(record.entry.parts[1].body) or not record.events)
        hidden = not (knows or lines)
        if not lines and not (knows and record.entry.parts[1].body):
            lines = [self._unheard(erased=knows)]
        strikes: tuple[int, ...] = ()
        restores = strikes
        if self._before.struck is not self._after.struck and record.find(Undone):
            strikes = tuple(sorted(self._after.struck - self._before.struck))
            restores = tuple(sorted(self._before.struck - self._after.struck))
        reveal, prose = self._reveal, self._prose
        groupings = [
            kind
            for kind, audience in self._groupings
            if may_read(audience, header.seat, seat, is_gm)
        ]
        return Passage(
            record.seq,
            header.at,
            header.seat,
            revised(tuple(lines), revision),
            hidden=hidden,
            undoable=knows and is_undoable(record),
            struck=struck or (reveal is not None and reveal.roll_seq in self._after.struck),
            strikes=strikes,
            restores=restores,
            reveals=reveal.roll_seq if reveal else None,
            erases=tuple(erased_by(record)),
            proof=proof_of(record, self._before.table, any(map(_roll_of, lines))),
            revises=tuple(revisions_by(record)) if knows else (),
            grouping=groupings[0] if groupings else None,
            prose_at=prose.moment if prose and prose.text else None,
        )

    def _unheard(self, erased: bool) -> Line:
        sender = self._after.table.seats.get(self._record.header.seat or "")
        who = sender.name if sender else "Someone"
        if erased and len(self._record.entry.parts) > MESSAGE_PARTS:
            return Line(f"What {who} wrote in the journal was erased.", topic=Topic.TABLE)
        if erased:
            return Line(f"A message from {who} was erased.", topic=Topic.TALK)
        if self._record.find(DiceCommitted):
            return Line(f"{who} rolls in secret.", topic=Topic.ROLL)
        return Line(f"{who} does something in secret.", topic=Topic.TABLE)
