import pytest

from rollbook_domain.rebels.base.invasions import StartInvasion
from rollbook_domain.rebels.base.packs import MoraleChanged
from rollbook_domain.rebels.base.raids import RaidEnded
from rollbook_domain.rebels.base.state import TroubleKind
from rollbook_domain.rebels.base.troubles import (
    DropTrouble,
    HelpersHeartened,
    HoldTrouble,
    RollTrouble,
    TroubleDropped,
    TroubleHeld,
    TroubleLoomed,
    TroubleRisked,
    TroubleRolled,
    TroubleStruck,
    UnleashTrouble,
)
from rollbook_domain.rebels.harm.hearts import HeartsGained
from rollbook_domain.rebels.state import Boxes
from rollbook_domain.rebels.terms import ConsequenceKind, RollKind, Severity
from tests.rebels.base.scenes import (
    DICE,
    PANNERS,
    C,
    F,
    M,
    S,
    dice,
    guide,
    panners,
    rolled,
    table_at,
    titles,
)
from tests.rebels.scenes import ARNO, BREE, rebel

CALAMITY, BLOWBACK = TroubleKind


def roll(kind, band):
    estimate = dice(RollKind(kind), ("The GM's estimate", 2))
    return TroubleRisked(kind), rolled(TroubleRolled, estimate, band)


def looming(**sheet):
    return table_at("free_play", rebel(**sheet)).given(TroubleLoomed("t", CALAMITY, True))


@pytest.mark.parametrize("kind", TroubleKind)
@pytest.mark.parametrize("band", [F, M])
def test_a_failure_brings_major_trouble_and_a_mixed_result_minor(kind, band):
    play = table_at(kind)
    assert guide(play).waiting_for == ("gm",)
    outcome = play.when(RollTrouble(kind, 2), dice=DICE[band])
    outcome.then(*roll(kind, band), TroubleLoomed(f"trouble{outcome.seq}", kind, band is F))
    play.refuses(RollTrouble(kind, 2), "has been rolled")


@pytest.mark.parametrize("band", [S, C])
def test_with_no_calamity_helpers_gain_morale_and_will_raid_for_nothing(band):
    play = table_at("calamity").given(*panners(2))
    play.when(RollTrouble(CALAMITY, 2), dice=DICE[band]).then(
        *roll(CALAMITY, band), HelpersHeartened(), MoraleChanged(PANNERS, 1)
    )


@pytest.mark.parametrize("band", [S, C])
def test_with_no_blowback_each_rebel_gains_a_heart(band):
    table_at("blowback", rebel(), rebel()).when(RollTrouble(BLOWBACK, 2), dice=DICE[band]).then(
        *roll(BLOWBACK, band),
        HeartsGained(ARNO, 1, "no blowback"),
        HeartsGained(BREE, 1, "no blowback"),
    )


def test_each_raid_draws_its_own_blowback():
    play = table_at("blowback").given(TroubleRisked(BLOWBACK), RaidEnded("the mill", True))
    assert titles(play) == ["Is there any blowback?"]


@pytest.mark.parametrize(("morale", "suggested"), [(0, 1), (2, 2), (3, 3)])
def test_content_helpers_suggest_more_dice_for_calamity(morale, suggested):
    play = table_at("calamity").given(*panners(morale))
    assert play.draft(play.view().you.offers["calamity"][0]).command["dice"] == suggested


def test_a_secret_roll_shows_the_table_only_that_it_was_made():
    play = table_at("calamity")
    outcome = play.when(RollTrouble(CALAMITY, 2, "gm"), dice=DICE[F])
    assert outcome.record.audiences[:3] == ["table", "gm", "gm"]
    assert titles(play) == ["What form does the major calamity take?"]
    seen = play.view(play.ana)
    assert (seen.prompts, seen.waiting, seen.game.troubles) == ((), {}, {})


def test_the_gm_holds_trouble_or_lets_it_go_in_secret():
    play = looming()
    held = play.when(HoldTrouble("t", "A traitor")).then(TroubleHeld("t", "A traitor"))
    assert (titles(play), play.view().game.troubles["t"].note) == ([], "A traitor")
    dropped = play.when(DropTrouble("t")).then(TroubleDropped("t"))
    assert held.record.audiences == dropped.record.audiences == ["gm"]


def test_trouble_cannot_be_resisted():
    play = looming().given(*panners())
    cave_in = UnleashTrouble(
        "t", "A cave-in", (ARNO, PANNERS), ConsequenceKind.WOUND, Severity.MEDIUM
    )
    assert play.when(cave_in).events[0] == TroubleStruck("t", CALAMITY, True, "A cave-in")
    game = play.game
    assert (game.rebels[ARNO].wounds, game.packs[PANNERS].morale) == (Boxes(medium=1), 1)
    assert (game.consequences, game.troubles) == ({}, {})


def test_trouble_that_would_kill_asks_first():
    fatal = UnleashTrouble("t", "A cave-in", (ARNO,), ConsequenceKind.WOUND, Severity.HEAVY)
    looming(wounds=Boxes(heavy=1)).refuses(fatal, "will kill Arno")


def test_trouble_can_come_as_an_invasion():
    outcome = looming().when(StartInvasion("pikemen", ("Crake",), 0, trouble="t"))
    assert outcome.events[0] == TroubleStruck("t", CALAMITY, True, "an invasion")
