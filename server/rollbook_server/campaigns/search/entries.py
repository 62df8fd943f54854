"""What a search finds in the log: each entry's passage, as each seat was told it."""

from collections.abc import Iterator

from msgspec import json
from msgspec.structs import replace

from rollbook_domain.core.audiences import EVERYONE, may_read
from rollbook_domain.core.story import Grouping, Topic
from rollbook_domain.ledger.records import Record, State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.views.narration import Narration, Passage
from rollbook_domain.views.revisions import revised, revision_in
from rollbook_server.campaigns.search import documents
from rollbook_server.campaigns.search.documents import ABOUT, KIND, THE_GMS, THE_TABLE, TOPIC, label
from rollbook_server.campaigns.search.words import prose_of
from rollbook_server.stores.search_index import Document

# Moves on a board, edits and the like, which only a search by character or topic finds.
CHORE = "chore"

_decode = json.Decoder(Passage).decode


def documents_of(
    rulebook: Rulebook, record: Record, before: State, after: State
) -> Iterator[Document]:
    if not record.entry.parts[1].body:
        return iter(())  # it is erased
    narration = Narration(rulebook, record, before, after)
    told = {THE_GMS: narration.passage(None, True)}
    if not (secret := set(record.header.audiences) - EVERYONE):
        told[THE_TABLE] = told[THE_GMS]
    else:
        told[THE_TABLE] = public = narration.passage(None, False)
        own = {
            seat: narration.passage(seat, False)
            for seat in after.table.seats
            if any(may_read(audience, record.header.seat, seat, False) for audience in secret)
        }
        told |= {seat: passage for seat, passage in own.items() if passage != public}
    seen = {reader: one for reader, one in told.items() if one.lines and not one.hidden}
    return documents.documents_of(documents.id_of("entry", record.seq), seen, _made)


def _made(passage: Passage) -> tuple[list[str], bytes]:
    about = {passage.seat or "", *(thing for line in passage.lines for thing in line.about)}
    terms = [label(KIND, CHORE if _is_chore(passage) else kind_of(passage))]
    terms += [label(ABOUT, thing) for thing in about if thing]
    terms += {label(TOPIC, line.topic.value) for line in passage.lines}
    return terms + documents.word_terms(text_of(passage)), json.encode(passage)


def _is_chore(passage: Passage) -> bool:
    unheard = all(line.quiet or line.topic is Topic.BOARD for line in passage.lines)
    return unheard or passage.grouping is Grouping.PREPARATION


def kind_of(passage: Passage) -> str:
    if any(line.roll or line.topic is Topic.ROLL for line in passage.lines):
        return "roll"
    return "talk" if any(line.speech for line in passage.lines) else "event"


def text_of(passage: Passage) -> str:
    return "\n".join(prose_of(line.text) if line.speech else line.text for line in passage.lines)


def standing(body: bytes, rulebook: Rulebook, now: State) -> Passage | None:
    """A document's passage, unless it has been undone."""
    passage = _decode(body)
    if passage.seq > now.seq or passage.seq in now.struck or passage.reveals in now.struck:
        return None
    lines = revised(passage.lines, revision_in(rulebook, now, passage.seq))
    return replace(passage, lines=lines, struck=False)
