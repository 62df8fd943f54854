"""The real server, altered to keep false books. Each cheat is taken out again before the audit."""

import asyncio
import io

import pytest
from msgspec.structs import replace

import rollbook
from rollbook.comparing import compare
from rollbook.exports import Faulty
from rollbook.verify import verify
from rollbook_domain.core.rolls import Source
from rollbook_domain.core.turn import Turn
from rollbook_domain.ledger import entry_writer, rulebook, undo
from rollbook_domain.rebels.goods.gold import GoldChanged
from rollbook_domain.rebels.rolls import fortune
from rollbook_domain.table.campaign import CampaignStarted
from rollbook_domain.table.chat import Said, Say
from rollbook_domain.table.clocks import ClockTicked
from rollbook_server.campaigns import room
from tests.audit.test_cheating_servers import codes, running, verdict
from tests.support import wire
from tests.support.servers import HOST_KEY, command_line, seated
from tests.support.wire import clock, roll, say, tick


@pytest.fixture
async def table(tmp_path):
    """Ana has a rebel, and the GM has a secret, so a player's export lacks something."""
    async with running(tmp_path) as url, seated(url) as seats:
        await seats.ana.send({"type": "take_ready_made", "calling": "fighter"})
        ((seats.rebel, rebel),) = (await seats.ana.view())["cast"].items()
        seats.name = rebel["name"]
        await seats.gm.send(clock("The plot", audience="gm"))
        yield seats


@pytest.fixture
def cheating(monkeypatch):
    async def cheating(target, name, cheat, sending):
        """`cheat` is given the honest function, and then its arguments."""
        honest = getattr(target, name)
        with monkeypatch.context() as patch:
            patch.setattr(target, name, lambda *args, **more: cheat(honest, *args, **more))
            return await sending

    return cheating


def paying(table, after):
    def emit(honest, turn, event, *audience):
        honest(turn, event, *audience)
        if isinstance(event, after):
            honest(turn, GoldChanged(table.rebel, 999))

    return emit


async def test_an_added_event_is_caught_in_every_export_and_refused_by_import(table, cheating):
    seq = await cheating(Turn, "emit", paying(table, Said), table.ana.send(say("Hello")))
    fault = f"entry {seq}: it records “{table.name} gains 999 gold”, which no rule gives"
    assert await verdict(table.gm) == await verdict(table.ben) == fault
    async with rollbook.Host(table.gm.url, HOST_KEY) as host:
        with pytest.raises(rollbook.Refused, match=fault):
            await host.import_campaign(await wire.export(table.gm))


async def test_an_event_added_where_a_secret_could_explain_it_is_listed_apart(table, cheating):
    made = await table.gm.send(clock())
    seq = await cheating(Turn, "emit", paying(table, ClockTicked), table.gm.send(tick(made)))
    (listed,) = verify(io.BytesIO(await wire.export(table.ben))).playback.unsettled
    assert (await verdict(table.gm)).startswith(f"entry {seq}: it records")
    assert "no rule gives" not in listed.words
    assert (listed.seq, "999 gold" in listed.words) == (seq, True)


async def test_a_dropped_event_is_caught(table, cheating):
    def drop(honest, turn, event, *audience):
        return None if isinstance(event, ClockTicked) else honest(turn, event, *audience)

    seq = await cheating(Turn, "emit", drop, table.gm.send(tick(await table.gm.send(clock()), 2)))
    assert await verdict(table.gm) == (
        f"entry {seq}: it leaves out “Alarm advances 2 segments”, which the rules give"
    )


async def test_a_changed_amount_is_caught(table, cheating):
    def double(honest, turn, event, *audience):
        honest(turn, replace(event, ticks=2 * event.ticks), *audience)

    seq = await cheating(Turn, "emit", double, table.gm.send(tick(await table.gm.send(clock()), 2)))
    assert await verdict(table.gm) == (
        f"entry {seq}: it records “Alarm advances 4 segments”, "
        "where the rules give “Alarm advances 2 segments”"
    )


async def test_a_whisper_shown_to_the_table_is_caught(table, cheating):
    def aloud(honest, turn, event, audience):
        honest(turn, event)

    seq = await cheating(Turn, "emit", aloud, table.ana.send(say("Psst", audience="gm")))
    assert await verdict(table.ben) == f"entry {seq}: it shows “Ana: Psst” to “table”, not “gm”"


async def test_a_die_added_to_the_pool_with_a_made_up_source_is_caught(table, cheating):
    def with_a_die(honest, turn, unrolled, **more):
        pool = replace(unrolled.pool, sources=(*unrolled.pool.sources, Source("Blessing", 1)))
        return honest(turn, replace(unrolled, pool=pool), **more)

    rolling = table.gm.send({"type": "roll_fortune", "dice": 2, "question": "Rain?"})
    seq = await cheating(fortune, "throw", with_a_die, rolling)
    fault = await verdict(table.gm)
    assert fault.startswith(f"entry {seq}: it rolls 3 dice, where the rules give 2")
    assert "Blessing" in fault


async def test_a_players_command_that_only_a_gm_may_send_is_caught(table, cheating):
    gift = {"type": "correct_rebel", "rebel": table.rebel, "gold": 99, "reason": "Mine"}
    seq = await cheating(rulebook, "require_allowed", lambda *_: None, table.ana.send(gift))
    fault = f"entry {seq}: its sender may not send “correct_rebel”: Only the GM can do that"
    assert await verdict(table.gm) == await verdict(table.ben) == fault


async def test_an_undo_that_strikes_too_much_is_caught(table, cheating):
    made, other = await table.gm.send(clock()), await table.gm.send(clock("Dawn"))
    undoing = table.gm.send(wire.undo(made, cascade=True))

    def one_more(honest, *given):
        return [other], honest(*given)[1]

    seq = await cheating(undo, "dependents_of", one_more, undoing)
    assert await verdict(table.gm) == (
        f"entry {seq}: its undo strikes the entries [{made},{other}], "
        f"where the rules strike [{made}]"
    )


async def test_a_false_view_over_a_true_log_is_caught_against_the_server(table, cheating, tmp_path):
    async def against(seat):
        command = "verify", tmp_path / "export", "--against", seat.link
        return await asyncio.to_thread(command_line, *command)

    def richer(honest, *args):
        record, state = honest(*args)
        return record, replace(state, game=GoldChanged(table.rebel, 999).evolve(state.game))

    (tmp_path / "export").write_bytes(await wire.export(table.ben))
    await table.ana.send(roll())
    honest = await against(table.gm)
    assert (honest.returncode, "shows Gus what the log gives" in honest.stdout) == (0, True)
    await cheating(entry_writer.EntryWriter, "write", richer, table.ana.send(say("Hello")))
    assert await verdict(table.gm) == "holds"
    caught = await against(table.ben)
    assert caught.returncode == 1
    assert f"{table.name} › gold: it shows 999, and the log gives 0" in caught.stdout


async def test_a_server_that_lacks_the_exports_history_is_caught(table):
    end = verify(io.BytesIO(await wire.export(table.gm))).export.checkpoint
    with pytest.raises(Faulty, match="another history"):
        await compare(table.ana, replace(end, hash="00" * 32))
    with pytest.raises(Faulty, match=f"missing. The log once reached entry {end.seq + 5},"):
        await compare(table.ana, replace(end, seq=end.seq + 5))
    async with seated(table.gm.url) as other:
        with pytest.raises(rollbook.RollbookError, match="another campaign"):
            await compare(other.gm, end)


async def test_a_claim_to_older_rules_in_the_middle_of_a_log_is_caught(table, cheating):
    def start_again(honest, command, turn):
        honest(command, turn)
        turn.emit(CampaignStarted(turn.table.name, "rebels", 1, turn.table.settings, rules=1))

    seq = await cheating(Say, "decide", start_again, table.ana.send(say("Hello")))
    assert await verdict(table.ben) == (
        f"entry {seq}: it starts the campaign again, under other rules"
    )


async def test_a_whole_log_that_claims_older_rules_is_caught_by_a_device(tmp_path, monkeypatch):
    monkeypatch.setattr(entry_writer, "RULES_VERSION", 1)
    monkeypatch.setattr(room, "needs_upgrade", lambda state: False)
    async with running(tmp_path) as url, seated(url) as table:
        async with table.ana.live() as ana:
            seq = await ana.send(say("Hello"))
        assert codes(ana) == ["older_rules"]
        assert await verdict(table.ben, ana.device.receipt) == (
            f"entry {seq}: it claims version 1 of the rules, "
            "but the server had said that it runs version 2"
        )
        alone = verify(io.BytesIO(await wire.export(table.ben)))
        assert alone.playback.counts == {"older": seq}
        assert (await compare(table.ben, alone.export.checkpoint)).rules == 1
