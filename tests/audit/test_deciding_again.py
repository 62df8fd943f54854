"""Deciding an export's commands again: what passes, what is listed, and what can't be forged."""

import io

import pytest

import rollbook
from rollbook import replaying, sheets
from rollbook.exports import Faulty
from rollbook.fingerprints import fingerprint
from rollbook.verify import Verifier, verify
from tests.custom.tables import Game
from tests.support import wire
from tests.support.play import Play, export_of
from tests.support.servers import HOST_KEY, command_line, seated
from tests.support.wire import bodies, clock, resigned, roll, say, tick, undo


@pytest.fixture
def play():
    return Play()


def counts(export):
    return dict(verify(io.BytesIO(export)).playback.counts)


def fault_in(lines):
    with pytest.raises(Faulty) as fault:
        verify(io.BytesIO(resigned(lines)))
    return str(fault.value)


async def test_all_that_an_honest_server_writes_itself_or_erases_holds(server):
    async with seated(server.url) as table:
        gm, ana = table.gm, table.ana
        said, whispered = await ana.send(say("Regret")), await ana.send(say("Psst", audience="gm"))
        await ana.send({"type": "ask_to_undo", "seq": said})
        await gm.send(undo(said))
        await gm.send({"type": "erase_message", "seq": said})
        await ana.send({"type": "erase_message", "seq": whispered})
        await ana.send({"type": "raise_x_card"})
        await gm.send({"type": "set_dice_settings", "witnessing": "gm", "hand_dice": True})
        await ana.send(roll(), faces=[3, 4])
        async with ana.live():
            secret = await gm.send(roll(audience="gm"))
        await ana.send({"type": "dispute_roll", "seq": secret, "reason": "Too handy"})
        await gm.send({"type": "reveal_roll", "seq": secret})
        await gm.renew_link(table.ben.id)
        last = await table.head()
        assert counts(await wire.export(gm)) == {"decided": last - 2, "closed": 2}
        # The dispute and the reveal cite a roll that she can't read.
        assert counts(await wire.export(ana)) == {"decided": last - 5, "closed": 3, "unsettled": 2}


def test_a_command_can_cite_an_entry_from_long_before(play):
    rolled = play.when(roll(), play.ana)
    for _ in range(20):
        play.when(say("x" * 9000))
    play.when({"type": "dispute_roll", "seq": rolled.seq, "reason": "Cocked"}, play.ben)
    assert counts(export_of(play.records)) == {"decided": play.state.seq}


def test_an_erased_whisper_does_not_pass_for_a_secret_that_explains_a_difference(play):
    whispered = play.when(say("Psst", audience="gm"))
    ticked = play.when(tick(play.when(clock()).seq))
    play.when({"type": "erase_message", "seq": whispered.seq})
    lines = wire.lines_of(export_of(play.records))
    parts = lines[whispered.seq]["parts"]
    parts[1:] = [{"digest": wire.digest(part).hex()} for part in parts[1:]]
    bodies(lines[ticked.seq], "clock_ticked")[0]["ticks"] = 3
    assert fault_in(lines).startswith(f"entry {ticked.seq}: it records “Alarm advances 3")


def header(**fields):
    return lambda entry: entry["parts"][0]["body"].update(fields)


def as_command(**fields):
    return lambda entry: entry["parts"][1].update(body=fields)


@pytest.mark.parametrize(
    ("cheat", "cause"),
    [
        (header(seat="s3"), "where the rules give “Ben: Hello”"),
        (header(seat="s99"), "no seat at the table"),
        (header(seat="s4"), "no seat at the table"),
        (header(seat=None), "It names nobody"),
        (header(audiences=["gm", "table"]), "its command is shown to “gm”, not “table”"),
        (as_command(type="say", text="Goodbye"), "where the rules give “Ana: Goodbye”"),
        (as_command(type="sing"), "no command “sing”"),
        (as_command(type="raise_x_card"), "without a name"),
        (as_command(type="take_seat", name="Ana", role="gm"), "An invite gives a new seat"),
        (as_command(type="renew_link", seat="s1"), "Only the GM"),
        (as_command(type="start_campaign", name="A", ruleset="", gm_name="B", key=""), "begun"),
    ],
)
def test_talk_is_held_to_its_sender_and_its_command(play, cheat, cause):
    play.when({"type": "remove_seat", "seat": play.cat})
    said = play.when(say("Hello"), play.ana)
    lines = wire.lines_of(export_of(play.records))
    cheat(lines[said.seq])
    fault = fault_in(lines)
    assert (fault.startswith(f"entry {said.seq}: "), cause in fault) == (True, True), fault


def test_dice_typed_in_at_a_table_that_forbids_them_are_caught(play):
    play.when(roll(), play.ana, dice=[6, 6])
    assert "doesn't take dice entered by hand" in fault_in(wire.lines_of(export_of(play.records)))


@pytest.fixture
def evening(play):
    """A session with a correction in sight, one that is undone, and a secret one."""
    play.when({"type": "take_ready_made", "calling": "fighter"}, play.ana)
    (play.rebel,) = play.game.rebels
    correct = {"type": "correct_rebel", "rebel": play.rebel}
    play.when({"type": "start_session"})
    play.paid = play.when(correct | {"gold": 7, "reason": "The \x1b[2Jbounty"})
    play.undo(play.when(correct | {"xp": 5, "reason": "A slip"}))
    play.when({"type": "add_faction", "name": "The Ledger", "tier": 1, "audience": "gm"})
    tier = {"figure": "faction_tier", "target": [*play.game.factions][-1], "value": 2}
    play.when({"type": "correct_figure", **tier, "reason": "Hidden backers"})
    play.ended = play.when({"type": "end_session"})
    return play


def test_the_summary_lists_corrections_and_each_sessions_fingerprint(evening, tmp_path):
    play, name = evening, evening.table.cast[evening.rebel].name
    told = {}
    for seat in (None, play.ana):
        (tmp_path / "export").write_bytes(export_of(play.records, seat))
        told[seat] = command_line("verify", tmp_path / "export").stdout
        for line in (
            f"entry {play.paid.seq}, by Gus: The GM corrects {name}'s gold to 7: The [2Jbounty",
            f"entry {play.paid.seq + 1}, by Gus (undone): The GM corrects {name}'s xp to 5: A slip",
            f"session 1, entry {play.ended.seq}: {fingerprint(play.ended.record.hash)}\n",
        ):
            assert line in told[seat]
    assert "3 corrections" in told[None]
    assert "Hidden backers" not in told[play.ana]
    assert "This is a player's copy" in told[play.ana]


async def test_every_seat_can_list_the_corrections_that_it_may_read(evening, server):
    async with (
        rollbook.Host(server.url, HOST_KEY) as host,
        await host.import_campaign(export_of(evening.records)) as gm,
    ):

        async def listed(**query):
            page = await gm.get("corrections", dict, **query)
            return [(p["seq"] - evening.paid.seq, "struck" in p) for p in page["passages"]]

        assert await listed() == [(4, False), (1, True), (0, False)]
        assert await listed(as_=evening.ana) == [(1, True), (0, False)]
        assert await listed(before=evening.paid.seq + 1) == [(0, False)]


def test_the_sheets_are_printed_as_the_log_has_them(evening, tmp_path):
    def run(*more):
        return command_line("replay", tmp_path / "export", *more)

    (tmp_path / "export").write_bytes(export_of(evening.records))
    now, name = run("--sheets").stdout, evening.table.cast[evening.rebel].name
    for expected in (f"\n{name}, played by Ana\n", "\n  gold: 7\n", "\n  xp: 0\n", "\nBase\n"):
        assert expected in now
    assert ("The Ledger" in now, "Closed" in now) == (False, False)
    assert "\n  xp: 5\n" in run("--sheets", "--at", evening.paid.seq + 1).stdout
    refused = run("--sheets", "--at", 999)
    assert (refused.returncode, "There is no entry 999" in refused.stderr) == (2, True)
    at_the_end = replaying.state_at(Verifier(io.BytesIO(export_of(evening.records))))
    assert "The Ledger" in "\n".join(sheets.as_text(*at_the_end, secrets=True))


FERRY = """
title = "Ferry"
sheets.character.sections.Stats.arms = { type = "dots", max = 3 }
sheets.character.sections.Stats.kind = { type = "text" }
sheets.character.sections.Stats.chill = { type = "track", max = "@arms + 1" }
sheets.ferry = { kind = "shared", sections.Stores.oil = { type = "resource", max = 5 } }
moves.warm_up.requires = [{ that = "@chill > 0", otherwise = "You are warm enough." }]
moves.warm_up.effects = [{ clear = "chill" }]
"""


@pytest.fixture
def ferry():
    """The GM edits a player's sheet and a shared one. Then each edits their own."""
    game = Game(FERRY)
    (shared,) = game.game.sheets
    wren, pilot = game.create("Wren", game.ana), game.create("Pilot")
    game.set(wren, arms=3)
    game.set(shared, oil=1)
    game.corrected = [game.state.seq - 1, game.state.seq]
    game.set(pilot, arms=1)
    game.when({"type": "set_value", "sheet": wren, "field": "kind", "value": "otter"}, game.ana)
    return game


def test_in_a_game_from_a_file_a_gms_edit_of_anothers_sheet_is_a_correction(ferry):
    for seat in (None, ferry.ana):
        listed = verify(io.BytesIO(export_of(ferry.records, seat))).playback.corrections
        assert [made.seq for made in listed] == ferry.corrected
        assert listed[0].told == "Wren's arms rise from 0 to 3 (set by Gus)."


async def test_a_seat_is_listed_the_same_edits_as_corrections(ferry, server):
    async with (
        rollbook.Host(server.url, HOST_KEY) as host,
        await host.import_campaign(export_of(ferry.records)) as gm,
    ):
        page = await gm.get("corrections", dict, as_=ferry.ana)
    assert [passage["seq"] for passage in page["passages"]] == ferry.corrected[::-1]


def test_a_game_files_sheets_are_printed_without_the_views_own_keys(ferry):
    assert list(sheets.as_text(ferry.rulebook, ferry.state))[2:14] == [
        *("The ferry", "  kind: ferry", "  title: Ferry", "  oil: 1", ""),
        *("Wren, played by Ana", "  kind: character", "  arms: 3", "  kind field: otter"),
        *("  chill: 0", "  lowest chill: 0", "  highest chill: 4"),
    ]


def test_a_fingerprint_is_six_words_of_the_hash():
    # The page's tests hold the same value.
    assert fingerprint("00" * 32) == "time dentist option antenna speak pink"
