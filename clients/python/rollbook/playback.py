"""Playing an export's entries through, and deciding each command of the current rules again."""

import sqlite3
from collections import Counter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rollbook.earlier_entries import EarlierEntries
from rollbook.exports import Faulty
from rollbook.watch import is_erased
from rollbook_domain.audit import decisions
from rollbook_domain.audit.corrections import GmCorrection, corrects
from rollbook_domain.audit.decisions import RULE_ERRORS, Discrepancy, is_whole
from rollbook_domain.audit.roll_checks import roll_fault
from rollbook_domain.core.audiences import TABLE
from rollbook_domain.core.messages import Command, TableEvent
from rollbook_domain.core.refusals import Refusal
from rollbook_domain.ledger.entry_commands import EntryCommand, Past
from rollbook_domain.ledger.erasure import erased_by
from rollbook_domain.ledger.page_erasure import NoteErased
from rollbook_domain.ledger.proofs import ProofEvent
from rollbook_domain.ledger.records import Record, State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.timeline import Pause, Timeline
from rollbook_domain.ledger.versions import RULES_VERSION
from rollbook_domain.table.campaign import CampaignStarted
from rollbook_domain.table.chat import Said
from rollbook_domain.table.npcs import is_npc
from rollbook_domain.table.sessions import SessionEnded
from rollbook_domain.views.narration import Narration

MOST_LISTED = 1000  # of the corrections, and of the unsettled entries

Sent = dict[str, Any] | None  # an entry's command, unless it is secret or erased


class Unsettled(Struct, frozen=True):
    """An entry that changes something in sight, and can't be checked without the GM's secrets."""

    seq: int
    words: str

    def __str__(self) -> str:
        return f"entry {self.seq}: {self.words}"


class SessionEnd(Struct, frozen=True):
    number: int
    seq: int
    hash: str


class _Doubt(Struct, frozen=True):
    fault: str  # the entry, worded as the fault that it may be
    cites: bool  # its command is about an earlier entry, as an undo is
    npc: str = ""  # whom its command uses, and whose erasure would explain it
    certain: bool = False  # nothing else would


def _npc_used(record: Record, sent: Sent, before: State) -> str:
    """A GM speaks or rolls as an NPC, or places their token. None of that changes a sheet."""
    by_gm = before.table.is_gm(record.header.seat)
    if not (sent and by_gm and all(isinstance(event, TableEvent) for event in record.events)):
        return ""
    return next(filter(is_npc, (sent.get("character"), sent.get("npc"))), None) or ""


class Playback:
    """`counts` has each entry as `decided`, `older`, `closed` (secret or erased) or `unsettled`."""

    def __init__(self, rulebook: Rulebook, notes: sqlite3.Connection, pause: Pause) -> None:
        self.timeline: Timeline[Record] = Timeline(rulebook.initial)
        self.counts: Counter[str] = Counter()
        self.unsettled: list[Unsettled] = []
        self.corrections: list[GmCorrection] = []
        self.corrected = 0
        self.session_ends: list[SessionEnd] = []
        self.broken = 0  # the first entry that the state couldn't follow, if any
        self._rulebook, self._pause = rulebook, pause
        self._earlier = EarlierEntries(notes)
        self._doubts: dict[int, _Doubt] = {}  # of the listed unsettled entries
        self._lacks_parts = False
        self._lacks_secrets = False  # or erased whispers, which look the same until they are erased

    def take(self, record: Record, sent: Sent, stored: bytes, rules: int) -> None:
        """`sent` is its command, `stored` its bytes, and `rules` the version that decided it."""
        before = self.timeline.state
        whole = is_whole(record)
        self._lacks_secrets |= not whole and record.header.audiences[0] != TABLE
        self._lacks_parts |= not whole
        if rules < RULES_VERSION:
            self._check_rolls(record, rules)
            self.counts["older"] += 1
            self._advance(record)
        else:
            self._take_current(record, sent, before, whole)
        self._earlier.add(stored)
        if erased := erased_by(record):
            page = record.find(NoteErased)
            of_pages = (sent or {}).get("type") != "erase_message"
            self._note_erasure(erased, of_pages, page.note if page else None)
        for event in record.events:
            if type(event) is SessionEnded:
                self.session_ends.append(SessionEnd(event.number, record.seq, record.hash))
        if corrects(self._rulebook.ruleset, before.table, record.header.seat, sent):
            self._list_correction(record, before)

    def finish(self, withheld: int) -> None:
        """`withheld` is the first entry that turned out to hold a secret, if any did."""
        for doubt in self._doubts.values():
            if doubt.certain:
                raise Faulty(doubt.fault)
        if self.unsettled and not 0 < withheld <= self.unsettled[0].seq:
            raise Faulty(self._doubts[self.unsettled[0].seq].fault)

    def _note_erasure(self, erased: list[int], of_pages: bool, key: str | None) -> None:
        """What was left of those entries can't be decided again, nor a command that read them."""
        for seq in erased:
            self._earlier.note_erasure(seq)
        first, named = min(erased), set(erased)
        for seq, doubt in list(self._doubts.items()):
            if seq in named or (of_pages and (doubt.cites or doubt.npc == key) and seq > first):
                del self._doubts[seq]
                self.counts.update(unsettled=-1, closed=1)
        self.counts = +self.counts
        self.unsettled = [entry for entry in self.unsettled if entry.seq in self._doubts]

    def _take_current(self, record: Record, sent: Sent, before: State, whole: bool) -> None:
        outcome = self._decide(record, sent, before)
        if isinstance(outcome, State) and whole:
            self.counts["decided"] += 1
            self._advance(record, outcome)
            return
        # These hold whatever the state, and name a wrong die more exactly.
        self._check_rolls(record, RULES_VERSION)
        if record.seq > 1 and record.find(CampaignStarted):
            raise Faulty(f"entry {record.seq}: it starts the campaign again, under other rules")
        kind = self._rulebook.commands.get(str(sent.get("type"))) if sent else None
        cites = kind is not None and issubclass(kind, EntryCommand)
        excused = self._lacks_secrets or (cites and self._lacks_parts)
        npc = _npc_used(record, sent, before) if self._lacks_parts else ""
        certain = isinstance(outcome, Discrepancy) and (outcome.certain or not excused)
        if isinstance(outcome, Discrepancy) and certain and not npc:
            raise Faulty(f"entry {record.seq}: {outcome.words}")
        self._advance(record)
        in_sight = whole or not all(isinstance(e, ProofEvent) or e.derived for e in record.events)
        if isinstance(outcome, State) or (
            not certain and (not in_sight or (outcome and outcome.derived))
        ):
            self.counts["closed"] += 1
            return
        self.counts["unsettled"] += 1
        if certain or len(self.unsettled) < MOST_LISTED:
            told = decisions.told(self._rulebook, before, self.timeline.state, record)
            cause = "checking it needs secrets that this export lacks"
            words = cause if outcome else "its command is secret"
            words += f", and it records {told}" if told else ""
            self.unsettled.append(Unsettled(record.seq, words))
            fault = f"entry {record.seq}: {outcome.words if outcome else words}"
            self._doubts[record.seq] = _Doubt(fault, cites, npc, certain)

    def _decide(self, record: Record, sent: Sent, before: State) -> State | Discrepancy | None:
        if self.broken:
            return Discrepancy(f"entry {self.broken} can't follow from the play before it")
        if sent is None:
            return None
        try:
            command = self._rulebook.parse_stored(sent)
        except Refusal as refusal:
            return Discrepancy(f"the rules can't read its command: {refusal}".rstrip("."), True)
        return decisions.compare(self._rulebook, before, record, command, self._past(command))

    def _past(self, command: Command[Any]) -> Past | None:
        if not isinstance(command, EntryCommand) or command.seq > self.timeline.state.seq:
            return None
        cited = self._rulebook.read(self._earlier.entry(command.seq))
        if is_erased(cited.entry) and not self._earlier.was_erased(command.seq):
            # It was still a message when the command cited it.
            said = Said(cited.header.seat or "", "")
            cited = replace(cited, events=[said], audiences=[cited.header.audiences[1]])
        return Past(self._rulebook, cited, self.timeline, self._pause)

    def _check_rolls(self, record: Record, rules: int) -> None:
        if fault := roll_fault(record, rules):
            raise Faulty(f"entry {record.seq}: {fault}")

    def _advance(self, record: Record, after: State | None = None) -> None:
        """Entries of older rules verify without a state, so only callers that need one fail."""
        try:
            if not self.broken:
                self.timeline.advance(record, self._pause, after)
        except RULE_ERRORS:
            self.broken = record.seq

    def _list_correction(self, record: Record, before: State) -> None:
        self.corrected += 1
        sender = before.table.seats.get(record.header.seat or "")
        if len(self.corrections) < MOST_LISTED and not self.broken:
            lines = Narration(self._rulebook, record, before, self.timeline.state).lines
            told = " ".join(" ".join(line.text for line in lines).split())
            self.corrections.append(
                GmCorrection(record.seq, sender.name if sender else "someone", told)
            )
