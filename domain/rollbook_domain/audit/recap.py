"""A stretch of play summed up: its story, its key rolls, and what changed."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.audit.cast import CastCard, cast_of
from rollbook_domain.audit.recap_maps import RecapMap, map_in
from rollbook_domain.audit.summary import summary_of
from rollbook_domain.core.audiences import EVERYONE, TABLE, Viewer
from rollbook_domain.core.messages import Event, GameEvent
from rollbook_domain.core.rolls import Revision, Roll
from rollbook_domain.core.state import Session, Table
from rollbook_domain.core.story import Grouping, Line, Mark, Topic
from rollbook_domain.ledger.records import EntryEvents, Record, State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.table.clocks import ClockRemoved, ClockTicked
from rollbook_domain.table.groupings import is_shown
from rollbook_domain.table.journal.bulk import PagesChanged
from rollbook_domain.table.sessions import SessionEnded
from rollbook_domain.views.differences import Difference, differences, namer
from rollbook_domain.views.narration import Narration
from rollbook_domain.views.revisions import revised, revisions_by
from rollbook_domain.views.seat_views import Views

KEY_ROLLS = 8
_ASIDE = (Topic.TABLE, Topic.BOARD)
_BEFORE_A_ROLL = (Grouping.LEAD_UP, Grouping.WITHDRAWAL)
_NOTABLE = 0.35  # a result is notable if one as good, or as bad, was less likely than this


class Beat(Struct, frozen=True):
    seq: int
    line: Line
    minor: bool = False  # it is bookkeeping


class KeyRoll(Struct, frozen=True):
    seq: int
    line: Line
    chance: float  # of a result this good or, if not `lucky`, this bad
    lucky: bool


class Edits(Struct, frozen=True):
    """The table's `Annotations`, with names and text filled in."""

    stars: dict[int, tuple[str, ...]] = {}
    prose: dict[int, str] = {}
    left_out: dict[int, tuple[str, ...]] = {}

    @classmethod
    def of(cls, table: Table, texts: dict[int, str]) -> "Edits":
        """`texts` are by the entry that wrote them. Prose whose text isn't given is passed over."""
        marks, seats = table.annotations, table.seats
        stars = {seq: tuple([seats[seat].name for seat in by]) for seq, by in marks.stars.items()}
        prose = {seq: texts[written] for seq, written in marks.prose.items() if written in texts}
        return cls(stars, prose, marks.left_out)

    def omits(self, seq: int, part: str = "") -> bool:
        return part in self.left_out.get(seq, ())


UNEDITED = Edits()


class Recap(Struct, frozen=True):
    campaign: str
    title: str
    at: int
    story: list[Beat]
    key_rolls: list[KeyRoll]
    changes: list[Difference]  # field by field; `summary` has them in sentences
    end_hash: str | None = None  # of the entry that ended the session, for its fingerprint
    summary: list[Line] = []
    first: int = 0
    last: int = 0
    scenes: dict[int, Line] = {}  # the title of each, by the entry that opens it
    maps: list[RecapMap] = []  # as each scene that changed the board left it
    moves: list[int] = []  # the entries that changed it
    cast: dict[str, CastCard] = {}
    edits: Edits = UNEDITED


def title_of(session: Session) -> str:
    return f"Session {session.number}" + (f": {session.title}" if session.title else "")


class RecapBuilder:
    """Give it the entries in order. Unless asked for `secrets`, it tells only what all saw."""

    def __init__(self, rulebook: Rulebook, start: State, title: str, secrets: bool = False) -> None:
        self._rulebook, self._title, self._secrets = rulebook, title, secrets
        self._start = self._end = start
        self._first = start.seq + 1
        self._at = 0
        self._beats: list[Beat] = []
        self._asides: list[Beat] = []  # told only if they are starred
        self._scenes: dict[int, Line] = {}
        self._maps: dict[int, State] = {}  # by scene
        self._moves: list[int] = []
        self._entries: list[EntryEvents] = []
        self._known: list[tuple[int, Event]] = []
        self._end_hash: str | None = None
        self._revisions: dict[int, dict[int, Revision]] = {}  # by the entry that made them
        self._aftermaths: set[int] = set()
        self._reveals: dict[int, int] = {}  # the roll that each reveal shows

    def take(self, record: Record, before: State, after: State) -> None:
        self._end, self._at = after, self._at or record.header.at
        if record.find(SessionEnded):
            self._end_hash = record.hash
        if record.seq == 1:
            self._start = after
        else:
            self._entries.append(EntryEvents(record.seq, record.hash, record.events))
        passage = Narration(self._rulebook, record, before, after).passage(None, self._secrets)
        if passage.reveals:
            self._reveals[record.seq] = passage.reveals
        if passage.hidden or not record.events:
            return
        pairs = zip(record.events, record.audiences, strict=True)
        known = [event for event, audience in pairs if self._secrets or audience in EVERYONE]
        self._known += [(record.seq, event) for event in known if isinstance(event, GameEvent)]
        if passage.revises:
            self._revisions[record.seq] = revisions_by(record)
        if passage.grouping is Grouping.AFTERMATH:
            self._aftermaths.add(record.seq)
        minor = self._bookkeeping(record, before, after)
        minor |= self._take_scene(record.seq, known, passage.lines)
        self._take_map(before.table, after)
        # On an empty table, so that a player's copy of the log tells it as the GM's does.
        empty = self._rulebook.initial.table
        shown = any(is_shown(event, empty) and not event.permanent for event in known)
        for line in passage.lines:
            if line.mark is Mark.SESSION:
                continue
            if line.quiet or (line.topic in _ASIDE and not shown):
                self._asides.append(Beat(record.seq, line))
            else:
                is_minor = line.text in minor or passage.grouping in _BEFORE_A_ROLL
                self._beats.append(Beat(record.seq, line, is_minor and not _stands_out(line)))

    def _bookkeeping(self, record: Record, before: State, after: State) -> set[str]:
        game = self._rulebook.ruleset.recapping
        shared = (ClockRemoved, PagesChanged, *([ClockTicked] if record.dice else []))
        events = [
            event
            for event in record.events
            if type(event) in game.bookkeeping or type(event) in shared or game.is_routine(event)
        ]
        if not events:
            return set()
        alone = replace(record, events=events, audiences=[TABLE] * len(events))
        return {line.text for line in Narration(self._rulebook, alone, before, after).lines}

    def _take_scene(self, seq: int, events: Iterable[Event], lines: tuple[Line, ...]) -> set[str]:
        """Gives the sentences that its title stands in for."""
        scene_of = self._rulebook.ruleset.recapping.scene_of
        if scene_of is None:
            marked = [line for line in lines if line.mark is Mark.PHASE][-1:]
            for line in marked:
                self._scenes[seq] = replace(line, text=line.text.rstrip("."))
            return {line.text for line in marked}
        for title in filter(None, map(scene_of, events)):
            isolates = (each for line in lines for each in line.isolates if each in title)
            self._scenes[seq] = Line(title, isolates=tuple(isolates))
        return set()

    def _take_map(self, before: Table, after: State) -> None:
        key = after.table.current_board
        moved = key != before.current_board or after.table.boards.get(key or "") is not (
            before.boards.get(key or "")
        )
        if key and (moved or after.seq == self._first):
            self._moves.append(after.seq)
            self._maps[next(reversed(self._scenes), 0)] = after

    def _story(self, struck: frozenset[int], edits: Edits) -> Iterator[Beat]:
        standing = (made for seq, made in self._revisions.items() if seq not in struck)
        revisions = {seq: revision for made in standing for seq, revision in made.items()}
        told = {beat.seq for beat in self._beats}
        starred = [one for one in self._asides if one.seq in edits.stars and one.seq not in told]
        for seq, group in groupby(sorted([*self._beats, *starred], key=_seq_of), _seq_of):
            if seq not in struck:
                beats = list(group)
                minor = {beat.line.text for beat in beats if beat.minor and seq not in edits.stars}
                lines = revised(tuple(beat.line for beat in beats), revisions.get(seq))
                yield from (Beat(seq, line, line.text in minor) for line in lines)

    def _outcome(self, struck: frozenset[int]) -> State:
        """How the stretch ends, without those of its entries that were undone after it."""
        start, end = self._start, self._end
        since = [seq for seq in struck ^ end.struck if seq <= end.seq]
        # What was undone before its start can't be folded again from there.
        earlier = (seq <= start.seq for seq in (*since, *(start.struck ^ end.struck)))
        if not since or any(earlier):
            return end
        for entry in self._entries:
            start = start.after(entry, entry.seq in struck)
        return start

    def recap(self, struck: frozenset[int], edits: Edits = UNEDITED, whole: bool = False) -> Recap:
        """A `whole` recap keeps what the GM has left out, so that they can put it back."""
        rulebook, first, last = self._rulebook, self._first, self._end.seq
        end, viewer = self._outcome(struck), Viewer(self._secrets)
        struck |= {reveal for reveal, roll in self._reveals.items() if roll in struck}
        story = [beat for beat in self._story(struck, edits) if whole or not edits.omits(beat.seq)]
        old, new = Views(rulebook, self._start), Views(rulebook, end)
        name = namer(rulebook, self._secrets, end, self._start)
        events = [event for seq, event in self._known if seq not in struck]
        summary = summary_of(rulebook, old, new, viewer, events)
        maps = list(filter(None, (map_in(Views(rulebook, then)) for then in self._maps.values())))
        about = {thing for beat in story for thing in beat.line.about}
        about.update(line.about[0] for line in summary)
        about.update(pin.member or "" for shown in maps for pin in shown.pins)
        fleeting = rulebook.ruleset.fleeting
        return Recap(
            end.table.name,
            self._title,
            self._at,
            story,
            _key_rolls([beat for beat in story if not edits.omits(beat.seq)], self._aftermaths),
            differences(old.shared(viewer), new.shared(viewer), name, fleeting),
            None if self._end.table.session else self._end_hash,
            [line for line in summary if whole or not edits.omits(first, line.about[0])],
            first,
            last,
            {
                seq: title
                for seq, title in self._scenes.items()
                if seq not in struck and (whole or not edits.omits(seq))
            },
            maps,
            [seq for seq in self._moves if seq not in struck],
            cast_of(end.table, about),
            replace(
                edits, prose={s: text for s, text in edits.prose.items() if first <= s <= last}
            ),
        )


def _seq_of(beat: Beat) -> int:
    return beat.seq


def _stands_out(line: Line) -> bool:
    return line.mark in (Mark.CRITICAL, Mark.DEATH)


def _key_rolls(story: list[Beat], aftermaths: set[int]) -> list[KeyRoll]:
    """A roll that only answers another, as a resistance does, must be a critical to count."""
    rolls = [
        _weighed(beat, beat.line.roll)
        for beat in story
        if beat.line.roll and not (beat.line.revised or beat.minor)
    ]
    notable = [
        roll
        for roll in rolls
        if roll.line.mark or (roll.chance < _NOTABLE and roll.seq not in aftermaths)
    ]
    notable.sort(key=lambda roll: (roll.line.mark is None, roll.chance))
    return sorted(notable[:KEY_ROLLS], key=lambda roll: roll.seq)


def _weighed(beat: Beat, roll: Roll) -> KeyRoll:
    outcomes = [chance.outcome for chance in roll.stakes.odds]
    if roll.outcome not in outcomes or not roll.dice:
        return KeyRoll(beat.seq, beat.line, 1.0, False)
    chances, rank = [chance.chance for chance in roll.stakes.odds], outcomes.index(roll.outcome)
    as_bad, as_good = sum(chances[: rank + 1]), sum(chances[rank:])
    return KeyRoll(beat.seq, beat.line, min(as_bad, as_good), as_good < as_bad)
