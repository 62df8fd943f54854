"""Snapshots hold each large thing once, are thinned, and are rebuilt when they are damaged."""

import asyncio
import random

import pytest

from rollbook_domain.ledger.entries import encode_entry
from rollbook_server.campaigns import snapshots
from rollbook_server.campaigns.history import History
from rollbook_server.config import Config
from rollbook_server.stores import open_store, snapshot_rows
from rollbook_server.stores.store import Row
from tests.support.play import Play

TEXT = random.Random(1).randbytes(5000).hex()


@pytest.fixture(scope="module")
def play():
    """A note that never changes, and a token that is somewhere else in each snapshot."""
    play = Play()
    play.when({"type": "add_note", "title": "Lore", "text": TEXT})
    play.when({"type": "add_npc", "name": "Oda", "gm_notes": "A spy"})
    board = {"board": f"board{play.when({'type': 'create_board', 'name': 'Yard'}).seq}"}
    play.when({"type": "draw_stroke", **board, "points": list(range(1000))})
    token = f"token{play.when({'type': 'place_token', **board, 'name': 'Ghoul'}).seq}"
    while play.state.seq < 1000:
        play.when({"type": "move_token", **board, "token": token, "x": play.state.seq, "y": 1})
    return play


@pytest.fixture(params=["sqlite", "postgresql"])
def config(request, tmp_path):
    shared = request.param == "postgresql"
    return Config(tmp_path, database=request.getfixturevalue("database_url") if shared else None)


@pytest.fixture
async def store(config, play):
    store = await open_store(config)
    await store.begin("c", "rebels", 0)
    await store.extend("c", [Row(r.seq, r.hash, encode_entry(r.entry)) for r in play.records])
    yield store
    await store.close()


async def saved(store):
    return [seq for (seq,) in await store.fetch("SELECT seq FROM snapshots ORDER BY seq")]


async def test_what_has_not_changed_is_stored_once_and_shared_in_memory(store, play):
    history = History(store, "c", play.rulebook)
    now = await history.state_at(1000)
    # A note, an NPC, a drawing and two indexes; then a board and an index for each snapshot.
    assert (
        len(await snapshot_rows.part_digests(store, "c")) == 5 + 2 * len(await saved(store)) == 15
    )
    ((largest,),) = await store.fetch("SELECT max(length(state)) FROM snapshots")
    assert largest < len(TEXT) / 4
    then = await history.state_at(450)
    assert then == play.states[449] == await History(store, "c", play.rulebook).state_at(450)
    assert next(then.table.notes.values()) is next(now.table.notes.values())
    assert then.table.boards["board7"].strokes is now.table.boards["board7"].strokes


async def test_old_snapshots_are_thinned_along_with_their_parts(store, play, monkeypatch):
    history = History(store, "c", play.rulebook)
    await history.state_at(999)
    monkeypatch.setattr(snapshots, "UNDO_DEPTH", 300)
    await history.snapshots.save([play.state])
    assert await saved(store) == [600, 800, 1000]
    assert len(await snapshot_rows.part_digests(store, "c")) == 5 + 2 * 3
    for seq in (450, 600, 850):
        assert await history.state_at(seq) == play.states[seq - 1]
    assert await saved(store) == [600, 800, 1000]
    assert await History(store, "c", play.rulebook).snapshots.latest(700) == play.states[599]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE snapshots SET state = substr(state, 1, length(state) - 1)",
        "UPDATE snapshots SET state = substr(state, 1, 5)",
        "UPDATE snapshot_parts SET content = (SELECT state FROM snapshots WHERE seq = 200)",
        "DELETE FROM snapshot_parts WHERE length(content) > 4000",
    ],
)
async def test_a_damaged_snapshot_is_rebuilt_from_the_log(store, play, damage, caplog):
    await History(store, "c", play.rulebook).state_at(1000)
    await store.transact([(damage, ())])
    assert await History(store, "c", play.rulebook).state_at(1000) == play.state
    assert await History(store, "c", play.rulebook).snapshots.latest(1000) == play.state
    assert caplog.messages == ["A snapshot is damaged, so it is rebuilt."]


async def test_many_parts_take_several_commits_unless_another_node_might_thin_them(
    store, play, monkeypatch
):
    monkeypatch.setattr(snapshot_rows, "_PARTS_AT_ONCE", 4)
    counts, transact = [], store.transact

    async def watched(statements):
        await transact(statements)
        counts.append((len(await snapshot_rows.part_digests(store, "c")), len(await saved(store))))

    monkeypatch.setattr(store, "transact", watched)
    await History(store, "c", play.rulebook).state_at(1000)
    assert counts == ([] if store.shared else [(4, 0), (8, 0), (12, 0)]) + [(15, 5)]
    assert await History(store, "c", play.rulebook).snapshots.latest(1000) == play.state


async def test_nothing_is_saved_for_a_campaign_that_is_deleted_meanwhile(store, play):
    saver = History(store, "c", play.rulebook).snapshots
    await asyncio.gather(saver.save([play.state]), saver.close())
    assert (await saved(store), await snapshot_rows.part_digests(store, "c")) == ([], set())
