"""A light socket is sent only what it follows, and is otherwise like any other."""

import json

import pytest
from websockets.asyncio.client import connect

from rollbook_server.sockets.outbox import MOST_UNSENT_BYTES, Outbox
from rollbook_server.stores.store import Bearer
from tests.support import wire
from tests.support.wire import call, refusal, say, undo

LONG = "Łódź " * 1999 + "end"


async def add(gm, kind, **fields):
    tag = "create_board" if kind == "board" else f"add_{kind}"
    return f"{kind}{await gm.send({'type': tag, **fields})}"


async def light_view(seat, following, at=""):
    route = f"view?light=1&follow={','.join(following)}&at={at}"
    return (await call(seat, "GET", route)).json()["view"]


async def test_a_light_join_holds_no_note_npc_or_board_until_it_is_followed(table):
    note = await add(table.gm, "note", title="The vault", text=LONG)
    npc = await add(table.gm, "npc", name="Old Oda", description=LONG)
    board = await add(table.gm, "board", name="The yard")
    async with wire.socket(table.gm, light=True) as gm:
        joined = json.dumps(gm.frames)
        assert [word for word in ("vault", "Oda", "yard", note, npc) if word in joined] == []
        assert (gm.view["has_boards"], gm.view["current_board"]) == (True, board)
        await gm.follow("notes", "boards", board, note, "note0")
        assert gm.view["note_list"][note]["title"] == "The vault"
        picture = {"image": None, "width": 1600, "height": 1200, "uncovered": None}
        assert gm.view["board_list"] == {board: {"name": "The yard", "secret": False, **picture}}
        whole = await table.gm.view()
        assert (gm.view["npc_list"], gm.view["boards"]) == (None, whole["boards"])
        del whole["you"]["offers"][npc]
        assert gm.view["you"] == whole["you"]
        assert "end" not in gm.view["note_list"][note].values()
        await gm.follow()
        assert gm.view == gm.frames[0]["view"]


async def test_a_light_view_is_patched_resumed_and_replayed_like_a_whole_one(table):
    gm, head = table.gm, await table.head()
    board, note = f"board{head + 1}", f"note{head + 2}"
    following = sorted(["notes", "npcs", "boards", board, note])
    async with (
        wire.socket(table.ana, light=True, follow=following) as away,
        wire.socket(table.ana, light=True, follow=following) as live,
        wire.socket(table.ana) as whole,
    ):
        seen = {}
        for command in [
            {"type": "create_board", "name": "Yard", "audience": "gm"},
            {"type": "add_note", "title": "Plot", "text": LONG, "audience": "gm"},
            {"type": "show_note", "note": note, "readers": [table.ana.id, table.ben.id]},
            {"type": "present_board", "board": board},
            {"type": "place_token", "board": board, "name": "Ghoul"},
            {"type": "add_npc", "name": "Oda"},
            undo(head + 3),
            undo(head + 7),
            {"type": "hide_board", "board": board},
        ]:
            await live.reach(seq := await gm.send(command))
            await whole.reach(seq)
            seen[seq] = live.view
            assert live.view == await light_view(table.ana, following)
            assert whole.view == await table.ana.view()
        assert [note in view["note_list"] for view in seen.values()] == [0, 0, 1, 1, 1, 1, 0, 1, 1]
        assert seen == {seq: await light_view(table.ana, following, seq) for seq in seen}
        async with wire.socket(table.ana, away, light=True, follow=following) as resumed:
            assert "snapshot" not in resumed.kinds()
            assert resumed.view == live.view
        await live.reach(await gm.send({"type": "set_role", "seat": table.ana.id, "role": "gm"}))
        assert live.view == await light_view(table.ana, following)
        assert list(live.view["boards"]) == [board]


async def test_a_body_is_fetched_by_its_revision_compressed_and_for_good(table):
    note = await add(table.gm, "note", title="Clues", text=LONG)
    npc = await add(table.gm, "npc", name="Oda", description="Tall", gm_notes="A spy")
    lists = await light_view(table.ana, ["notes", "npcs"])
    route = f"notes/{note}/{lists['note_list'][note]['body']}"
    got = await call(table.ana, "GET", route)
    assert got.json() == {"text": LONG}
    assert got.headers["content-encoding"] == "gzip"
    assert got.headers["cache-control"] == "private, max-age=31536000, immutable"
    assert "authorization" in got.headers["vary"].lower()
    got = await call(table.ana, "GET", f"npcs/{npc}/{lists['npc_list'][npc]['body']}")
    assert got.json() == {"description": "Tall", "gm_notes": ""}
    edit = {"note": note, "revision": int(note[4:]), "title": "Clues", "text": "None"}
    seq = await table.gm.send({"type": "edit_note", **edit})
    gone = await call(table.ana, "GET", route)
    assert (refusal(gone), gone.headers["cache-control"]) == ((404, "not_found"), "no-store")
    assert (await call(table.ana, "GET", f"{route}?at={seq - 1}")).json() == {"text": LONG}


async def test_only_a_light_socket_gets_a_large_frame_in_pieces(table):
    async with wire.socket(table.ana, light=True) as light, wire.socket(table.ana) as whole:
        seq = await table.gm.send(say(LONG))
        assert await light.until("update") == await whole.until("update")
        assert ("large" in light.kinds(), "large" in whole.kinds(), light.seq) == (True, False, seq)


@pytest.mark.parametrize("query", ["follow=notes", "light=1&follow=" + "a," * 501])
async def test_following_too_much_or_with_a_whole_view_is_refused(table, query):
    assert refusal(await call(table.ana, "GET", f"view?{query}")) == (400, "malformed")


async def test_a_whole_socket_is_told_that_it_follows_nothing(table):
    async with wire.socket(table.ana) as socket:
        await socket.send({"type": "follow", "subjects": ["notes"]})
        assert '"light": true' in (await socket.answer())["error"]["message"]
    async with connect(wire.address(table.ana)) as connection:
        await connection.send(json.dumps({"type": "hello", "token": "a", "follow": ["notes"]}))
        assert '"light": true' in json.loads(await connection.recv())["error"]["message"]


class Unread(list):
    write = list.append

    def unsent(self):
        return sum(map(len, self))


async def test_a_snapshot_does_not_count_against_its_client_but_what_follows_does():
    outbox = Outbox(Unread(), Bearer("s1", 1), witness=False)
    await outbox.send_ahead([bytes(3 * MOST_UNSENT_BYTES)])
    outbox.open()
    for _ in range(3):
        outbox.push(bytes(MOST_UNSENT_BYTES // 2))
    assert not outbox.closed.done()
    outbox.push(b"{}")
    assert outbox.closed.result()[0] == 4408


async def test_a_large_answer_to_follow_counts_only_if_the_last_is_still_unread():
    unread = Unread()
    outbox = Outbox(unread, Bearer("s1", 1), witness=False)

    async def follow():
        outbox.hold()
        await outbox.send_ahead([bytes(2 * MOST_UNSENT_BYTES)], asked=True)
        outbox.open()
        outbox.push(b"{}")

    for _ in range(3):
        unread.clear()
        await follow()
    assert not outbox.closed.done()
    await follow()
    assert outbox.closed.result()[0] == 4408
