"""One table's reads hold up neither commands nor another table's reads."""

import asyncio
import threading
from contextlib import AsyncExitStack

import msgspec
import pytest

from rollbook.exports import Attachment
from rollbook_domain.ledger.entry_writer import server_request
from rollbook_domain.ledger.undo import Undo
from rollbook_domain.rulebooks import RULEBOOKS
from rollbook_domain.table.clocks import CreateClock
from rollbook_server import read_queue
from rollbook_server.config import Config
from rollbook_server.errors import TooFast
from rollbook_server.installation import open_hub
from rollbook_server.json_pieces import json_pieces
from rollbook_server.read_queue import MOST_UNDER_WAY, ReadQueue, on_thread, turn_on_loop
from tests.support.damage import campaign_with
from tests.support.play import KEYRING, in_memory
from tests.support.wire import call, say, socket


async def test_a_seats_further_reads_wait_and_then_are_refused(monkeypatch):
    async def read(seat):
        async with queue.admit("c", seat, "GET"):
            under_way.append(seat)
            await done.wait()

    monkeypatch.setattr(read_queue, "MOST_WAITING", 2)
    queue, under_way, done = ReadQueue(), [], asyncio.Event()
    reads = [asyncio.create_task(read(seat)) for seat in ["ana"] * (MOST_UNDER_WAY + 2) + ["ben"]]
    await asyncio.sleep(0)
    assert under_way == ["ana"] * MOST_UNDER_WAY + ["ben"]
    with pytest.raises(TooFast, match="2 requests waiting"):
        await read("ana")
    done.set()
    await asyncio.gather(*reads, read("ana"))
    assert under_way.count("ana") == MOST_UNDER_WAY + 3


async def test_tables_share_the_loop_equally_however_many_of_their_seats_read():
    async def read(campaign, seat):
        async with queue.admit(campaign, seat, "GET"):
            while len(turns) < 100:
                await turn_on_loop()
                turns.append(campaign)

    queue, turns = ReadQueue(), []
    await asyncio.gather(*(read("crowded", str(seat)) for seat in range(30)), read("quiet", "s1"))
    assert 45 <= turns[:100].count("quiet") <= 55


async def test_an_undo_waits_for_no_reader_and_a_reader_for_no_other_table(tmp_path):
    async def stuck(campaign, seat):
        async with hub.limits.read_queue.admit(campaign, seat, "GET"):
            await on_thread(released.wait)

    released = threading.Event()
    async with (
        open_hub(Config(tmp_path)) as hub,
        asyncio.TaskGroup() as readers,
        AsyncExitStack() as stack,
    ):
        stack.callback(released.set)
        room = await hub.room(await campaign_with(hub))
        await room.commit(lambda _: server_request("s1", CreateClock("Alarm", 4)), None)
        for seat in range(50):
            readers.create_task(stuck("crowded", str(seat)))
        await asyncio.sleep(0)
        async with asyncio.timeout(30), hub.limits.read_queue.admit(room.campaign, "s1", "GET"):
            assert (await room.history.state_at(1)).seq == await on_thread(int, "1")
        for campaign in range(50):
            readers.create_task(stuck(str(campaign), "s1"))
        await asyncio.sleep(0)
        async with asyncio.timeout(30):
            assert (await room.commit(lambda _: server_request("s1", Undo(2)), None)).struck == {2}


async def test_reads_that_are_refused_or_long_give_their_places_back(table):
    for _ in range(20):
        await table.ana.send(say("é" * 10_000))
    routes = ["entries", "rolls/1", "export", "view?at=999"] * (MOST_UNDER_WAY + 1)
    answers = await asyncio.gather(*(call(table.ana, "GET", route) for route in routes))
    assert [answer.status_code for answer in answers] == [200, 404, 200, 404] * (MOST_UNDER_WAY + 1)
    assert len(answers[0].json()["entries"]) == await table.head()


async def test_a_large_snapshot_comes_whole_and_before_what_is_played_meanwhile(table):
    for _ in range(8):
        await table.gm.send({"type": "add_note", "title": "Lore", "text": "🎲" * 10_000})
    playing = asyncio.gather(*(table.ben.send(say("Hi")) for _ in range(10)))
    async with socket(table.ana) as ana:
        await ana.reach(max(await playing))
        assert ana.view == await table.ana.view()


@pytest.mark.parametrize("ruleset", RULEBOOKS)
def test_json_in_pieces_is_the_same_json(ruleset):
    stage = in_memory(ruleset)
    stage.perform(RULEBOOKS[ruleset].ruleset.demo, KEYRING.public_key)
    value = {
        "views": [stage.views.of(stage.gm), stage.views.light(stage.gm, ("notes", "boards"))],
        "entries": [record.entry for record in stage.records[:5]],
        "files": [Attachment("\0", "", bytes(range(256)) * size) for size in (0, 1, 2000)],
    }
    for depth in range(8):
        assert b"".join(json_pieces(value, depth)) == msgspec.json.encode(value)
    assert max(map(len, json_pieces(value, 3))) <= 256 * 1024
    many = {"offers": dict.fromkeys(map(str, range(5_000)), "offer")}
    assert max(map(len, json_pieces(many, 1))) < 100


async def test_a_reader_that_brings_a_room_up_to_date_does_so_ahead_of_other_readers(tmp_path):
    """It holds the room's lock meanwhile, so commands would wait for whatever it waits for."""
    async with open_hub(Config(tmp_path)) as hub:
        room = await hub.room(await campaign_with(hub))
        before = room.state
        await room.commit(lambda _: server_request("s1", CreateClock("Alarm", 4)), None)
        await room.commit(lambda _: server_request("s1", Undo(2)), None)
        await room.history.snapshots.save([before])
        room.state, room.in_doubt, released = before, True, threading.Event()
        async with hub.limits.read_queue.admit(room.campaign, "s1", "GET"):
            stuck = asyncio.gather(on_thread(released.wait), on_thread(released.wait))
            try:
                await asyncio.wait_for(room.refresh(), 30)
            finally:
                released.set()
                await stuck
        assert room.state.struck == {2}
