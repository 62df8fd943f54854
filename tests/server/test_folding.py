"""Long pages are parsed on a thread, however their entries come to be folded."""

import threading

import pytest

from rollbook_domain.ledger.entries import encode_entry
from rollbook_domain.table.journal import events
from rollbook_server.campaigns import snapshots
from rollbook_server.campaigns.history import History
from rollbook_server.config import Config
from rollbook_server.installation import open_hub
from rollbook_server.stores.store import Row
from tests.support.play import Play

LONG = "[[Yard]] " * 1000


@pytest.fixture(scope="module")
def play():
    """A short page, a long one, one that grows long, edits, and an undo from before them all."""
    play = Play()
    early = play.when({"type": "create_clock", "name": "Dawn", "size": 4}).seq
    play.when({"type": "add_note", "title": "Short", "text": "Brief"})
    for title, text, added in (("Long", LONG, "A"), ("Growing", "Small", LONG)):
        seq = play.when({"type": "add_note", "title": title, "text": text}).seq
        edit = {"type": "revise_note", "note": f"note{seq}"}
        seq = play.when(edit | {"revision": seq, "splices": [[0, 0, added]]}).seq
        play.when(edit | {"revision": seq, "splices": [[0, 1, "B"]]})
    play.when({"type": "undo", "seq": early})
    return play


async def load(hub, play, rows):
    await hub.store.extend("c", rows)
    return (await hub.room("c")).state


async def walk(hub, play, rows):
    await hub.store.extend("c", rows)
    steps = [step async for step in History(hub.store, "c", play.rulebook).walk(0, play.state.seq)]
    return steps[-1][2]


async def follow_another_node(hub, play, rows):
    room = await hub.room("c")
    await hub.store.extend("c", rows)
    await room.reach(play.state.seq)
    return room.state


async def index(hub, play, rows):
    state = await load(hub, play, rows)
    await hub.search.rebuild(await hub.room("c"))
    return state


@pytest.mark.parametrize("fold", [load, walk, follow_another_node, index])
async def test_only_short_pages_are_parsed_on_the_event_loop(tmp_path, monkeypatch, play, fold):
    on_loop, facets_of = set(), events.facets_of

    def watched(text):
        if threading.current_thread() is threading.main_thread():
            on_loop.add(text)
        return facets_of(text)

    monkeypatch.setattr(events, "facets_of", watched)
    first, *rows = (Row(r.seq, r.hash, encode_entry(r.entry)) for r in play.records)
    assert len(rows) < snapshots.EVERY
    async with open_hub(Config(tmp_path)) as hub:
        await hub.store.begin("c", play.rulebook.ruleset.name, 0)
        await hub.store.extend("c", [first])
        await hub.store.finish("c", "Folds")
        assert await fold(hub, play, rows) == play.state
    assert on_loop == {"Brief", "Small"}
