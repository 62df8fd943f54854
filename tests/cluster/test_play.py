"""Two nodes are one server."""

import asyncio
import re
from io import BytesIO

import asyncpg
import msgspec
import pytest

import rollbook
from rollbook.verify import verify
from rollbook_domain.rulebooks import DEMOS
from tests.support.images import picture
from tests.support.nodes import at, bodies, metrics_of, nodes
from tests.support.servers import HOST_KEY, seated
from tests.support.services import channels, eventually
from tests.support.wire import call

ROLL = {"type": "roll_dice", "expression": "3d6"}


def say(text, **more):
    return {"type": "say", "text": text, **more}


def part(entry, kind):
    return next(body for body in bodies(entry) if body["type"] == kind)


async def entry_at(seat, seq):
    return [entry async for entry in seat.entries(seq - 1)][0]  # noqa: RUF015


async def refusal(sending):
    with pytest.raises(rollbook.Refused) as refused:
        await sending
    return refused.value


async def test_a_roll_reaches_the_other_node_through_redis(pair, apart):
    async with apart.gm.live() as gm, apart.ana.live() as ana:
        await gm.until(lambda view: apart.ana.id in gm.online)
        before = (await metrics_of(pair[1])).get("rollbook_followed_entries_total:redis", 0)
        seqs = [await gm.send(ROLL) for _ in range(10)]
        await ana.reach(seqs[-1])
        updates = aiter(ana)
        heard = [(await anext(updates)).entry for _ in seqs]
        await updates.aclose()
        assert ana.view == await apart.ana.view()
    assert heard == [entry async for entry in apart.ana.entries(seqs[0] - 1)]
    assert (await metrics_of(pair[1]))["rollbook_followed_entries_total:redis"] > before


async def test_commands_sent_at_once_on_both_nodes_are_each_stored_once_and_take_turns(apart):
    async with apart.gm.live() as gm, apart.ana.live() as ana:
        await gm.until(lambda view: apart.ana.id in gm.online)
        texts = [f"{who} {n}" for who in ("gm", "ana") for n in range(150)]
        seqs = await asyncio.gather(*((gm if "gm" in t else ana).send(say(t)) for t in texts))
    log = {entry.seq: bodies(entry)[1] async for entry in apart.gm.entries(3)}
    assert log == {seq: say(text) for seq, text in zip(seqs, texts, strict=True)}
    gms, anas = seqs[:150], seqs[150:]
    assert (gms, anas) == (sorted(gms), sorted(anas))
    assert max(gms[0], anas[0]) < min(gms[-1], anas[-1])


async def test_one_id_sent_to_both_nodes_at_once_rolls_once(pair, apart):
    async with at(pair[0], apart.ana) as twin:
        for number in range(10):
            sending = [seat.send(ROLL, id=f"r{number}") for seat in (twin, apart.ana)]
            assert await asyncio.gather(*sending) == [4 + number] * 2
        assert (await refusal(twin.send(say("Other"), id="r0"))).code == "id_reused"
    assert await apart.head() == 13


async def test_one_join_sent_to_both_nodes_at_once_takes_one_seat(pair, apart):
    asked = {"invite": (await apart.gm.invite()).invite, "name": "Cat", "id": "once"}
    one, two = await asyncio.gather(*(s.post("seats", dict, asked) for s in (apart.gm, apart.ana)))
    assert (one["seat"], one["token"]) == (two["seat"], two["token"])
    assert await apart.head() == 4


async def test_presence_follows_sockets_on_either_node(apart):
    async with apart.gm.live() as gm:
        async with apart.ana.live() as ana:
            await gm.until(lambda view: gm.online == [apart.gm.id, apart.ana.id])
            await ana.until(lambda view: ana.online == [apart.gm.id, apart.ana.id])
        await gm.until(lambda view: gm.online == [apart.gm.id])


async def test_a_device_on_the_other_node_witnesses_the_gms_roll(apart):
    async with apart.gm.live() as gm, apart.ana.live():
        await gm.until(lambda view: apart.ana.id in gm.online)

        # A busy machine may miss the second that a witness is given.
        async def witnessed():
            return part(await entry_at(apart.gm, await gm.send(ROLL)), "dice_drawn")["witness"]

        assert (await eventually(witnessed))["seat"] == apart.ana.id


async def test_a_roll_that_loads_its_campaign_on_a_node_is_witnessed_too(pair):
    async def witnessed():
        async with seated(pair[0].url) as table, table.ana.live(), at(pair[1], table.gm) as gm:
            sent = await gm.post("commands", dict, {"id": "first", "command": ROLL})
            return part(await entry_at(gm, sent["seq"]), "dice_drawn")["witness"]

    assert (await eventually(witnessed))["seat"] == "s2"


@pytest.mark.parametrize("how", ["removed", "given a new link"])
async def test_a_link_that_is_ended_on_one_node_is_dead_on_the_other(pair, apart, how):
    async with apart.ana.live() as ana:
        if how == "removed":
            await apart.gm.send({"type": "remove_seat", "seat": apart.ana.id})
        else:
            token = (await apart.gm.renew_link(apart.ana.id)).token
            async with rollbook.Seat(pair[1].url, apart.campaign, token) as renewed:
                assert (await renewed.view())["you"]["seat"] == apart.ana.id
        await apart.gm.send(say("Not for her"))
        assert (await refusal(apart.ana.send(say("Still here")))).status == 401
        assert (await refusal(apart.ana.view())).status == 401
        assert (await refusal(ana.reach(4))).status == 401
        assert ana.seq == 3


async def test_an_undo_on_one_node_takes_back_what_was_done_on_the_other(pair, apart):
    async with apart.ana.live() as ana, at(pair[1], apart.gm) as gm_there:
        await gm_there.send({"type": "create_clock", "name": "Alarm", "size": 6})
        (clock,) = (await apart.gm.view())["clocks"]
        ticked = await gm_there.send({"type": "tick_clock", "clock": clock, "ticks": 2})
        undone = await apart.gm.send({"type": "undo", "seq": ticked})
        await ana.reach(undone)
        assert ana.view["clocks"][clock]["filled"] == 0
        await ana.reach(await gm_there.send({"type": "undo", "seq": undone}))
        assert ana.view["clocks"][clock]["filled"] == 2
        assert await gm_there.view() == await apart.gm.view()


async def test_a_whisper_stays_a_whisper_on_the_other_node(apart):
    async with apart.ana.live() as ana, apart.ben.live() as ben:
        await apart.gm.send(say("The duke did it", audience="gm"))
        await apart.ben.send(say("I lift the purse", audience="gm"))
        heard = {}
        for name, live in (("ana", ana), ("ben", ben)):
            updates = aiter(live)
            heard[name] = msgspec.json.encode([await anext(updates) for _ in range(2)])
            await updates.aclose()
    assert [b"duke" in heard["ana"], b"purse" in heard["ana"]] == [False, False]
    assert [b"duke" in heard["ben"], b"purse" in heard["ben"]] == [False, True]


async def test_a_message_erased_on_one_node_is_gone_from_the_other(apart):
    async with apart.ben.live() as ben:
        said = await apart.ana.send(say("My address is 4 Mill Lane"))
        assert len((await apart.ben.story(text="Mill Lane")).passages) == 1
        await ben.reach(await apart.gm.send({"type": "erase_message", "seq": said}))
    assert (await apart.ben.story(text="Mill Lane")).passages == []
    export = b"".join([piece async for piece in apart.ana.export()])
    assert b"Mill Lane" not in export
    assert verify(BytesIO(export)).export.seq == said + 1


async def test_a_page_erased_on_one_node_is_gone_from_the_other_and_the_database(
    apart, shared_database
):
    gm, ben = apart.gm, apart.ben
    sent = await call(gm, "POST", "files?as=picture&name=a.png", content=picture(size=(9, 7)))
    file = sent.json()["image"]["image"]
    page = {"type": "add_note", "title": "Plot", "text": f"Zanzibar ![](file:{file})"}
    async with ben.live() as live:
        plot, keep = await gm.send(page), await gm.send(page | {"title": "Keep", "text": "Walls"})
        edit = {"type": "edit_note", "note": f"note{keep}", "revision": keep, "title": "Keep"}
        slip = await ben.send(edit | {"text": "Walls of Zanzibar"})
        assert "Zanzibar" in (await call(ben, "GET", "search?text=zanzibar")).text
        await gm.send({"type": "erase_note", "note": f"note{plot}"})
        erase = {"type": "erase_note", "note": f"note{keep}", "revision": slip}
        await live.reach(await ben.send(erase))
    routes = ["view", f"view?at={slip}", "search?text=zanz", f"journal/pages/note{keep}/history"]
    for seat in (gm, ben):
        assert [page["text"] for page in (await seat.view())["notes"].values()] == ["Walls"]
        for route in routes:
            answer = await call(seat, "GET", route)
            assert (answer.status_code, "Zanzibar" in answer.text) == (200, False), route
        export = b"".join([piece async for piece in seat.export()])
        assert b"Zanzibar" not in export
        verify(BytesIO(export))
    database = await asyncpg.connect(shared_database)
    try:
        assert await database.fetch("SELECT 1 FROM files WHERE digest = $1", file) == []
    finally:
        await database.close()


async def test_a_campaign_forked_on_one_node_is_played_on_the_other(pair, apart):
    rolled = await apart.ana.send(ROLL)
    async with await apart.gm.fork(rolled, HOST_KEY) as gm, at(pair[1], gm) as there:
        assert (await entry_at(there, rolled)).hash == (await entry_at(apart.ana, rolled)).hash
        assert await there.send(ROLL) == (await gm.get("view", dict))["seq"]


async def test_a_node_subscribes_only_to_the_campaigns_that_it_serves(pair, redis_url):
    async with seated(pair[0].url) as table, at(pair[1], table.ana) as ana:

        def listening():
            return list(channels(redis_url, f"rollbook:*:{table.campaign}").values())

        assert await eventually(listening) == [1]
        await ana.view()
        await eventually(lambda: listening() == [2])


async def test_nodes_that_start_together_add_each_demo_once(tmp_path, database_url, redis_url):
    with nodes(tmp_path, 2, "--database", database_url, "--redis", redis_url, "--demo") as pair:
        links = [re.findall(r"#/c/(demo-\w+)/seat/(\w+)", node.output) for node in pair]
        assert links[0] == links[1]
        assert len(links[0]) == len(DEMOS)
        for campaign, token in links[0]:
            async with rollbook.Seat(pair[0].url, campaign, token) as gm, at(pair[1], gm) as twin:
                assert await gm.view() == await twin.view()
    assert ["Traceback" in node.output for node in pair] == [False, False]


async def test_a_request_for_a_seat_is_made_on_one_node_and_collected_from_the_other(apart):
    body = {"invite": apart.invite_url.rpartition("/")[2], "seat": apart.ana.id, "id": "a" * 32}
    await call(apart.ben, "POST", "seat-requests", json=body)
    grant, _ = (await apart.gm.view())["you"]["offers"][f"return-{apart.ana.id}"]
    await apart.gm.send(grant["command"])
    answers = [await call(s, "POST", "seat-requests", json=body) for s in (apart.ben, apart.gm)]
    (token,) = {answer.json()["seated"]["token"] for answer in answers}
    assert (await call(apart.gm, "GET", "view", token)).json()["view"]["you"]["seat"] == "s2"
