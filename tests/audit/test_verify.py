"""`rollbook verify`, on exports that were altered with and without care."""

import asyncio
import copy
import io
import json
import secrets
from hashlib import sha256

import msgspec
import pytest

from rollbook.exports import Faulty, NotAnExport
from rollbook.verify import verify
from tests.support import wire
from tests.support.servers import command_line, seated
from tests.support.wire import bodies, clock, file_of, resigned, roll, say

ROLL, SECRET, SAID, ERASED, REVEAL = 4, 5, 6, 7, 11


@pytest.fixture(scope="module")
def exports(server):
    """The GM's export, Ben's, and Ana's receipt."""

    async def play():
        async with seated(server.url) as table, table.ana.live() as ana:
            await ana.send(roll("4d6kh3+1 Ünal's axe"))
            await table.gm.send(roll("9d20", audience="gm"))
            await ana.send(say("line\u2028break\r\nand 🎲"))
            await ana.send(say("regret"))
            await table.gm.send(clock(audience="gm"))
            await ana.send({"type": "erase_message", "seq": ERASED})
            await ana.send(roll())
            await table.gm.send({"type": "reveal_roll", "seq": SECRET})
            async with table.ana.live():
                return await wire.export(table.gm), await wire.export(table.ben), ana.device.receipt

    return asyncio.run(play())


@pytest.fixture
def lines(exports):
    return wire.lines_of(exports[1])


def fault_in(export):
    with pytest.raises(Faulty) as fault:
        verify(io.BytesIO(export))
    return str(fault.value)


def reversed_keys(value):
    if isinstance(value, dict):
        return {key: reversed_keys(value[key]) for key in reversed(value)}
    return [reversed_keys(item) for item in value] if isinstance(value, list) else value


RESAVED = {
    "as it is": lambda data: data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "BOM": lambda data: b"\xef\xbb\xbf" + data,
    "UTF-16": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian, unmarked": lambda data: data.decode().encode("utf-16-be"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b" \n\t\n"),
    "no last line end": lambda data: data.rstrip(),
    "keys reordered, spaced and escaped": lambda data: "\n".join(
        json.dumps(reversed_keys(line)) for line in wire.lines_of(data)
    ).encode(),
}


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
def test_a_resaved_export_still_holds(exports, resave):
    gm, ben, receipt = exports
    assert verify(io.BytesIO(resave(gm)), receipt).rolls == {
        "device": 2,
        "witnessed": 1,
        "hand": 0,
        "secret": 0,
    }
    assert verify(io.BytesIO(resave(ben)), receipt).doubts == []


def test_any_altered_part_is_found_in_its_entry(lines):
    for seq, entry in enumerate(lines[1:-1], 1):
        for index in range(len(entry["parts"])):
            altered = copy.deepcopy(lines)
            part = altered[seq]["parts"][index]
            if "body" in part:
                part["body"]["extra"] = 1
            else:
                part["digest"] = "0" * 64
            assert fault_in(file_of(altered)).startswith(f"entry {seq}")


def test_an_export_that_is_cut_anywhere_is_refused(exports):
    gm = exports[0]
    for end in range(gm.index(b"\n") + 1, len(gm) - 1, 211):
        cut = gm[:end]
        whole_entries = cut.count(b"\n") - 1 + (gm[end : end + 1] == b"\n")
        assert fault_in(cut).startswith(f"entry {whole_entries + 1}")


def test_entries_that_are_dropped_swapped_or_added_are_named(lines):
    assert fault_in(file_of(lines[:5] + lines[6:])).startswith("entry 5 (line 6): it is missing")
    assert fault_in(file_of([*lines[:2], lines[3], lines[2], *lines[4:]])).startswith("entry 2")
    assert fault_in(file_of(lines[:-2] + lines[-1:])).startswith(f"entry {REVEAL}: it is missing")
    assert "after the checkpoint" in fault_in(file_of([*lines, lines[1]]))


def test_the_checkpoint_binds_the_campaign_and_the_key(lines):
    assert "isn't for this" in fault_in(file_of([lines[0] | {"campaign": "other"}, *lines[1:]]))
    lines[-1]["checkpoint"]["signature"] = "00" * 64
    assert "signature" in fault_in(file_of(lines))


def close(entry, *indexes):
    for index in indexes:
        entry["parts"][index] = {"digest": wire.digest(entry["parts"][index]).hex()}


def change(seq, tag, **fields):
    return lambda lines: bodies(lines[seq], tag)[0].update(fields)


def change_a_face(lines):
    for tag in ("dice_drawn", "dice_rolled"):
        die = bodies(lines[ROLL], tag)[0]["dice"][0]
        die["face"] = die["face"] % 6 + 1


def tell_another_face(lines):
    die = bodies(lines[ROLL], "dice_rolled")[0]["dice"][0]
    die["face"] = die["face"] % 6 + 1


def commit_to_the_opened_secret(lines):
    secret = bytes.fromhex(bodies(lines[ROLL], "dice_drawn")[0]["secret"])
    bodies(lines[ROLL], "dice_committed")[0]["commitment"] = sha256(secret).hexdigest()


def reveal_another_roll(lines):
    bodies(lines[REVEAL], "roll_revealed")[0]["parts"][1]["body"]["total"] += 1


@pytest.mark.parametrize(
    ("cheat", "seq", "cause"),
    [
        (change_a_face, ROLL, "don't follow from the secret"),
        (tell_another_face, ROLL, "aren't the dice that it drew"),
        (change(ROLL, "dice_rolled", total=99), ROLL, "not 99"),
        (change(ROLL, "roll_dice", expression="5d6kh3+1"), ROLL, "not those of 5d6kh3+1"),
        (change(ROLL, "dice_drawn", terms={"expression": "d4"}), ROLL, "other stakes"),
        (change(ROLL, "dice_drawn", secret=secrets.token_hex(32)), ROLL, "committed to"),
        (change(ROLL, "dice_drawn", seat="s3"), ROLL, "didn't send it"),
        (change(ROLL, "dice_drawn", nonce="zz"), ROLL, "malformed"),
        (change(ROLL, "dice_rolled", type="dice_waved"), ROLL, "can't be read"),
        (change(ROLL, "dice_rolled", expression="fish"), ROLL, "no dice"),
        (commit_to_the_opened_secret, ROLL, "used before"),
        (lambda lines: close(lines[ROLL], 1, 2, 3), ROLL, "public part"),
        (lambda lines: close(lines[SAID], 1, 2), SAID, "nothing erases it"),
        (reveal_another_roll, REVEAL, "isn't what entry 5 held"),
        (change(1, "campaign_started", format=2), 1, "reads format 2"),
    ],
)
def test_cheating_is_found_even_when_the_host_signs_it(lines, cheat, seq, cause):
    assert verify(io.BytesIO(resigned(copy.deepcopy(lines)))).export.seq == REVEAL
    cheat(lines)
    fault = fault_in(resigned(lines))
    assert (fault.split()[1].rstrip(":"), cause in fault) == (str(seq), True), fault


def test_a_new_key_that_the_old_one_did_not_sign_is_flagged(lines):
    renewal = [
        {"type": "recorded", "at": 0, "seat": None, "audiences": ["table"] * 6},
        {"type": "renew_secrets", "cause": "imported"},
        {"type": "secrets_renewed", "cause": "imported"},
        {"type": "key_published"},
        *(
            {"type": "dice_committed", "seat": f"s{n}", "commitment": f"{n}" * 64}
            for n in (1, 2, 3)
        ),
    ]
    parts = [{"salt": "00" * 16, "body": body} for body in renewal]
    lines.insert(-1, {"seq": REVEAL + 1, "parts": parts})
    doubts = verify(io.BytesIO(resigned(lines))).doubts
    assert [(doubt.code, doubt.seq) for doubt in doubts] == [("key_changed", REVEAL + 1)]


@pytest.mark.parametrize(
    "data", [b"", b"hello\n", b"\x89PNG\r\n\x1a\n\0", b"[" * 9999, b'{"format":"x"}']
)
def test_other_files_are_not_exports(data):
    with pytest.raises(NotAnExport):
        verify(io.BytesIO(data))


def test_the_command_exits_by_what_it_finds(exports, lines, tmp_path):
    def run(data, *more):
        (tmp_path / "export").write_bytes(data)
        done = command_line("verify", tmp_path / "export", *more)
        return done.returncode, done.stdout + done.stderr

    receipt = tmp_path / "receipt.json"
    receipt.write_text(msgspec.json.format(msgspec.json.encode(exports[2])).decode(), "utf-16")
    status, told = run(exports[1], "--receipt", receipt)
    assert (status, told.splitlines()[0]) == (
        0,
        "The export passes. It has 11 entries and 3 rolls (2 with a device's nonce, 1 secret).",
    )
    status, told = run(resigned(lines), "--receipt", receipt)
    assert (status, "entry 11: it isn't the entry that the receipt's device saw" in told) == (
        1,
        True,
    )
    assert "another campaign" not in told
    elsewhere = msgspec.to_builtins(exports[2])
    elsewhere["checkpoint"] |= {"campaign": "elsewhere", "hash": "0" * 64}
    receipt.write_bytes(msgspec.json.encode(elsewhere))
    status, told = run(exports[1], "--receipt", receipt)
    assert (status, "the receipt is from another campaign (elsewhere)" in told) == (1, True)
    status, told = run(file_of([lines[0] | {"version": 2}, *lines[1:]]))
    assert (status, "format 2" in told) == (2, True)
    assert command_line("verify", tmp_path / "missing").returncode == 2


def test_audit_explains_one_roll(exports, lines, tmp_path):
    (tmp_path / "export").write_bytes(exports[1])
    told = command_line("audit", tmp_path / "export", "--seq", SECRET).stdout
    opened = bodies(lines[REVEAL], "roll_revealed")[0]["parts"][2]["body"]
    faces = " ".join(map(str, wire.faces_of(opened)))
    for expected in (
        "sent by Gus",
        "(Ana's device)",
        f"give the dice {faces},",
        "reveals the secret",
    ):
        assert expected in told
    refused = command_line("audit", tmp_path / "export", "--seq", SAID)
    assert (refused.returncode, refused.stderr) == (2, "Entry 6 isn't a roll.\n")
