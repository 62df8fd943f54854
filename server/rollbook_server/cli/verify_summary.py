"""The summary that `rollbook verify` prints for a valid export."""

from collections.abc import Iterator

from rollbook.comparing import Comparison
from rollbook.fingerprints import fingerprint
from rollbook.playback import Playback
from rollbook.verify import Verifier
from rollbook_domain.core.values import counted
from rollbook_domain.ledger.versions import RULES_VERSION

_KINDS_OF_ROLL = {
    "witnessed": "witnessed",
    "device": "with a device's nonce",
    "server": "with the server's nonce",
    "hand": "entered by hand",
    "secret": "secret",
}


def summary(verifier: Verifier) -> Iterator[str]:
    rolls, playback = verifier.rolls, verifier.playback
    kinds = [f"{rolls[kind]:,} {words}" for kind, words in _KINDS_OF_ROLL.items() if rolls[kind]]
    detail = f" ({', '.join(kinds)})" if kinds else ""
    entries = _entries(verifier.export.seq)
    yield f"The export passes. It has {entries} and {counted(rolls.total(), 'roll')}{detail}."
    if playback is None:
        yield "It names no game, so its dice were checked but not their outcomes."
    else:
        yield from _decided(verifier, playback)
        yield from _corrections(playback)
        yield from _fingerprints(playback)
    for doubt in verifier.doubts:
        yield f"Worth asking about, at {doubt}."


def compared(comparison: Comparison) -> Iterator[str]:
    seat, seq = comparison.seat, comparison.seq
    if comparison.differences:
        yield f"The server shows {seat} something else than the log gives, at entry {seq}:"
        yield from (f"  {difference}" for difference in comparison.differences)
    else:
        yield f"The server has this history, and shows {seat} what the log gives at entry {seq}."
    if comparison.rules < RULES_VERSION:
        yield (
            f"Worth asking about: the server runs version {RULES_VERSION} of the rules, and its "
            f"log still claims version {comparison.rules}. That is true only if nothing has been "
            "played since the server was updated. Say something at the table, and check again."
        )


def mixed_up(receipts: str, exports: str) -> Iterator[str]:
    """Both are campaigns' ids."""
    if receipts != exports:
        yield (
            f"But the receipt is from another campaign ({receipts}) than the export ({exports}). "
            "Unless one is an import or a fork of the other, try again with the right receipt."
        )


def _entries(count: int) -> str:
    return counted(count, "entry", "entries")


def _decided(verifier: Verifier, playback: Playback) -> Iterator[str]:
    counts = playback.counts
    if counts["decided"]:
        yield f"Decided again, with the same outcome: {_entries(counts['decided'])}."
    if counts["older"]:
        yield (
            f"Not decided again: {_entries(counts['older'])} of older rules than version "
            f"{RULES_VERSION}. Their rolls were checked, but not their changes to the sheets."
        )
    if counts["closed"]:
        kind = "secret or erased" if verifier.withheld else "erased"
        yield f"Not decided again: {_entries(counts['closed'])}, {kind}."
    if verifier.withheld:
        yield f"This is a player's copy: it lacks secrets, from entry {verifier.withheld} on."
    if counts["unsettled"]:
        yield f"Can't be settled without the GM's secrets: {_entries(counts['unsettled'])}."
        yield "That is usual in a player's copy. The GM's export can settle them:"
        yield from (f"  {unsettled}" for unsettled in playback.unsettled)
        yield from _rest(counts["unsettled"] - len(playback.unsettled))


def _corrections(playback: Playback) -> Iterator[str]:
    if not playback.corrected:
        yield "It shows no corrections by a GM."
        return
    yield f"It shows {counted(playback.corrected, 'correction')} by a GM, as the rules allow:"
    for made in playback.corrections:
        yield f"  entry {made.seq}, by {made.by}{_undone(playback, made.seq)}: {made.told}"
    yield from _rest(playback.corrected - len(playback.corrections))


def _fingerprints(playback: Playback) -> Iterator[str]:
    if playback.session_ends:
        yield "The log's fingerprint at the end of each session, to compare with others':"
    for end in playback.session_ends:
        undone = _undone(playback, end.seq)
        yield f"  session {end.number}, entry {end.seq}{undone}: {fingerprint(end.hash)}"


def _undone(playback: Playback, seq: int) -> str:
    return " (undone)" if seq in playback.timeline.state.struck else ""


def _rest(count: int) -> Iterator[str]:
    if count:
        yield f"  and {count:,} more"
