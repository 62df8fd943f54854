"""Writing what a seat may see of the journal as a zipped Obsidian vault."""

import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from io import BytesIO, RawIOBase
from itertools import chain
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from rollbook import recaps
from rollbook.recap_pictures import Picture
from rollbook_domain.audit.recap import Recap
from rollbook_domain.table.journal.markup import FILE
from rollbook_domain.table.journal.seen import files_seen
from rollbook_server.archive.vault_layout import NOT_A_PAGE, VaultLayout, outside_code
from rollbook_server.campaigns.pacing import Pace
from rollbook_server.campaigns.queries.sessions import recap_of
from rollbook_server.campaigns.room import Room
from rollbook_server.errors import Damaged
from rollbook_server.freeing import free_in_steps
from rollbook_server.read_queue import on_thread
from rollbook_server.stores.files import load_file
from rollbook_server.stores.store import Store

_PIECE_BYTES = 256 * 1024

Maps = dict[int, Picture]  # a recap's, by their `seq`


def _member(path: str, method: int) -> ZipInfo:
    member = ZipInfo(path, time.gmtime()[:6])
    member.external_attr, member.compress_type = 0o644 << 16, method
    return member


class _Zip(RawIOBase):
    """A zip that is sent as it is written."""

    def __init__(self) -> None:
        self._unsent = BytesIO()
        self._file = ZipFile(self, "w")

    def write(self, data: Any) -> int:
        return self._unsent.write(data)

    def add(self, path: str, content: str | bytes) -> None:
        method = ZIP_DEFLATED if isinstance(content, str) else ZIP_STORED
        self._file.writestr(_member(path, method), content)

    def add_lines(self, path: str, lines: Iterable[str]) -> None:
        """For a text so long that joining and encoding it would hold the interpreter."""
        pace = Pace()
        with self._file.open(_member(path, ZIP_DEFLATED), "w") as member:
            for line in lines:
                member.write(line.encode())
                pace.give_way()

    def take(self, least: int = 0) -> bytes:
        if self._unsent.tell() < least:
            return b""
        piece, self._unsent = self._unsent.getvalue(), BytesIO()
        return piece

    def finish(self) -> bytes:
        self._file.close()
        return self.take()


async def vault_of(
    store: Store, room: Room, seat: str, maps_in: Callable[[Recap], Awaitable[Maps]]
) -> AsyncIterator[bytes]:
    views, vault = room.views, _Zip()
    table = views.state.table
    viewer = views.viewer(seat, table.is_gm(seat))
    layout = await on_thread(VaultLayout, views.cache, viewer)
    free_in_steps(vault, layout)
    # It tells Obsidian, and Rollbook, where the vault begins.
    vault.add(".obsidian/app.json", '{"attachmentFolderPath": "Attachments"}')
    # A map under fog stays covered, even if a page shows it.
    covered = {board.image for board in table.boards.values() if board.fog and not viewer.is_gm}
    attached: dict[str, str] = {}
    for digest in sorted(await on_thread(lambda: set(files_seen(table.notes, viewer)) - covered)):
        with suppress(Damaged):
            if file := await load_file(store, room.campaign, digest):
                attached[digest] = f"Attachments/{digest[:16]}.{file.media_type.partition('/')[2]}"
                await on_thread(vault.add, attached[digest], file.content)
                yield vault.take()
    pieces = _notes(vault, layout, attached)
    while piece := await on_thread(next, pieces, b""):
        yield piece
    for number in layout.sessions:
        recap = await recap_of(room, number)
        await on_thread(_add_recap, vault, layout, number, recap, await maps_in(recap))
        yield vault.take()
    yield await on_thread(vault.finish)


def _notes(vault: _Zip, layout: VaultLayout, attached: dict[str, str]) -> Iterator[bytes]:
    pace = Pace()
    for key, page in layout.pages.items():
        path = layout.paths[key]

        def beside(file: re.Match[str], up: str = "../" * path.count("/")) -> str:
            return f"]({up}{attached[file[1]]})" if file[1] in attached else file[0]

        vault.add(f"{path}.md", outside_code(FILE, beside, layout.text_of(page)) + "\n")
        if piece := vault.take(_PIECE_BYTES):
            yield piece
        pace.give_way()
    for key, npc in layout.npcs.items():
        secret = "".join(f"\n> {line}" for line in npc.gm_notes.splitlines())
        text = npc.description + (secret and f"\n\n> [!secret] The GM's notes{secret}")
        vault.add(f"{layout.paths[key]}.md", f"{NOT_A_PAGE}npc\n---\n{layout.linked(text)}\n")


def _add_recap(vault: _Zip, layout: VaultLayout, number: int, recap: Recap, maps: Maps) -> None:
    files = {picture: f"Attachments/map-{number}-{picture.name}.webp" for picture in maps.values()}
    for picture, path in files.items():
        vault.add(path, picture.content)
    addresses = {seq: f"../{files[picture]}" for seq, picture in maps.items()}
    lines = chain([f"{NOT_A_PAGE}recap\n---\n"], recaps.markdown_lines(recap, maps=addresses))
    vault.add_lines(f"{layout.paths[str(number)]}.md", lines)
