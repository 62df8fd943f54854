"""Replaying an export with no server: recaps, and the report on one roll."""

from collections.abc import Iterator, Sequence

from rollbook.errors import RollbookError
from rollbook.exports import Attachment, Faulty
from rollbook.verify import Verifier
from rollbook_domain.audit.recap import UNEDITED, Edits, Recap, RecapBuilder, title_of
from rollbook_domain.audit.roll_report import RollReport, RollReportBuilder
from rollbook_domain.core.state import WRAP_UP_REACH, Session
from rollbook_domain.ledger.records import Record, State
from rollbook_domain.ledger.rulebook import Rulebook
from rollbook_domain.ledger.timeline import REDO_DEPTH, Pause, no_pause
from rollbook_domain.table.chronicle import ProseWritten

Step = tuple[Rulebook, Record, State, State]


def steps(
    verifier: Verifier, pause: Pause = no_pause
) -> Iterator[tuple[Rulebook, Record, State, State, list[Attachment]]]:
    """Each verified entry, with the states before and after it."""
    verifier.pause, before = pause, None
    for _, record, files in verifier:
        rulebook, playback = verifier.rulebook, verifier.playback
        if record is None or rulebook is None or playback is None:
            raise Faulty("entry 1: it doesn't start a campaign")
        if playback.broken:
            raise Faulty(f"entry {playback.broken}: it can't follow from the play before it")
        after = playback.timeline.state
        yield rulebook, record, before or rulebook.initial, after, files
        before = after
        pause()
    if verifier.playback is not None:
        verifier.playback.timeline.forget(pause)


def _by_session(verifier: Verifier) -> Iterator[tuple[Session | None, Step]]:
    """Each entry with its session. What follows an end is held while a wrap-up may yet claim it."""
    held: list[Step] = []
    for rulebook, record, before, after, _ in steps(verifier):
        latest = after.table.sessions[-1] if after.table.sessions else None
        if latest is not None and latest.first == record.seq:
            yield from ((None, step) for step in held)
            held = []
        held.append((rulebook, record, before, after))
        within = latest is not None and latest.last in (None, record.seq)
        if within or len(held) >= WRAP_UP_REACH:
            yield from ((latest if within else None, step) for step in held)
            held = []
    yield from ((None, step) for step in held)


def edits_in(verifier: Verifier) -> Edits:
    """The stars, prose and omissions at the end of the file, all of which it verifies."""
    texts, state = dict[int, str](), None
    for step in steps(verifier):
        state = step[3]
        _keep_prose(step[1], texts)
    return Edits.of(state.table, texts) if state else UNEDITED


def _keep_prose(record: Record, texts: dict[int, str]) -> None:
    if prose := record.find(ProseWritten):
        texts[record.seq] = prose.text


def recaps(
    verifier: Verifier, session: int | None, secrets: bool, edits: Edits | None = None
) -> Iterator[Recap]:
    """One session's recap or, with none named, one for each session and for the play between.

    Without `edits`, from `edits_in`, each of several recaps lacks any made long after its session.
    """
    texts: dict[int, str] = {}
    open_stretch: RecapBuilder | None = None
    # A recap waits for as long as a later undo could still strike part of it.
    ended: list[tuple[int, RecapBuilder]] = []
    state, began = None, None
    for playing, (rulebook, record, before, state) in _by_session(verifier):
        if began != (began := playing.first if playing else 0):
            ended += [(record.seq, open_stretch)] if open_stretch else []
            between = "Between sessions" if state.table.sessions else "The story so far"
            title = title_of(playing) if playing else between
            wanted = session is None or (playing is not None and playing.number == session)
            open_stretch = RecapBuilder(rulebook, before, title, secrets) if wanted else None
        if open_stretch is not None:
            open_stretch.take(record, before, state)
        _keep_prose(record, texts)
        while session is None and ended and ended[0][0] + REDO_DEPTH < record.seq:
            yield from _told([ended.pop(0)[1]], state, edits or Edits.of(state.table, texts))
    if state is not None:
        if session is not None and not 1 <= session <= len(state.table.sessions):
            raise RollbookError(
                f"There is no session {session}: it has {len(state.table.sessions)}."
            )
        left = [*(stretch for _, stretch in ended), open_stretch]
        yield from _told(left, state, edits or Edits.of(state.table, texts))


def _told(stretches: Sequence[RecapBuilder | None], state: State, edits: Edits) -> Iterator[Recap]:
    for stretch in filter(None, stretches):
        recap = stretch.recap(state.struck, edits)
        if recap.story or recap.title.startswith("Session"):
            yield recap


def state_at(verifier: Verifier, seq: int | None = None) -> tuple[Rulebook, State]:
    """After an entry, or the last. It verifies the whole file before it returns."""
    found = None
    for rulebook, record, _, state, _ in steps(verifier):
        if seq in (None, record.seq):
            found = rulebook, state
    if found is None:
        raise _no_entry(seq, verifier)
    return found


def report_on(verifier: Verifier, seq: int) -> RollReport:
    """It verifies the whole file before it returns the report."""
    builder = None
    struck = frozenset[int]()
    for rulebook, record, before, after, _ in steps(verifier):
        struck = after.struck
        if record.seq == seq:
            builder = RollReportBuilder(rulebook, (None, True), record, before)
        elif builder is not None:
            builder.take(record, before, after)
    if builder is None:
        raise _no_entry(seq, verifier)
    if not builder.is_roll:
        raise RollbookError(f"Entry {seq} isn't a roll.")
    return builder.report(struck)


def _no_entry(seq: int | None, verifier: Verifier) -> RollbookError:
    return RollbookError(f"There is no entry {seq}: the log runs from 1 to {verifier.export.seq}.")
