import pytest

from rollbook_domain.rebels.base.faction_notes import (
    FactionNoted,
    FactionNoteRemoved,
    NoteFaction,
    RemoveFactionNote,
    RevealFactionNote,
)
from rollbook_domain.rebels.base.faction_turns import FactionTurnRolled, RollFactionTurn
from rollbook_domain.rebels.base.factions import (
    AddFaction,
    FactionAdded,
    FactionClockTied,
    FactionClockUntied,
    FactionRemoved,
    FactionRenamed,
    FactionRevealed,
    RemoveFaction,
    RenameFaction,
    RevealFaction,
    StartFactionClock,
)
from rollbook_domain.rebels.base.state import Faction
from rollbook_domain.rebels.terms import RollKind
from rollbook_domain.table.clocks import (
    ClockCreated,
    ClockRemoved,
    ClockTicked,
    RemoveClock,
    RevealClock,
)
from tests.rebels.base.scenes import (
    DICE,
    LEVY,
    C,
    F,
    M,
    S,
    dice,
    guide,
    levy,
    rolled,
    table_at,
    titles,
)


def plotting(secret=False, audience="table", tier=2):
    play = table_at("faction_turns").given(levy(tier, secret))
    play.when(StartFactionClock(LEVY, "Garrison", 4, audience))
    return play, next(iter(play.table.clocks))


def known(play):
    return play.view(play.ana).game.factions


def test_a_faction_is_public_or_secret():
    play = table_at("free_play")
    shown, hidden = play.when(AddFaction("Guild", 1)), play.when(AddFaction("Ledger", 2, "gm"))
    hidden.then(FactionAdded(f"faction{hidden.seq}", "Ledger", 2, True))
    assert hidden.record.audiences == ["gm"]
    assert known(play) == {f"faction{shown.seq}": Faction("Guild", 1, False)}


def test_a_factions_clock_is_one_of_the_tables():
    play = table_at("free_play").given(levy())
    outcome = play.when(StartFactionClock(LEVY, "Garrison", 4))
    clock = f"k{outcome.seq}"
    outcome.then(ClockCreated(clock, "Garrison", 4, False), FactionClockTied(LEVY, clock))
    play.when(RemoveClock(clock)).then(ClockRemoved(clock), FactionClockUntied(LEVY, clock))


def test_a_secret_clock_shows_on_its_faction_once_it_is_revealed():
    play, clock = plotting(audience="gm")
    assert known(play)[LEVY].clocks == ()
    assert play.when(RevealClock(clock)).record.audiences == ["table", "table"]
    assert known(play)[LEVY].clocks == (clock,)


def test_everything_about_a_secret_faction_is_secret_and_stays_so_when_it_is_revealed():
    play, _ = plotting(secret=True)
    noted = play.when(NoteFaction(LEVY, "Unpaid"))
    renamed = play.when(RenameFaction(LEVY, "The Host"))
    renamed.then(FactionRenamed(LEVY, "The Host", "The Levy"))
    assert {audience for record in play.records[-3:] for audience in record.audiences} == {"gm"}
    play.refuses(RevealFactionNote(LEVY, f"note{noted.seq}"), "Reveal the faction first")
    play.when(RevealFaction(LEVY)).then(FactionRevealed(LEVY, "The Host", 2, ()))
    assert known(play) == {LEVY: Faction("The Host", 2, False)}


def test_a_secret_note_is_revealed_whole_and_can_be_struck_out():
    play = table_at("free_play").given(levy())
    note = f"note{play.when(NoteFaction(LEVY, 'Unpaid', 'gm')).seq}"
    assert known(play)[LEVY].notes == {}
    play.when(RevealFactionNote(LEVY, note)).then(FactionNoted(LEVY, note, "Unpaid", False))
    assert known(play)[LEVY].notes[note].text == "Unpaid"
    play.when(RemoveFactionNote(LEVY, note)).then(FactionNoteRemoved(LEVY, note))


def test_removing_a_faction_asks_first():
    play = table_at("free_play").given(levy())
    play.refuses(RemoveFaction(LEVY), "will be gone")
    play.when(RemoveFaction(LEVY, True)).then(FactionRemoved(LEVY))


@pytest.mark.parametrize(("band", "ticks"), [(F, []), (M, [1]), (S, [2]), (C, [3])])
def test_a_faction_rolls_its_tier_for_ticks_once_a_cycle(band, ticks):
    play, clock = plotting()
    play.when(RollFactionTurn(LEVY, clock), dice=DICE[band]).then(
        rolled(FactionTurnRolled, dice(RollKind.FACTION, ("Tier 2", 2)), band, LEVY, clock),
        *(ClockTicked(clock, each) for each in ticks),
    )
    play.refuses(RollFactionTurn(LEVY, clock), "has had its turn")


def test_a_tier_zero_faction_keeps_the_lower_of_two_dice():
    play, clock = plotting(tier=0)
    assert play.when(RollFactionTurn(LEVY, clock), dice=[6, 2]).events[0].band is F


def test_a_faction_with_no_clock_running_takes_no_turn():
    play, clock = plotting()
    assert titles(play) == ["A turn for The Levy"]
    play.given(ClockTicked(clock, 4))
    assert (titles(play), guide(play).waiting_for) == ([], ())


@pytest.mark.parametrize(("secret", "audience"), [(True, "table"), (False, "gm")])
def test_a_turn_is_secret_if_the_faction_or_its_clock_is(secret, audience):
    play, clock = plotting(secret, audience)
    assert (titles(play, play.ana), guide(play, play.ana).waiting_for) == ([], ())
    assert play.when(RollFactionTurn(LEVY, clock), dice=DICE[S]).record.audiences == ["gm"] * 3
