"""A page's or an NPC's revisions, worked out from the entries that are about it."""

import re
from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rollbook_domain.core.audiences import Audience, may_read, unmarked
from rollbook_domain.core.journal import Page
from rollbook_domain.core.offers import THE_GM
from rollbook_domain.core.state import Table
from rollbook_domain.core.story import Names
from rollbook_domain.ledger.records import Record
from rollbook_domain.table.boards import hidden_if
from rollbook_domain.table.journal.events import (
    JournalEvent,
    NoteAdded,
    NoteEdited,
    NoteEvent,
    NoteRevised,
    PassagesWritten,
    audience_of,
)
from rollbook_domain.table.journal.splices import Splices, spliced
from rollbook_domain.table.journal.writing import owner_for, revision_of, source_of
from rollbook_domain.table.npcs import NpcAdded, NpcDescribed, NpcNoted


class KeptRevision(Struct, frozen=True, omit_defaults=True):
    seq: int
    at: int
    seat: str
    title: str
    splices: Splices  # from the one before it, or from nothing
    gm_notes: Splices = ()


class RevisionsKept(NoteEvent, frozen=True, tag="revisions_kept"):
    """Revisions whose entries were erased with an earlier one, written again without its words.

    The GM's have their secret passages, and bring back what only the GM knows of the page.
    """

    revisions: tuple[KeptRevision, ...]
    for_gm: bool = False
    formerly: tuple[str, ...] = ()
    pins: dict[str, tuple[int, int]] = {}

    permanent: ClassVar[bool] = True

    def applied(self, page: Page) -> Page:
        return replace(page, gm_formerly=self.formerly, pins=self.pins) if self.for_gm else page

    def narrate(self, name: Names) -> None:
        return None


class Written(NamedTuple):
    """An NPC's title is their name, and their text is what the table knows."""

    title: str
    text: str
    gm_notes: str
    audience: Audience
    revision: int


def written_in(table: Table, key: str, owner: str | None) -> Written | None:
    """A page or an NPC, with the secrets of `owner`."""
    if page := table.notes.get(key):
        text, revision = source_of(page, owner), revision_of(page, owner)
        return Written(page.title, text, "", audience_of(page), revision)
    if npc := table.npcs.get(key):
        gm_notes = npc.gm_notes if owner == THE_GM else ""
        return Written(npc.name, npc.description, gm_notes, hidden_if(npc.secret), npc.revision)
    return None


class Version(NamedTuple):
    seq: int
    at: int
    seat: str
    title: str
    text: str
    gm_notes: str
    audience: Audience
    revision: int  # what an edit that began from it names
    held_by: int  # the entry that holds its words
    undone: bool = False


class PagePast(NamedTuple):
    """The entries with an event about one page or NPC, oldest first."""

    note: str
    records: list[Record]
    struck: frozenset[int]

    @classmethod
    def among(cls, note: str, records: Iterable[Record], struck: frozenset[int]) -> "PagePast":
        past = cls(note, [], struck)
        past.records.extend(record for record in records if past.events_in(record))
        return past

    @property
    def begun(self) -> int | None:
        """No entry before this one is about it, since an id holds the seq that made it."""
        number = re.search(r"\d{1,18}", self.note)
        return max(1, int(number[0])) if number else None

    def events_in(self, record: Record) -> list[tuple[JournalEvent, Audience]]:
        return [
            (event, unmarked(audience))
            for event, audience in zip(record.events, record.audiences, strict=True)
            if isinstance(event, JournalEvent) and event.subject == self.note
        ]

    def table_before(self, seq: int) -> Table:
        """It holds only this page or NPC."""
        table = Table()
        for record in self.records:
            if record.seq < seq and record.seq not in self.struck:
                for event, _ in self.events_in(record):
                    table = event.evolve(table)
        return table

    def seen_by(self, table: Table, seat: str) -> Iterator[Version]:
        return self.versions(owner_for(table, seat), None if table.is_gm(seat) else seat)

    def versions(self, owner: str | None, player: str | None = None) -> Iterator[Version]:
        """With the passages of `owner`, and from only the parts that `player` may read."""
        standing = table = Table()
        for record in self.records:
            seq, header, undone = record.seq, record.header, record.seq in self.struck
            # A run of undone edits builds on itself, and the next edit on none of them.
            table, written = table if undone else standing, False
            for event, audience in self.events_in(record):
                if player is None or may_read(audience, header.seat, player, False):
                    table = event.evolve(table)
                    written |= is_writing(event) and getattr(event, "owner", owner) == owner
                    if isinstance(event, RevisionsKept) and event.for_gm == (owner == THE_GM):
                        yield from _unpacked(event, audience, seq)
            standing = standing if undone else table
            if written and (then := written_in(table, self.note, owner)):
                yield Version(seq, header.at, header.seat or "", *then, seq, undone)


def is_writing(event: JournalEvent) -> bool:
    kinds = (NoteAdded, NoteEdited, NoteRevised, PassagesWritten, NpcAdded, NpcDescribed, NpcNoted)
    return isinstance(event, kinds) and not event.permanent


def _unpacked(event: RevisionsKept, audience: Audience, held_by: int) -> Iterator[Version]:
    text = gm_notes = ""
    for kept in event.revisions:
        text, gm_notes = spliced(text, kept.splices), spliced(gm_notes, kept.gm_notes)
        then = Written(kept.title, text, gm_notes, audience, kept.seq)
        yield Version(kept.seq, kept.at, kept.seat, *then, held_by)
