"""`rollbook verify`, `audit` and `replay`, which need an export and no server."""

import asyncio
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.markdown import Markdown

from rollbook import Seat, recaps, replaying, sheets
from rollbook.comparing import Comparison, compare
from rollbook.errors import RollbookError
from rollbook.exports import Faulty
from rollbook.terminal import printable
from rollbook.verify import Verifier, read_receipt
from rollbook.watch import Opened
from rollbook_domain.audit.roll_report import RollReport
from rollbook_domain.core.rolls import Roll
from rollbook_domain.core.values import listed
from rollbook_domain.ledger.keys import Checkpoint
from rollbook_domain.views.narration import Passage
from rollbook_server.cli import verify_summary
from rollbook_server.cli.common import fail, reading

File = Annotated[Path, typer.Argument(help="An export.")]
ReceiptFile = Annotated[
    Path | None, typer.Option(help="A device's receipt, to show that this is the history it saw.")
]


@contextmanager
def _checking(file: Path, receipt: Path | None = None) -> Iterator[Verifier]:
    held = verifier = None
    try:
        if receipt is not None:
            with reading(receipt, "Reading", status=2) as saved:
                held = read_receipt(saved)
        with reading(file, "Checking", status=2) as export:
            verifier = Verifier(export, held)
            yield verifier
    except Faulty as fault:
        _print([f"The export fails at {fault}."])
        # Not refused at once, since an import or a fork has the same history under another id.
        if verifier and held and (seen := held.checkpoint):
            _print(verify_summary.mixed_up(seen.campaign, verifier.export.campaign))
        raise typer.Exit(1) from None
    except RollbookError as error:
        fail(str(error), 2)


def verify(
    file: File,
    receipt: ReceiptFile = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="LINK", help="A seat's link, to compare what its server shows with the log."
        ),
    ] = None,
) -> None:
    """Check an export. Exits 0 if it passes, 1 if it fails, and 2 if it can't be checked."""
    with _checking(file, receipt) as verifier:
        for _ in verifier:
            pass
    _print(verify_summary.summary(verifier))
    if receipt is None:
        print("The file is consistent. To check that it is the history you saw, add --receipt.")
    else:
        print("It is the history that the receipt's device saw.")
    if against is not None and verifier.export.checkpoint is not None:
        _compare(against, verifier.export.checkpoint)


def _compare(link: str, end: Checkpoint) -> None:
    async def compared() -> Comparison:
        async with Seat.from_link(link, patience=0) as seat:
            return await compare(seat, end)

    try:
        comparison = asyncio.run(compared())
    except Faulty as fault:
        _print([f"The server's own log fails at {fault}."])
        raise typer.Exit(1) from None
    except RollbookError as error:
        fail(str(error), 2)
    _print(verify_summary.compared(comparison))
    if comparison.differences:
        raise typer.Exit(1)


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line.replace("\n", " ")))


def audit(
    file: File,
    seq: Annotated[int, typer.Option(help="The roll's entry.")],
    receipt: ReceiptFile = None,
) -> None:
    """Check an export, and explain one roll in it."""
    with _checking(file, receipt) as verifier:
        report = replaying.report_on(verifier, seq)
    lines = list(_explain(report))
    lines += [
        f"Worth asking about: {doubt.message}." for doubt in verifier.doubts if doubt.seq == seq
    ]
    _print(lines)


def _explain(report: RollReport) -> Iterator[str]:
    passage, names = report.passage, report.names
    when = datetime.fromtimestamp(passage.at / 1000, UTC)
    sender = names.get(passage.seat or "", "someone")
    yield f"Entry {passage.seq}, sent by {sender} on {when:%Y-%m-%d at %H:%M:%S} UTC"
    yield from _told(passage)
    for roll in report.rolls:
        yield from _explain_roll(roll, names)
    yield from ("", "Proof", f"  {report.meaning}")
    for draw in Opened.of(report.entry).draws:
        yield f"  commitment  {report.commitment}"
        yield f"  secret      {draw.secret}  (it hashes to the commitment)"
        yield f"  nonce       {draw.nonce}  (from the {draw.nonce_by})"
        if draw.witness is not None:
            yield f"  witness     {draw.witness.nonce}  ({names.get(draw.witness.seat)}'s device)"
        yield f"  These give the dice {' '.join(str(die.face) for die in draw.dice)}, as recorded."
    later = {
        "What followed": report.followed,
        "Their next roll": [report.next_roll] if report.next_roll else [],
        "Said or done about it": report.mentions,
    }
    for heading, passages in later.items():
        if passages:
            yield from ("", heading)
            for other in passages:
                yield from _told(other)


def _explain_roll(roll: Roll, names: dict[str, str]) -> Iterator[str]:
    stakes = roll.stakes
    yield from ("", " — ".join(filter(None, (names.get(stakes.who), stakes.title))))
    rows = {
        "stakes": "; ".join(stakes.notes),
        "agreed by": listed(names.get(seat, "someone") for seat in stakes.agreed),
        "made up of": ", ".join(f"{source.label} {source.amount:+}" for source in stakes.sources),
        "odds": ", ".join(f"{chance.outcome} {chance.chance:.1%}" for chance in stakes.odds),
        "dice": recaps.faces_of(roll),
        "total": "" if roll.total is None else str(roll.total),
        "outcome": roll.outcome,
    }
    yield from (f"  {label:12}{value}" for label, value in rows.items() if value)


def _told(passage: Passage) -> Iterator[str]:
    for line in passage.lines:
        yield f"  #{passage.seq}  {line.text}" + ("  (undone)" if passage.struck else "")


class Style(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"


def replay(
    file: File,
    session: Annotated[int | None, typer.Option(help="By default, all of them.")] = None,
    style: Annotated[
        Style | None,
        typer.Option("--format", case_sensitive=False, help="By default, as the output is named."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o")] = None,
    secrets: Annotated[
        bool, typer.Option("--secrets", help="Include whatever secrets the export holds.")
    ] = False,
    show_sheets: Annotated[
        bool, typer.Option("--sheets", help="Print the sheets and the base, and no recaps.")
    ] = False,
    at: Annotated[
        int | None, typer.Option(metavar="SEQ", help="With --sheets: as they were after an entry.")
    ] = None,
) -> None:
    """Tell an export's sessions again, or print its sheets as the log has them."""
    if show_sheets:
        if session is not None or style is not None:
            fail("--sheets prints one moment as text, so it takes no --session or --format.", 2)
        with _checking(file) as verifier:
            lines = sheets.as_text(*replaying.state_at(verifier, at), secrets)
            _write((line + "\n" for line in lines), output)
        return
    if at is not None:
        fail("--at goes with --sheets. For part of the story, use --session.", 2)
    named_html = output is not None and output.suffix.lower() in (".html", ".htm")
    # Checked first, so that nothing is told from a file that turns out not to hold.
    with _checking(file) as verifier:
        edits = replaying.edits_in(verifier)
    with _checking(file) as verifier:
        told = replaying.recaps(verifier, session, secrets, edits)
        if style is None and output is None and sys.stdout.isatty():
            for recap in told:
                Console().print(Markdown(recaps.as_markdown(recap), hyperlinks=False))
            return
        is_html = named_html if style is None else style is Style.HTML
        pieces = recaps.as_html(told) if is_html else (recaps.as_markdown(r) + "\n" for r in told)
        _write(pieces, output)


def _write(pieces: Iterable[str], output: Path | None) -> None:
    try:
        target = output.expanduser().open("wb") if output else nullcontext(sys.stdout.buffer)
    except OSError as error:
        fail(f"Rollbook can't write {output}: {error.strerror}.", 2)
    with target as file:
        file.writelines(printable(piece).encode() for piece in pieces)
