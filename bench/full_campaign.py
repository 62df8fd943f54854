"""A campaign that is filled to the limits, played through real commands and kept as a database."""

import asyncio
import json
import random
import shutil
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from bench.rig import CACHE, note
from rollbook.exports import Attachment
from rollbook_domain.core.state import Role
from rollbook_domain.core.values import NAME_LENGTH, PHRASE_LENGTH, TEXT_LENGTH
from rollbook_domain.in_memory import DAY, InMemoryCampaign
from rollbook_domain.ledger.entries import encode_entry
from rollbook_domain.ledger.entry_writer import server_request
from rollbook_domain.ledger.versions import RULES_VERSION
from rollbook_domain.rulebooks import RULEBOOKS
from rollbook_domain.table import boards, cast, clocks, drawing, npcs, safety, seats, tokens
from rollbook_domain.table.journal import bulk, markup, writing
from rollbook_domain.table.random_tables import keeping
from rollbook_server.config import Config
from rollbook_server.installation import open_hub
from rollbook_server.keyring import token_digest
from rollbook_server.stores.files import save_file
from rollbook_server.stores.store import Bearer, Row, save_token

ID = "full"
GM_TOKEN, PLAYER_TOKEN = "gm", "player"
MESSAGES, ROLLS, TABLES, SHARED_PAGES, EDITS = 600, 300, 20, 200, 20
# Wide letters, accents for a search to strip, and markup for a recap to escape.
_WORDS = ["żółć", "🎲🐉", "*épée*", "竜の巣", "<b>", "שלום", "naïve", "_ﬃ_"]


def full_campaign() -> tuple[Path, dict[str, Any]]:
    """Its data folder, and the entries and things that are worth asking about."""
    version = sha256(b"%d" % RULES_VERSION + Path(__file__).read_bytes()).hexdigest()[:16]
    folder = CACHE / f"full-{version}"
    if not (marks := folder / "marks.json").exists():
        note("  filling a campaign to its limits, to keep for later runs")
        for stale in CACHE.glob("full-*"):
            shutil.rmtree(stale)
        folder.mkdir(parents=True)
        marks.write_text(json.dumps(asyncio.run(_store(folder))))
    return folder, json.loads(marks.read_text())


async def _store(folder: Path) -> dict[str, Any]:
    chance, file = random.Random(5), BytesIO()
    Image.frombytes("RGB", (2600, 2600), chance.randbytes(3 * 2600**2)).save(file, "PNG")
    image = Attachment(sha256(file.getvalue()).hexdigest(), "image/png", file.getvalue())
    async with open_hub(Config(folder)) as hub:
        key, store = hub.keyring.dice_key(ID), hub.store
        stage = InMemoryCampaign(RULEBOOKS["rebels"], key, chance.randbytes, 18_000 * DAY)
        names = tuple(f"Player {number}" for number in range(1, seats.MOST_SEATS))
        stage.seat("Everything", "Gus", names, hub.keyring.public_key)
        marks = _Filler(stage, chance).fill(image.digest)
        await store.begin(ID, "rebels", 0)
        await store.extend(ID, [Row(r.seq, r.hash, encode_entry(r.entry)) for r in stage.records])
        await save_file(store, ID, image)
        for token, seat in ((GM_TOKEN, stage.gm), (PLAYER_TOKEN, stage.players[0])):
            bearer = Bearer(seat, stage.table.seats[seat].link)
            await store.transact([save_token(ID, token_digest(token), bearer)])
        await store.finish(ID, stage.table.name)
    return marks


class _Filler:
    def __init__(self, stage: InMemoryCampaign, chance: random.Random) -> None:
        self.stage, self.chance = stage, chance

    def fill(self, image: str) -> dict[str, Any]:
        stage = self.stage
        for number in range(seats.MOST_SEATS):
            seat, asked = f"s{stage.state.seq + 1}", seats.TakeSeat(f"Fan {number}", Role.SPECTATOR)
            stage.write(server_request(seat, asked))
        self._do("start_session")
        for seat in [*stage.players, stage.gm][: cast.MOST_IN_CAST]:
            stage.send(seat, {"type": "take_ready_made", "calling": "fighter"})
            member = list(stage.table.cast)[-1]
            self._do("rename_character", member=member, name=self._name())
        for _ in range(boards.MOST_BOARDS):
            self._board(image)
        on_boards = stage.state.seq
        for _ in range(safety.MOST_BOUNDARIES):
            self._do("add_boundary", kind="line", text=self._text(PHRASE_LENGTH))
        for _ in range(TABLES):
            rows = [self._text(100) for _ in range(keeping.MOST_ROWS)]
            self._do("add_table", name=self._name(), rows=rows)
        longest = self._journal()
        early = stage.state.seq + 1
        for _ in range(clocks.MOST_CLOCKS):
            self._do("create_clock", name=self._name(), size=8)
        for _ in range(SHARED_PAGES):
            self._do("add_note", title=self._name(), text=self._text())
        for _ in range(npcs.MOST_NPCS):
            self._do("add_npc", name=self._name(), description=self._text(), gm_notes=self._text())
        for number in range(ROLLS):
            roller = stage.players[number % 2 and number % len(stage.players)]
            roll = stage.send(roller, {"type": "roll_dice", "expression": "500d6"})
        for _ in range(MESSAGES):
            self._do("say", text=self._text())
        self._edits(longest)
        table = stage.table
        things = {name: next(iter(getattr(table, name))) for name in ("npcs", "cast")}
        things["notes"] = longest
        things["tables"] = next(iter(table.random_tables))
        marks = {"head": stage.state.seq, "early": early, "roll": roll, "on_boards": on_boards}
        return marks | things | {"image": image, "boards": list(table.boards)}

    def _journal(self) -> str:
        """Short hidden pages that all link to the longest, which links back. It gives that one."""
        stage, count = self.stage, writing.MOST_PAGES - SHARED_PAGES - 1
        links = "".join(f"[[Page {number}]] " for number in range(markup.MOST_LINKS))
        text = links + self._text(writing.PAGE_LENGTH - len(links))
        self._do("add_note", title="Longest", text=text)
        longest = f"note{stage.state.seq}"
        pages = (
            bulk.PageFile(f"Page {number}", f"[[Longest]] #tag{number} {self._text(100)}")
            for number in range(count)
        )
        for batch in bulk.WritePages(tuple(pages)).batches(stage.table):
            stage.write(server_request(stage.gm, batch))
        return longest

    def _edits(self, note: str) -> None:
        """Each is parsed whole when it is folded, and again when an earlier entry is undone."""
        stage = self.stage
        self._do("tick_clock", clock=next(iter(stage.table.clocks)), ticks=1)
        ticked = stage.state.seq
        for number in range(EDITS):
            revision, splice = stage.table.notes[note].revision, [0, 1, str(number % 10)]
            self._do("revise_note", note=note, revision=revision, splices=[splice])
        self._do("undo", seq=ticked)

    def _board(self, image: str) -> None:
        self._do("create_board", name=self._name(), image=image, width=2600, height=2600)
        board = list(self.stage.table.boards)[-1]
        for _ in range(drawing.MOST_POINTS_ON_A_BOARD // drawing.MOST_POINTS):
            points = self.chance.choices(range(2600), k=2 * drawing.MOST_POINTS)
            self._do("draw_stroke", board=board, points=points)
        for place in range(tokens.MOST_TOKENS):
            self._do("place_token", board=board, name=self._name(), x=place, y=place)

    def _do(self, kind: str, /, **fields: Any) -> None:
        self.stage.send(self.stage.gm, {"type": kind, **fields})

    def _name(self) -> str:
        return f"{self.stage.state.seq} {self._text(NAME_LENGTH - 10)}"

    def _text(self, length: int = TEXT_LENGTH) -> str:
        return " ".join(self.chance.choices(_WORDS, k=length // 3))[:length].strip()
