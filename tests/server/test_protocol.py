"""The stored and sent formats, checked against an independent reading of the protocol."""

import secrets
from hashlib import sha256

import httpx
import jsonschema
import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tests.support import wire
from tests.support.wire import bodies, clock, post, refusal, roll, say, tick

AWKWARD = 'quote " slash \\ nul \0 del \x7f line\u2028break\r\n tab\t 🎲 é \ufeff'


async def test_every_seat_can_check_the_chain_whatever_it_may_read(table):
    await table.ana.send(say(AWKWARD))
    await table.ana.send(roll(audience="gm"))
    for seat in (table.gm, table.ben):
        previous = "00" * 32
        for seq, entry in enumerate(await wire.entries(seat), 1):
            assert (entry["seq"], entry["hash"]) == (seq, wire.entry_hash(previous, entry))
            header = entry["parts"][0]["body"]
            assert (header["type"], len(header["audiences"])) == (
                "recorded",
                len(entry["parts"]) - 1,
            )
            previous = entry["hash"]
    assert bodies((await wire.entries(table.ben))[3], "said")[0]["text"] == AWKWARD


async def test_dice_follow_from_the_committed_secret_and_the_devices_nonce(table):
    commitment, nonce = (await table.ana.view())["you"]["commitment"], secrets.token_hex(32)
    sent = await post(table.ana, roll("20d6+9d20+d%"), nonce=nonce, commitment=commitment)
    (entry,) = await wire.entries(table.ben, sent.json()["seq"] - 1)
    (drawn,), (committed,) = bodies(entry, "dice_drawn"), bodies(entry, "dice_committed")
    assert sha256(bytes.fromhex(drawn["secret"])).hexdigest() == commitment
    assert (drawn["seat"], drawn["nonce"], drawn["nonce_by"]) == (table.ana.id, nonce, "device")
    assert [die["sides"] for die in drawn["dice"]] == [6] * 20 + [20] * 9 + [100]
    assert [die["face"] for die in drawn["dice"]] == wire.faces_of(drawn)
    assert committed["commitment"] == (await table.ana.view())["you"]["commitment"] != commitment
    stale = await post(table.ana, roll(), nonce=nonce, commitment=commitment)
    assert refusal(stale) == (409, "stale_commitment")


async def test_without_a_nonce_the_server_picks_one_and_says_so(table):
    (entry,) = await wire.entries(table.ana, (await post(table.ana, roll())).json()["seq"] - 1)
    (drawn,) = bodies(entry, "dice_drawn")
    assert (drawn["nonce_by"], drawn["witness"]) == ("server", None)
    assert [die["face"] for die in drawn["dice"]] == wire.faces_of(drawn)


async def test_neither_a_refusal_nor_a_preview_spends_the_commitment(table):
    commitment = (await table.ana.view())["you"]["commitment"]
    assert (await table.ana.preview(roll("3d8"))).stakes.sides == (8, 8, 8)
    proof = {"nonce": "00" * 32, "commitment": commitment}
    assert refusal(await post(table.ana, roll("0d6"), **proof)) == (400, "malformed")
    changed = await post(table.ana, roll("2d6"), terms={"expression": "3d6"}, **proof)
    assert refusal(changed) == (409, "stakes_changed")
    assert (await table.ana.view())["you"]["commitment"] == commitment


async def test_hand_entered_dice_are_a_setting_and_are_labelled(table):
    assert "doesn't take dice entered" in (await post(table.ana, roll(), faces=[6, 6])).text
    await table.gm.send({"type": "set_dice_settings", "witnessing": "gm", "hand_dice": True})
    for faces in ([6], [6, 7], [1, 2, 3]):
        assert (await post(table.ana, roll(), faces=faces)).status_code == 400
    await table.ana.send(roll(), faces=[6, 5])
    (passage,) = (await table.ben.story(limit=1)).passages
    assert (passage.proof, passage.lines[0].text) == ("hand", "Ana rolls 2d6: 11.")


async def test_an_export_ends_in_a_checkpoint_signed_by_the_published_key(table):
    await table.ana.send(say(AWKWARD))
    opening, *entries, last = wire.lines_of(await wire.export(table.ana))
    assert opening == {"format": "rollbook", "version": 1, "campaign": table.campaign}
    assert entries == await wire.entries(table.ana)
    signature = bytes.fromhex(last["checkpoint"].pop("signature"))
    assert last["checkpoint"] == {"campaign": table.campaign, "seq": 4, "hash": entries[-1]["hash"]}
    key = bytes.fromhex(bodies(entries[0], "key_published")[0]["key"])
    Ed25519PublicKey.from_public_bytes(key).verify(signature, rfc8785.dumps(last["checkpoint"]))


async def test_an_id_gives_its_first_answer_and_belongs_to_its_command_and_seat(table):
    proof = {"nonce": "ab" * 32, "commitment": (await table.ana.view())["you"]["commitment"]}
    first = (await post(table.ana, roll(), "once", **proof)).json()
    for again in (roll(), roll(audience="table")):
        assert (await post(table.ana, again, "once", **proof)).json() == first
    for other in (roll("d4"), clock(), {"type": "nonsense"}):
        assert refusal(await post(table.ana, other, "once")) == (409, "id_reused")
    assert (await post(table.ben, roll(), "once")).json() == {"seq": first["seq"] + 1}
    assert await table.head() == first["seq"] + 1


async def test_a_refusal_does_not_use_up_its_id(table):
    assert (await post(table.ana, clock(), "mine")).status_code == 403
    assert (await post(table.ana, say("fine"), "mine")).status_code == 200


async def test_pages_of_entries_meet_and_end_empty(table):
    for number in range(4):
        await table.ana.send(say(str(number)))
    pages = [
        (await wire.call(table.ana, "GET", f"entries?after={after}&limit=3")).json()["entries"]
        for after in (0, 3, 6, 7, 10**25)
    ]
    assert [[entry["seq"] for entry in page] for page in pages] == [
        [1, 2, 3],
        [4, 5, 6],
        [7],
        [],
        [],
    ]


@pytest.mark.parametrize("seat", ["gm", "ana"])
async def test_the_schema_describes_what_is_sent(table, seat):
    async with httpx.AsyncClient(verify=False) as client:
        schema = (await client.get(f"{table.gm.url}api/v1/schema")).json()
    check = jsonschema.Draft202012Validator(schema).validate
    async with wire.socket(getattr(table, seat)) as socket:
        made = await table.gm.send(clock())
        for command in (tick(made), roll(), roll(audience="gm"), wire.undo(made, cascade=True)):
            seq = await table.gm.send(command)
            check({"rebels_command": command})
        await socket.command({"type": "nonsense"})
        await socket.answer()
    assert socket.seq == seq
    check({"rebels_view": socket.view})
    for frame in socket.frames:
        check({"server_frame": frame})
    for entry in await wire.entries(table.gm):
        for event in bodies(entry)[2:]:
            check({"rebels_event": event})
    with pytest.raises(jsonschema.ValidationError):
        check({"rebels_command": say(5)})
