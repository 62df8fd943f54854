"""Bytes that change in a SQLite file, and what the server and its commands make of them."""

import gzip
import io
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest
from websockets.asyncio.client import connect

import rollbook
from rollbook.verify import verify
from rollbook_domain.core.refusals import Refusal
from rollbook_domain.ledger.entries import digest_of, encode_entry
from rollbook_server.archive.exporting import export_lines
from rollbook_server.campaigns import putting_away
from rollbook_server.campaigns.checking import check_file
from rollbook_server.config import Config
from rollbook_server.errors import CannotStart, Damaged, Unavailable
from rollbook_server.installation import open_hub
from rollbook_server.stores import opened_store
from rollbook_server.stores.store import Access, Row
from tests.support import wire
from tests.support.damage import (
    campaign_with,
    edit,
    overwrite,
    talk,
    zero_the_page_with,
)
from tests.support.nodes import get
from tests.support.play import Play
from tests.support.servers import HOST_KEY, Server, command_line, seated
from tests.support.wire import post, refusal, say

GOLDEN = Path(__file__).parents[1] / "golden" / "format-1"
ROUNDS = 40


def digests(entries):
    return [(entry.seq, entry.hash, *map(digest_of, entry.parts)) for entry in entries]


async def test_a_changed_byte_is_not_served_backed_up_or_restored_without_warning(tmp_path):
    with Server(tmp_path, "--no-backups") as server:
        data, backups = ("--data", server.data), server.data / "backups"
        async with seated(server.url, patience=30) as table, seated(server.url) as other:
            await table.ana.send(say("I have 100 gold"))
            assert command_line("check", *data).stdout.endswith("No damage in 2 campaigns.\n")
            sound = backups / command_line("backup", *data).stdout.split()[-1]
            server.stop()
            newer = backups / "auto-2999-01-01T000000Z.db"
            for spoilt in (newer, server.data / "rollbook.db"):
                spoilt.write_bytes((server.data / "rollbook.db").read_bytes())
                overwrite(spoilt, b"100 gold", b"900 gold")
            server.start()

            told = (
                "This campaign is stopped, because entry 4 is damaged in the database. "
                f"The newest sound backup is {sound.name}."
            )
            assert refusal(await post(table.gm, say("Hello?"))) == (503, "damaged")
            with pytest.raises(rollbook.Refused) as refused:
                await table.ben.view()
            assert (refused.value.message, server.output.count(told)) == (told, 1)
            async with connect(wire.address(table.ben)) as socket:
                await socket.send(json.dumps({"type": "hello", "token": table.ben.token}))
                assert json.loads(await socket.recv())["error"]["message"] == told
                await socket.wait_closed()
                assert socket.close_code == 4503
            assert (await post(other.gm, say("Hello"))).status_code == 200
            assert (await get(f"{server.url}readyz")).status_code == 200
            async with rollbook.Host(server.url, HOST_KEY) as host:
                assert [info.damaged_entry for info in await host.campaigns()] == [4, None]

            checked = command_line("check", *data)
            assert (checked.returncode, sound.name in checked.stderr) == (1, True)
            assert [line[18:] for line in checked.stdout.splitlines()] == [
                "The Long Night: entry 4 is damaged",
                "The Long Night: sound, 4 entries",
            ]
            assert command_line("backup", tmp_path / "copy.db", *data).returncode == 1
            assert [path.name for path in tmp_path.glob("copy*")] == ["copy.damaged.db"]
            server.stop()
            refused = command_line("restore", newer, *data)
            assert (refused.returncode, "entry 4 is damaged" in refused.stderr) == (1, True)
            forced = command_line("restore", newer, "--force", *data)
            assert (forced.returncode, "entry 4 is damaged" in forced.stdout) == (0, True)
            assert command_line("restore", sound, *data).returncode == 0
            server.start()
            assert b"100 gold" in await wire.export(table.ben)
    assert "Traceback" not in server.output


async def test_a_zeroed_page_is_traced_to_its_entry(tmp_path):
    async with open_hub(Config(tmp_path)) as hub:
        # Each fills a page, so that a page is one entry's.
        texts = (f"{word} " * 250 for word in ("first", "xyzzy", "third"))
        spoilt, sound = await campaign_with(hub, *texts), await campaign_with(hub, "Hello")
    zero_the_page_with(tmp_path / "rollbook.db", b"xyzzy")
    async with open_hub(Config(tmp_path)) as hub:
        with pytest.raises(Damaged, match=r"entry 3 is damaged.*no sound backup"):
            await hub.room(spoilt)
        await talk(hub, sound, "Still playing")
        assert hub.store.answering
    assert (await check_file(tmp_path / "rollbook.db")).faults == [
        "in “The Long Night”, entry 3 is damaged",
        "the database's own structure is damaged",
    ]
    async with open_hub(Config(tmp_path)) as hub:
        with pytest.raises(Unavailable, match=r"closed for good, but some of its data.*is damaged"):
            await putting_away.delete(hub, spoilt)
        await talk(hub, sound, "Still playing")


async def test_no_damage_to_the_file_gives_a_wrong_log_or_an_unforeseen_error(tmp_path):
    async def exported():
        async with open_hub(Config(tmp_path), Access.READER) as hub:
            room = await hub.room(campaign)
            return [entry async for entry in room.history.entries(0, room.state.seq)]

    play, campaign = Play(), "c"
    for number in range(1, 20):
        play.when(say(f"Line {number} é" * number))
    async with opened_store(Config(tmp_path)) as store:
        await store.setting("master_secret", bytes(range(32)))
        await store.begin(campaign, "rebels", 1)
        await store.extend(
            campaign, [Row(r.seq, r.hash, encode_entry(r.entry)) for r in play.records]
        )
        await store.finish(campaign, "Test")
    file, rng = tmp_path / "rollbook.db", random.Random(4)
    whole, log, noticed = file.read_bytes(), await exported(), 0
    used = [place for place, byte in enumerate(whole) if byte]
    for _ in range(ROUNDS):
        content, place = bytearray(whole), rng.choice(used)
        if rng.random() < 0.5:
            content[place] ^= 1 << rng.randrange(8)
        else:
            content[place : place + 64] = bytes(len(content[place : place + 64]))
        file.write_bytes(content)
        read, faults = None, ["it can't be opened"]
        with suppress(CannotStart, Refusal):
            read = await exported()
        with suppress(CannotStart, Unavailable):
            faults = (await check_file(file)).faults
        noticed += bool(faults)
        assert read is None or digests(read) == digests(log), place
        assert read is not None or faults, place
    assert noticed > ROUNDS / 2


async def test_an_index_that_ends_early_is_no_shorter_log(tmp_path):
    async with open_hub(Config(tmp_path)) as hub:
        campaign = await campaign_with(hub, "One", "Two", "Three")
    file = tmp_path / "rollbook.db"
    sql = "SELECT rootpage FROM sqlite_master WHERE name = 'sqlite_autoindex_entries_1'"
    content = bytearray(file.read_bytes())
    content[(edit(file, sql)[0][0] - 1) * 4096 + 4] = 3  # the number of keys on its page
    file.write_bytes(content)
    async with open_hub(Config(tmp_path)) as hub:
        with pytest.raises(Damaged, match="entry 4"):
            await hub.room(campaign)


async def test_an_empty_or_missing_database_is_no_first_start(tmp_path):
    file, backup = tmp_path / "rollbook.db", tmp_path / "backups" / "auto-2020-01-01T000000Z.db"
    backup.parent.mkdir()
    backup.touch()
    with pytest.raises(CannotStart, match=f"is missing.*The newest is {backup}"):
        await open_hub(Config(tmp_path)).__aenter__()
    file.touch()
    (log := tmp_path / "rollbook.db-wal").write_bytes(b"the latest commits")
    with pytest.raises(CannotStart, match=f"is empty.*The newest is {backup}"):
        await open_hub(Config(tmp_path)).__aenter__()
    assert (file.read_bytes(), log.read_bytes()) == (b"", b"the latest commits")


async def test_without_a_backup_a_lost_secret_can_be_replaced(tmp_path):
    async with open_hub(Config(tmp_path)) as hub:
        campaign, key = await campaign_with(hub, "Hello"), hub.keyring.public_key
    edit(tmp_path / "rollbook.db", "DELETE FROM settings WHERE name = 'master_secret'")
    done = command_line("renew-secrets", "--replace-lost-secret", "--data", tmp_path)
    assert done.stdout == "The dice start from new secrets in 1 campaign.\n"
    async with open_hub(Config(tmp_path)) as hub:
        room = await hub.room(campaign)
        assert room.state.table.key == hub.keyring.public_key != key
        export = b"".join([chunk async for chunk in export_lines(hub.store, room, "s1")])
    assert verify(io.BytesIO(export)).export.seq == 3


def test_a_database_of_the_first_release_is_checked_and_exported_as_it_is(tmp_path):
    stored = gzip.decompress((GOLDEN / "rollbook.db.gz").read_bytes())
    (tmp_path / "rollbook.db").write_bytes(stored)
    checked = command_line("check", "--data", tmp_path)
    assert checked.returncode == 0
    export = command_line("export", checked.stdout.split()[0], "--data", tmp_path)
    assert (export.stderr, verify(io.BytesIO(export.stdout.encode())).withheld) == ("", 0)
    assert (tmp_path / "rollbook.db").read_bytes() == stored
