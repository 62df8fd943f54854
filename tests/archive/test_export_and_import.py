import io
import sqlite3
from contextlib import closing

import httpx
import pytest

import rollbook
from rollbook.verify import verify
from rollbook_server.http.imports import CHILD_BYTES
from tests.support import wire
from tests.support.play import Play, export_of
from tests.support.servers import HOST_KEY, Server, command_line
from tests.support.wire import bodies, clock, roll, say, tick, undo


@pytest.fixture
async def export(table):
    made = await table.gm.send(clock("Ünal's plot", audience="gm"))
    await table.gm.send(undo(await table.gm.send(tick(made, 2))))
    await table.ana.send(roll())
    await table.gm.send({"type": "erase_message", "seq": await table.ana.send(say("regret"))})
    await table.gm.renew_link(table.ben.id)
    return await wire.export(table.gm)


async def test_a_campaign_moves_to_another_server_whole(server, table, export, tmp_path):
    written = command_line("export", table.campaign, "--data", server.data, "-o", tmp_path / "file")
    assert (written.stderr, (tmp_path / "file").read_bytes()) == ("", export)
    (tmp_path / "file").write_text(export.decode(), "utf-16", newline="\r\n")
    with Server(tmp_path) as other:
        # The link has the port of the server that is running there.
        done = command_line("import", tmp_path / "file", "--data", other.data)
        async with rollbook.Seat.from_link(done.stdout) as gm:
            assert gm.campaign == table.campaign
            *same, renewal = await wire.entries(gm)
            assert same == await wire.entries(table.gm)
            assert bodies(renewal, "secrets_renewed")[0]["cause"] == "imported"
            assert await gm.view(len(same)) == await table.gm.view()
            async with rollbook.Seat.from_link((await gm.renew_link(table.ana.id)).seat_url) as ana:
                await ana.send(roll())
            await gm.send(undo(6))
            checked = verify(io.BytesIO(await wire.export(gm)))
    assert [doubt.code for doubt in checked.doubts] == ["key_changed"]


async def test_an_export_is_written_only_to_a_file_in_a_folder(server, table, tmp_path):
    def written_to(output):
        more = ("--data", server.data, "-o", output)
        return command_line("export", table.campaign, *more, HOME=tmp_path).stderr

    assert written_to(".").startswith(". is a folder. Name a file")
    assert written_to(tmp_path / "no" / "file").startswith(f"There is no folder {tmp_path / 'no'} ")
    assert (written_to("~/file"), (tmp_path / "file").is_file()) == ("", True)


async def test_importing_beside_the_original_makes_a_second_campaign(server, table, export):
    async with (
        rollbook.Host(server.url, HOST_KEY) as host,
        await host.import_campaign(export) as gm,
    ):
        assert gm.campaign != table.campaign
        assert verify(io.BytesIO(await wire.export(gm))).doubts == []
    assert await wire.export(table.gm) == export


async def test_an_upload_that_is_synced_in_many_parts_arrives_whole(server, table, export):
    padded = export.replace(b"\n", b" " * 500_000 + b"\n")
    async with (
        rollbook.Host(server.url, HOST_KEY) as host,
        await host.import_campaign(padded) as gm,
    ):
        assert (await wire.entries(gm))[:-1] == await wire.entries(table.gm)


async def test_an_export_that_does_not_hold_is_refused_whole(server, table, export):
    async with table.ana.live() as ana:
        for _ in range(120):
            await ana.send(say("more than one batch"))
    long = await wire.export(table.gm)
    lines = wire.lines_of(export)
    bodies(lines[5], "clock_ticked")[0]["clock"] = "k999"
    spoilt = {
        "entry 130 (line 131)": long[:-400],
        "entry 4: its hash": export.replace(b"plot", b"plan"),
        "entry 4 (line 5): it isn't saved as Unicode": export.decode().encode("cp1252"),
        "entry 5: it records “someone advances": wire.resigned(lines),
        "format 2": export.replace(b'"version":1', b'"version":2', 1),
        "a player's copy": await wire.export(table.ana),
        "isn't a Rollbook export": b"",
    }

    def stored():
        with closing(sqlite3.connect(server.data / "rollbook.db")) as database:
            return [
                database.execute(f"SELECT count(*) FROM {t}").fetchone()
                for t in ("campaigns", "entries")
            ]

    before = stored()
    async with rollbook.Host(server.url, HOST_KEY) as host:
        for cause, data in spoilt.items():
            with pytest.raises(rollbook.Refused) as refused:
                await host.import_campaign(data)
            assert (refused.value.status, cause in refused.value.message) == (400, True), (
                refused.value
            )
    assert stored() == before


async def test_a_player_exports_their_copy_by_their_link(table, export):
    assert command_line("export", table.ana.link).stdout.encode() == await wire.export(table.ana)


def test_a_campaign_that_is_not_there_is_refused_with_the_choices(server, tmp_path):
    assert "No campaign is called “x”" in command_line("export", "x", "--data", server.data).stderr
    assert "no Rollbook database" in command_line("export", "x", "--data", tmp_path).stderr


@pytest.fixture(scope="module")
def long_export():
    """Large enough for a child process to check it."""
    play = Play()
    for number in range(CHILD_BYTES // 19_000):
        play.when(wire.say(f"{number:9500}"))
    play.when(wire.clock("The last"))
    return export_of(play.records)


async def lines_of_import(server, export):
    async with httpx.AsyncClient(verify=False, timeout=60) as client:
        headers = {"Authorization": f"Bearer {HOST_KEY}"}
        url = f"{server.url}api/v1/imports?progress=1"
        return wire.lines_of((await client.post(url, content=export, headers=headers)).content)


async def test_a_long_import_tells_how_far_it_is(server, long_export):
    *progress, made = await lines_of_import(server, long_export)
    checked, size = [line["checked"] for line in progress], len(long_export)
    assert {line["size"] for line in progress} == {size}
    assert 0 == checked[0] < checked[1] < checked[-1] == size > CHILD_BYTES
    async with rollbook.Seat.from_link(made["seat_url"]) as gm:
        assert [clock["name"] for clock in (await gm.view())["clocks"].values()] == ["The last"]
    with closing(sqlite3.connect(server.data / "rollbook.db")) as database:
        sql = "SELECT seq FROM snapshots WHERE campaign = ?"
        assert database.execute(sql, [made["campaign"]]).fetchall() == [(200,)]


async def test_an_imported_campaign_is_listed_under_its_own_game(server):
    async with (
        rollbook.Host(server.url, HOST_KEY) as host,
        await host.start_campaign("Doskvol", "blades") as gm,
        await host.import_campaign(await wire.export(gm)) as copy,
    ):
        games = {each.campaign: each.ruleset for each in await host.campaigns()}
    assert games[gm.campaign] == games[copy.campaign] == "blades"


async def test_a_long_import_that_fails_ends_with_the_reason(server, long_export):
    *_, failed = await lines_of_import(server, long_export.replace(b"The last", b"The lost"))
    assert failed["error"]["code"] == "bad_export"
    assert "its hash doesn't match" in failed["error"]["message"]
