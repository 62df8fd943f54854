"""Checking an export for an import, a batch of entries at a time."""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, NamedTuple

from rollbook.errors import RollbookError
from rollbook.exports import Attachment, Faulty
from rollbook.replaying import steps
from rollbook.verify import Verifier
from rollbook_domain.ledger.timeline import Pause, no_pause
from rollbook_server.errors import Unavailable
from rollbook_server.processes import child_command, lower_priority
from rollbook_server.stores.files import MEDIA_TYPES
from rollbook_server.stores.store import Row

BATCH = 200  # entries
_BATCH_BYTES = 4 * 1024 * 1024


class Batch(NamedTuple):
    campaign: str  # the id that the export gives
    rows: list[Row]
    files: list[Attachment]
    read: int  # bytes of the file so far


def batches(file: BinaryIO, pause: Pause = no_pause) -> Iterator[Batch]:
    """The export is valid only once the last batch has been yielded. Until then this may raise."""
    verifier = Verifier(file)
    rows: list[Row] = []
    attached: list[Attachment] = []
    known: set[str] = set()
    size = 0

    def batch() -> Batch:
        read = file.tell() if file.seekable() else 0
        return Batch(verifier.export.campaign, rows, attached, read)

    for _, record, _, _, files in steps(verifier, pause):
        for new in files:
            if new.media_type in MEDIA_TYPES:
                known.add(new.digest)
                attached.append(new)
                size += len(new.content)
        if any(digest not in known for event in record.events for digest in event.attachments()):
            raise Faulty(f"entry {record.seq}: the image that it shows is missing")
        rows.append(Row(record.seq, record.hash, verifier.stored))
        size += len(verifier.stored)
        if record.seq % BATCH == 0 or size > _BATCH_BYTES:
            yield batch()
            rows, attached, size = [], [], 0
    if verifier.withheld:
        raise Faulty(
            f"entry {verifier.withheld}: its secrets are left out, so this is a player's copy. "
            "Import the GM's export"
        )
    if rows:
        yield batch()


@contextmanager
def batches_from_child(file: BinaryIO) -> Iterator[Iterator[Batch]]:
    """`batches` in another process, so that it doesn't compete with live play for one core."""
    command = child_command(__name__)
    with subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE) as child:

        def received() -> Iterator[Batch]:
            assert child.stdout is not None
            while True:
                try:
                    sent = pickle.load(child.stdout)
                except (EOFError, pickle.UnpicklingError):
                    raise Unavailable("The check of the export stopped before its end.") from None
                if sent is None:
                    return
                if isinstance(sent, RollbookError):
                    raise sent
                yield sent

        try:
            yield received()
        finally:
            child.kill()


def serve_parent() -> None:
    def send(thing: object) -> None:
        pickle.dump(thing, out)
        out.flush()

    lower_priority()
    gc.freeze()
    gc.set_threshold(50_000)  # it keeps thousands of entries, and makes few cycles
    with suppress(BrokenPipeError, KeyboardInterrupt), os.fdopen(os.dup(1), "wb") as out:
        try:
            for batch in batches(sys.stdin.buffer):
                send(batch)
            send(None)
        except RollbookError as error:
            send(error)
