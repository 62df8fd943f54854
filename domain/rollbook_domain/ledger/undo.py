"""Undo, as a new entry. Later commands are decided again, and stay if they come out the same."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any, ClassVar

from msgspec.structs import replace

from rollbook_domain.core.audiences import Audience, unmarked
from rollbook_domain.core.forms import Form
from rollbook_domain.core.messages import Command, Event, TableEvent
from rollbook_domain.core.offers import THE_GM, Menu, Prompt
from rollbook_domain.core.projections import projection
from rollbook_domain.core.refusals import Forbidden, Refusal
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.state import Petition, Seat, Table
from rollbook_domain.core.story import Names
from rollbook_domain.core.turn import Turn
from rollbook_domain.core.values import Phrase, Seq, listed, one_line
from rollbook_domain.ledger.entries import readable
from rollbook_domain.ledger.entry_commands import EntryCommand, Past
from rollbook_domain.ledger.records import Record, State, Undone
from rollbook_domain.ledger.redeciding import decide_again
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.timeline import REDO_DEPTH, UNDO_DEPTH, OutOfReach
from rollbook_domain.table.journal.bulk import PagesChanged
from rollbook_domain.table.sight import show_ground_again, show_what_is_seen
from rollbook_domain.table.turns.order import follow_tokens

MOST_REQUESTS = 50


class UndoRequested(TableEvent, frozen=True, tag="undo_requested"):
    seat: str
    seq: int
    reason: str

    permanent: ClassVar[bool] = True

    def evolve(self, table: Table) -> Table:
        request = Petition(self.seq, self.seat, self.reason)
        return replace(table, undo_requests=(*table.undo_requests, request))

    def narrate(self, name: Names) -> str:
        reason = f": {self.reason}" if self.reason else "."
        return f"{name(self.seat)} asks the GM to undo #{self.seq}{reason}"


class UndoDeclined(TableEvent, frozen=True, tag="undo_declined"):
    seq: int

    permanent: ClassVar[bool] = True

    def evolve(self, table: Table) -> Table:
        others = tuple(ask for ask in table.undo_requests if ask.seq != self.seq)
        return replace(table, undo_requests=others)

    def narrate(self, name: Names) -> str | None:
        return f"The GM lets #{self.seq} stand."


class UndoRequestLapsed(UndoDeclined, frozen=True, tag="undo_request_lapsed"):
    """The message that it was about has been erased."""

    def narrate(self, name: Names) -> None:
        return None


class Undo(EntryCommand, frozen=True, tag="undo"):
    """Strike an entry. To redo, undo the undo. With `cascade` the GM strikes its dependents too."""

    cascade: bool = False

    @property
    def undoes(self) -> bool:
        return True

    def decide_on(self, turn: Turn[Any], past: Past) -> None:
        target = past.record
        if not turn.is_gm and target.header.seat != turn.seat:
            raise Forbidden("You can undo only what you did yourself. Ask the GM.", "ask_the_gm")
        require_undoable(turn, past)
        try:
            changed = past.timeline.changed_by([self.seq])
        except OutOfReach as reach:
            _require_within_reach(turn, reach.seq, REDO_DEPTH)
            raise
        was = past.timeline.state.struck
        _require_within_reach(turn, min(changed), REDO_DEPTH)
        steps = past.timeline.since(min(changed))
        if not turn.is_gm:
            if any(then.table.is_gm(turn.seat) for one, then in steps if one.seq in changed):
                raise Forbidden("You did that as a GM. Ask the GM.", "ask_the_gm")
            _require_harmless(turn.seat, [record for record, _ in steps], changed)
        batches = [one.seq for one, _ in steps if _continued_by(one) == self.seq]
        dependents, after = dependents_of(past, steps, was, (changed ^ was).union(batches))
        if stuck := [seq for seq in dependents if seq in was]:
            raise Refusal(
                f"{_numbers(stuck)} can't come back: play no longer stands as it did then.",
                "undo_conflict",
                tuple(dependents),
            )
        if dependents and not (self.cascade and turn.is_gm):
            if self.cascade:
                raise Forbidden("Only the GM can undo later play as well.", "ask_the_gm")
            way = "Undo them along with it, or leave it." if turn.is_gm else "Ask the GM."
            raise Refusal(
                f"Later play depends on #{self.seq}: {_numbers(dependents)}. {way}",
                "undo_conflict",
                tuple(dependents),
            )
        redo = target.find(Undone) is not None
        undone = Undone(turn.seat, self.seq, (self.seq, *batches, *dependents), redo)
        strike(turn, undone, steps, after)


def strike(
    turn: Turn[Any], undone: Undone, steps: Sequence[tuple[Record, State]], after: State
) -> None:
    """Record an undo, and put right what players are shown of the boards that it leaves."""
    turn.emit(undone)
    before = turn.table
    turn.table = replace(
        before, boards=after.table.boards, cast=after.table.cast, turn_order=after.table.turn_order
    )
    show_ground_again(turn, (event for record, _ in steps for event in record.events))
    show_what_is_seen(turn, before)
    follow_tokens(turn)


class AskToUndo(EntryCommand, frozen=True, tag="ask_to_undo"):
    """Ask the GM to undo an entry."""

    reason: Phrase = ""

    def decide_on(self, turn: Turn[Any], past: Past) -> None:
        if not readable(past.record.header, turn.seat, turn.is_gm)[0]:
            raise Forbidden("You can ask only about what you can see.")
        require_undoable(turn, past)
        if any(ask.seq == self.seq for ask in turn.table.undo_requests):
            raise Refusal(f"The GM has already been asked about #{self.seq}.")
        if len(turn.table.undo_requests) >= MOST_REQUESTS:
            raise Refusal(f"The GM has {MOST_REQUESTS} requests to answer first.")
        turn.emit(UndoRequested(turn.seat, self.seq, one_line(self.reason)))

    @classmethod
    def form(cls, form: Form[Any]) -> None:
        form.text("reason", "Why, if you like")


class DeclineUndo(Command[Any], frozen=True, tag="decline_undo"):
    """Turn down a request to undo."""

    seq: Seq

    gm_only: ClassVar[bool] = True
    settled: ClassVar[bool] = True

    def decide(self, turn: Turn[Any]) -> None:
        if all(ask.seq != self.seq for ask in turn.table.undo_requests):
            raise Refusal(f"Nobody is asking to undo #{self.seq}.")
        turn.emit(UndoDeclined(self.seq))


def _continued_by(record: Record) -> int | None:
    """The first entry of the run of batches that this one belongs to."""
    first = record.events[0] if record.events else None
    return first.continues if type(first) is PagesChanged else None


def is_undoable(record: Record) -> bool:
    if _continued_by(record):
        return False
    lasting = all(map(attrgetter("permanent"), record.events))
    return record.seq > 1 and (not lasting or record.find(Undone) is not None)


def require_undoable(turn: Turn[Any], past: Past) -> None:
    seq = past.record.seq
    if first := _continued_by(past.record):
        raise Refusal(f"#{seq} goes with #{first}. Undo that one, and this is undone with it.")
    if not is_undoable(past.record):
        raise Refusal(f"#{seq} is a lasting part of the record, which no undo changes.")
    if seq in past.timeline.state.struck:
        raise Refusal(f"#{seq} is already undone.", "already_undone")
    _require_within_reach(turn, seq, UNDO_DEPTH)


def _require_within_reach(turn: Turn[Any], seq: int, depth: int) -> None:
    if turn.seq - seq > depth:
        raise Refusal(
            f"Undo reaches back {depth:,} entries, and #{seq} is older. "
            "The GM can correct the values instead.",
            "too_deep",
        )


def _require_harmless(seat: str, records: Sequence[Record], changed: frozenset[int]) -> None:
    """A player mustn't unmake a roll, or learn from an undo what secrets depend on it."""
    for record in records:
        if record.seq in changed and (record.dice or record.header.seat != seat):
            raise Forbidden("Only the GM can undo a roll. Ask the GM.", "ask_the_gm")
        if not all(readable(record.header, seat, False)):
            raise Forbidden("Something secret has happened since. Ask the GM.", "ask_the_gm")


def dependents_of(
    past: Past,
    steps: Sequence[tuple[Record, State]],
    was: frozenset[int],
    struck: frozenset[int],
) -> tuple[list[int], State]:
    """The entries that must go too, and the state without any of them."""
    dependents = []
    rulebook, state = past.rulebook, steps[0][1]
    for record, before in steps:
        past.pause()
        stays = record.seq not in struck and _comes_out_the_same(rulebook, state, record)
        if not stays and record.seq not in struck:
            if record.seq not in was and not _comes_out_the_same(rulebook, before, record):
                raise Refusal(
                    f"The rules have changed since #{record.seq}, so what depends on it can't be "
                    "worked out. The GM can correct the values instead.",
                    "rules_changed",
                )
            dependents.append(record.seq)
        state = state.after(record, struck=not stays)
    return dependents, state


def _comes_out_the_same(rulebook: Rulebook, state: State, record: Record) -> bool:
    pairs = zip(record.events, record.audiences, strict=True)
    recorded = _compared(pairs)
    # What an erasure has left of an entry can't be decided again, and does no harm on any state.
    if not recorded or (sent := record.command) is None:
        return True
    try:
        command = rulebook.parse_stored(sent)
        if command.settled:
            return True
        turn = decide_again(rulebook, state, record, command, in_undo=True)
    except Refusal:
        return False
    return recorded == _compared(zip(turn.events, turn.audiences, strict=True))


def _compared(emitted: Iterable[tuple[Event, Audience]]) -> list[tuple[Event, Audience]]:
    """Older rules marked nothing as erasable, which changes nobody's right to read it."""
    return [
        (event, unmarked(audience))
        for event, audience in emitted
        if not (event.permanent or event.derived)
    ]


def _numbers(seqs: Sequence[int]) -> str:
    named = [f"#{seq}" for seq in seqs[:8]]
    return listed([*named, f"{len(seqs) - 8} more"] if len(seqs) > 8 else named)


@projection("table.undo_requests", "table.seats")
def _offers(undo_requests: tuple[Petition, ...], seats: dict[str, Seat]) -> Iterator[Prompt | Menu]:
    for ask in undo_requests:
        about = f"undo-{ask.seq}"
        title = f"{seats[ask.seat].name} asks to undo #{ask.seq}"
        yield Prompt(about, THE_GM, title, ask.reason, cites=ask.seq)
        grant = Undo.offer("Undo it", primary=True, instant=True, seq=ask.seq)
        decline = DeclineUndo.offer("Let it stand", instant=True, seq=ask.seq)
        yield Menu(about, THE_GM, (grant, decline))


FEATURE = Feature(
    commands=[Undo, AskToUndo, DeclineUndo],
    events=[Undone, UndoRequested, UndoDeclined, UndoRequestLapsed],
    offers=_offers,
)
