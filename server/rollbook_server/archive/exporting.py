"""Writing the export file, as one seat may see it."""

from collections.abc import AsyncIterator

from rollbook_domain.ledger.entries import FORMAT, encode_entry, header_of, readable, redact
from rollbook_server.live.room import Room

_CHUNK_BYTES = 64 * 1024


async def export_lines(room: Room, seat: str) -> AsyncIterator[bytes]:
    """Whole lines, a few at a time. Play may go on; the file ends where it stood at the start."""
    state = room.state
    is_gm = state.table.is_gm(seat)
    opening = {"format": "rollbook", "version": FORMAT, "campaign": room.campaign}
    chunk = bytearray(encode_entry(opening) + b"\n")
    async for entry in room.history.entries(0, state.seq):
        chunk += encode_entry(redact(entry, readable(header_of(entry), seat, is_gm))) + b"\n"
        if len(chunk) > _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk + encode_entry({"checkpoint": room.checkpoint(state)}) + b"\n")
