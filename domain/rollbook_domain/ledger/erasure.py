"""Erasing a message for good. Its digests stay, so the chain still verifies."""

from typing import Any, ClassVar

from rollbook_domain.core.messages import TableEvent
from rollbook_domain.core.refusals import Forbidden, Refusal
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names
from rollbook_domain.core.turn import Turn
from rollbook_domain.ledger.entries import Entry, redact
from rollbook_domain.ledger.entry_commands import EntryCommand, Past
from rollbook_domain.ledger.page_erasure import PartsErased
from rollbook_domain.ledger.records import EntryEvents
from rollbook_domain.ledger.undo import UndoRequestLapsed
from rollbook_domain.table.chat import Said
from rollbook_domain.table.chronicle import ProseWritten

# A header, a command and one event. Every roll has more, so no roll can pass for an erased message.
MESSAGE_PARTS = 3


class MessageErased(TableEvent, frozen=True, tag="message_erased"):
    """The store drops the salt and body of that entry's parts, all but its header."""

    message_seq: int

    permanent: ClassVar[bool] = True

    def narrate(self, name: Names) -> str:
        return f"The message at #{self.message_seq} is erased."


def erased_by(record: EntryEvents) -> list[int]:
    """The entries that lose parts to this one: messages, and those about a page."""
    found: list[int] = []
    for event in record.events:
        if type(event) is MessageErased:
            found.append(event.message_seq)
        elif type(event) is PartsErased:
            found += event.entries
    return found


def erased(entry: Entry) -> Entry:
    return redact(entry, (False,) * (len(entry.parts) - 1))


class EraseMessage(EntryCommand, frozen=True, tag="erase_message"):
    """Remove a message from the log for good: your own or, as the GM, anyone's.

    It also removes a wording of a recap's prose, once that has been replaced or taken out.
    """

    def decide_on(self, turn: Turn[Any], past: Past) -> None:
        record = past.record
        if not turn.is_gm and record.header.seat != turn.seat:
            raise Forbidden("Only its author, or the GM, can erase a message.")
        if not record.events:
            raise Refusal(f"#{self.seq} is already erased.")
        words = record.find(Said) or record.find(ProseWritten)
        if words is None or len(record.entry.parts) != MESSAGE_PARTS:
            raise Refusal(f"#{self.seq} isn't a message. Anything else can be undone, not erased.")
        # A fold of what is left of the log would bring back the wording before.
        if self.seq in turn.table.annotations.prose.values():
            raise Refusal("Take these words out of the recap first.", "still_in_recap")
        turn.emit(MessageErased(self.seq))
        if any(ask.seq == self.seq for ask in turn.table.undo_requests):
            turn.emit(UndoRequestLapsed(self.seq))


FEATURE = Feature(commands=[EraseMessage], events=[MessageErased])
