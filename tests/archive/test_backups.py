import asyncio
import io
import sqlite3
from contextlib import closing

from rollbook.verify import verify
from rollbook_server.stores.backup_folder import newest_first
from tests.support import wire
from tests.support.servers import Server, command_line, seated
from tests.support.wire import bodies, roll, say


async def test_a_backup_taken_during_play_is_restored_with_its_links_and_new_secrets(tmp_path):
    with Server(tmp_path) as server:
        async with seated(server.url, patience=30) as table:
            backup, data = tmp_path / "backup.db", ("--data", server.data)
            acknowledged = await table.ana.send(roll())
            copying = asyncio.create_task(asyncio.to_thread(command_line, "backup", backup, *data))
            while not copying.done():
                await table.ben.send(say("still playing"))
                await asyncio.sleep(0.01)
            assert (await copying).stdout == f"Backed up to {backup}\n"
            opened = (await table.ana.view())["you"]["commitment"]
            await table.ana.send(roll())
            whole = await wire.entries(table.gm)

            assert "Stop it first" in command_line("restore", backup, *data).stderr
            server.kill()
            replaced = command_line("restore", backup, *data).stdout.split()[-1]
            server.start()
            *kept, renewal = await wire.entries(table.gm)
            assert acknowledged <= len(kept) < len(whole)
            assert kept == whole[: len(kept)]
            assert bodies(renewal, "secrets_renewed")[0]["cause"] == "restored"
            assert (await table.ana.view())["you"]["commitment"] != opened
            assert verify(io.BytesIO(await wire.export(table.ana))).doubts == []
    with closing(sqlite3.connect(replaced)) as database:
        assert database.execute("SELECT count(*) FROM entries").fetchone() == (len(whole),)


def test_a_file_that_is_no_backup_replaces_nothing(server, tmp_path):
    command_line("backup", tmp_path / "good.db", "--data", server.data)
    good = (tmp_path / "good.db").read_bytes()
    (tmp_path / "rollbook.db").write_bytes(good)
    for data in (b"", good[: len(good) // 2]):
        (tmp_path / "bad.db").write_bytes(data)
        done = command_line("restore", tmp_path / "bad.db", "--data", tmp_path)
        assert (done.returncode, done.stderr.startswith("Nothing was restored")) == (1, True)
    assert (tmp_path / "rollbook.db").read_bytes() == good


def test_a_lost_database_is_restored_by_the_name_that_the_messages_give(server, tmp_path):
    def run(*args):
        return command_line(*args, "--data", tmp_path)

    backup = tmp_path / "backups" / "auto-2020-01-01T000000Z.db"
    command_line("backup", backup, "--data", server.data)
    assert f"The newest is {backup}." in run("check").stderr
    (tmp_path / "rollbook.db").touch()
    (log := tmp_path / "rollbook.db-wal").write_bytes(b"the latest commits")
    assert run("backup").stderr.startswith("Nothing was copied")
    assert (log.read_bytes(), [*backup.parent.iterdir()]) == (b"the latest commits", [backup])
    assert "there is no file auto.db, here or in" in run("restore", "auto.db").stderr
    assert run("restore", backup.name).stdout.startswith("Restored.")
    assert run("check").returncode == 0


async def test_an_erased_message_leaves_the_disk_and_the_backups_and_the_chain_holds(tmp_path):
    def on_disk():
        return [
            f.name for f in server.data.rglob("*") if f.is_file() and b"xyzzy" in f.read_bytes()
        ]

    with Server(tmp_path) as server:
        async with seated(server.url, patience=30) as table:
            said = await table.ana.send(say("xyzzy " * 1500), id="once")
            server.stop()
            server.start()
            while not (taken := newest_first(server.data / "rollbook.db")):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            assert taken[0].name in on_disk()
            await table.gm.send({"type": "erase_message", "seq": said})
            assert on_disk() == []
            assert await table.ana.send(say("xyzzy " * 1500), id="once") == said
            story = await table.ben.story(after=said - 1)
            assert story.passages[0].lines[0].text == "A message from Ana was erased."
            assert story.passages[1].erases == (said,)
            assert verify(io.BytesIO(await wire.export(table.ben))).export.seq == said + 1
            server.stop()
            command_line("restore", taken[0], "--data", server.data)
            server.start()
            assert verify(io.BytesIO(await wire.export(table.ben))).export.seq == said + 1
