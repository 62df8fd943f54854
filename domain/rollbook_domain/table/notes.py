"""Notes, which the whole table keeps together or the GM keeps alone."""

from typing import Any, ClassVar

from msgspec.structs import replace

from rollbook_domain.core.audiences import GM, TABLE, Openness
from rollbook_domain.core.forms import Form
from rollbook_domain.core.maps import amend, drop, put
from rollbook_domain.core.messages import Command, TableEvent
from rollbook_domain.core.offers import ANYONE, THE_GM, Menu, Offer
from rollbook_domain.core.refusals import Forbidden, Refusal
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.state import Table
from rollbook_domain.core.story import Names
from rollbook_domain.core.tabletop import Note
from rollbook_domain.core.turn import Turn
from rollbook_domain.core.values import TEXT_LENGTH, Id, Name, Seq, Text, paragraphs, required
from rollbook_domain.table.boards import ask_who_sees, hidden_if
from rollbook_domain.table.roles import gms_of

MOST_NOTES = 200


class NoteAdded(TableEvent, frozen=True, tag="note_added"):
    """A revealed note is added anew, since the table saw none of its past."""

    note: str
    added: Note

    def evolve(self, table: Table) -> Table:
        return replace(table, notes=put(table.notes, self.note, self.added))

    def narrate(self, name: Names) -> str:
        return f"{name(self.added.seat)} adds a note: {name(self.note)}."


class NoteEdited(TableEvent, frozen=True, tag="note_edited"):
    note: str
    seat: str
    title: str
    text: str
    revision: int

    def evolve(self, table: Table) -> Table:
        changes = {"title": self.title, "text": self.text, "revision": self.revision}
        return replace(table, notes=amend(table.notes, self.note, **changes))

    def narrate(self, name: Names) -> str:
        return f"{name(self.seat)} edits the note “{name(self.note)}”."


class NoteRemoved(TableEvent, frozen=True, tag="note_removed"):
    note: str

    def evolve(self, table: Table) -> Table:
        return replace(table, notes=drop(table.notes, self.note))

    def narrate(self, name: Names) -> str:
        return f"The note “{name(self.note)}” is put away."


def open_notes(notes: dict[str, Note]) -> dict[str, Note]:
    return {key: note for key, note in notes.items() if not note.secret}


def _title(typed: str) -> str:
    return required(typed, "A note needs a title.")


class AddNote(Command[Any], frozen=True, tag="add_note"):
    """Begin a note, in Markdown. The GM can keep one secret, with `audience` set to `gm`."""

    title: Name
    text: Text = ""
    audience: Openness = TABLE

    def decide(self, turn: Turn[Any]) -> None:
        notes, secret = turn.table.notes, self.audience == GM
        if secret:
            turn.require_gm("Only the GM keeps secret notes. Whisper to the GM instead.")
        if len(notes if turn.is_gm else open_notes(notes)) >= MOST_NOTES:
            raise Refusal(f"There are already {MOST_NOTES} notes. Put one away first.")
        note = Note(_title(self.title), paragraphs(self.text), turn.seat, secret, turn.seq)
        turn.emit(NoteAdded(turn.new_id("note"), note), hidden_if(secret))

    @classmethod
    def form(cls, form: Form[Any]) -> None:
        form.name("title", "Title")
        form.text("text", "Text", limit=TEXT_LENGTH)
        if form.is_gm:
            ask_who_sees(form)


class NoteCommand(Command[Any], frozen=True):
    note: Id

    @classmethod
    def offer_on(cls, note: str, label: str, **fields: Any) -> Offer:
        """To `offer`, the keyword `note` is the text under a button."""
        offer = cls.offer(label, **fields)
        return replace(offer, command={**offer.command, "note": note})

    def found(self, turn: Turn[Any]) -> Note:
        """To a player, a secret note and a missing one are alike."""
        note = turn.table.notes.get(self.note)
        if note is None or (note.secret and not turn.is_gm):
            raise Refusal("There is no such note.")
        return note


class EditNote(NoteCommand, frozen=True, tag="edit_note"):
    """Rewrite a note. If its `revision` has moved on meanwhile, it is 409 `edited_meanwhile`."""

    revision: Seq
    title: Name
    text: Text

    def decide(self, turn: Turn[Any]) -> None:
        note = self.found(turn)
        if note.revision != self.revision:
            raise Refusal(
                f"Someone has changed {note.title} since you opened it. Read their version first.",
                "edited_meanwhile",
            )
        title, text = _title(self.title), paragraphs(self.text)
        turn.emit(NoteEdited(self.note, turn.seat, title, text, turn.seq), hidden_if(note.secret))

    @classmethod
    def form(cls, form: Form[Any]) -> None:
        note = form.table.notes[form.given["note"]]
        form.name("title", "Title", note.title)
        form.text("text", "Text", note.text, limit=TEXT_LENGTH)


class RevealNote(NoteCommand, frozen=True, tag="reveal_note"):
    """Share a secret note with the table, as it now stands."""

    gm_only: ClassVar[bool] = True

    def decide(self, turn: Turn[Any]) -> None:
        if not (note := self.found(turn)).secret:
            raise Refusal(f"The table can already read {note.title}.")
        turn.emit(NoteAdded(self.note, replace(note, secret=False)))


class RemoveNote(NoteCommand, frozen=True, tag="remove_note"):
    """Put away a note that you began or, as the GM, any."""

    def decide(self, turn: Turn[Any]) -> None:
        note = self.found(turn)
        if not turn.is_gm and note.seat != turn.seat:
            raise Forbidden("Only the GM, or whoever began a note, can put it away.")
        turn.emit(NoteRemoved(self.note), hidden_if(note.secret))


def _menus(notes: dict[str, Note], gms: frozenset[str]) -> list[Menu]:
    menus = [Menu("notes", ANYONE, (AddNote.offer("New note"),))]
    for key, note in notes.items():
        edit = EditNote.offer_on(key, "Edit", group="edit", revision=note.revision)
        remove = RemoveNote.offer_on(key, "Put away", group="manage", instant=True)
        if note.secret:
            reveal = RevealNote.offer_on(key, "Share with the table", group="manage", instant=True)
            menus.append(Menu(key, THE_GM, (edit, reveal, remove)))
            continue
        menus += [Menu(key, ANYONE, (edit,)), Menu(key, THE_GM, (remove,))]
        if note.seat not in gms:
            menus.append(Menu(key, note.seat, (remove,)))
    return menus


FEATURE = Feature(
    commands=[AddNote, EditNote, RevealNote, RemoveNote],
    events=[NoteAdded, NoteEdited, NoteRemoved],
    offers=lambda look: look.memo(_menus, look.table.notes, look.memo(gms_of, look.table.seats)),
)
