import asyncio
import re

from tests.support import wire
from tests.support.wire import bodies, post, roll


async def draw_at(seat, seq):
    return bodies((await wire.entries(seat, seq - 1))[0], "dice_drawn")[0]


async def test_the_gms_rolls_are_witnessed_by_the_others_in_rotation(table):
    async with table.gm.live() as gm, table.ana.live() as ana, table.ben.live() as ben:
        draws = [await draw_at(table.gm, await gm.send(roll("9d6"))) for _ in range(4)]
        assert [draw["witness"]["seat"] for draw in draws] == [table.ana.id, table.ben.id] * 2
        assert all([die["face"] for die in d["dice"]] == wire.faces_of(d) for d in draws)
        seq = await ana.send(roll())
        assert (await draw_at(table.gm, seq))["witness"] is None
        await ben.reach(seq)
        assert gm.device.findings == ana.device.findings == ben.device.findings == []
    proofs = [passage.proof for passage in (await table.ben.story(limit=2)).passages]
    assert proofs == ["witnessed", "device"]


async def test_two_seats_rolling_at_once_witness_each_other(table):
    await table.gm.send({"type": "set_dice_settings", "witnessing": "everyone", "hand_dice": False})
    async with table.ana.live() as ana, table.ben.live() as ben:
        seqs = await asyncio.gather(ana.send(roll()), ben.send(roll()))
        witnesses = [(await draw_at(table.gm, seq))["witness"]["seat"] for seq in seqs]
    assert witnesses == [table.ben.id, table.ana.id]


async def test_a_secret_roll_shows_its_witness_that_the_answer_was_used(table):
    async with table.ana.live() as ana:
        await ana.reach(seq := await table.gm.send(roll(audience="gm")))
    (entry,) = await wire.entries(table.ana, seq - 1)
    (told,) = bodies(entry, "secret_roll_witnessed")
    assert told["witness"]["nonce"] == ana.device.receipt.witnessed[0].nonce
    assert {"digest": told["digest"]} in entry["parts"]
    assert (ana.device.findings, ana.device.unused) == ([], [])


async def test_a_silent_witness_holds_up_one_roll_briefly_and_nothing_else(table):
    async with wire.socket(table.ana, witness=True) as ana:
        rolling = asyncio.create_task(table.gm.send(roll()))
        request = await ana.until("witness_request")
        assert request["commitment"] == (await table.gm.view())["you"]["commitment"]
        assert request.keys() == {"type", "id", "seat", "commitment", "pledge"}
        assert re.fullmatch("[0-9a-f]{64}", request["pledge"])
        await rolling
    (passage,) = (await table.ben.story(limit=1)).passages
    assert passage.proof == "unwitnessed"


async def test_no_witness_is_asked_about_a_roll_that_is_refused_or_was_already_made(table):
    async with table.ana.live() as ana:
        first = (await post(table.gm, roll(), "once")).json()
        assert (await post(table.gm, roll(), "once")).json() == first
        assert (await post(table.gm, roll("0d6"))).status_code == 400
        await ana.reach(await table.gm.send(wire.say("done")))
    assert len(ana.device.receipt.witnessed) == 1
