"""The roll, its odds, and modifiers."""

import itertools
from collections import Counter

import pytest
from msgspec.structs import replace

from rollbook_domain.core.rolls import Source
from rollbook_domain.table.sessions import EndSession
from rollbook_domain.weaver.added_moves import AddMove, RemoveMove
from rollbook_domain.weaver.calls import CallForMove
from rollbook_domain.weaver.experience import XpEarned
from rollbook_domain.weaver.hazard import BeginNextRound
from rollbook_domain.weaver.moves import RollMove
from rollbook_domain.weaver.retcon import RollLeftOpen
from rollbook_domain.weaver.rolling import MoveRolled, RollBasis, band_of
from rollbook_domain.weaver.scenes import BeginNextScene
from rollbook_domain.weaver.state import MoveAttempt, RollTraces, Trace
from rollbook_domain.weaver.terms import Lasts, MoveBand
from tests.weaver.party import ARNO, BEA, FAIL, MAJOR, MINOR


def ways(stakes):
    return [round(chance.chance * 36) for chance in stakes.odds]


@pytest.mark.parametrize(("bonus", "of_36"), [(0, [15, 15, 6, 0]), (2, [6, 15, 12, 3])])
def test_the_odds_are_those_of_two_dice(table, bonus, of_36):
    table.set(ARNO, "reflex", bonus)
    assert ways(table.preview(RollMove(ARNO, "finesse")).stakes) == of_36


@pytest.mark.parametrize(
    ("bonus", "hail_mary", "helped"),
    [(-1, False, False), (3, False, False), (3, True, False), (1, False, True), (2, True, True)],
)
def test_the_odds_shown_are_what_all_36_throws_give(table, bonus, hail_mary, helped):
    table.set(ARNO, "reflex", bonus)
    if helped:
        table.boon(ARNO, "at_least_minor", forward=False)
    stakes = table.preview(RollMove(ARNO, "finesse", hail_mary=hail_mary)).stakes
    got = Counter(
        table.roll("finesse", dice, hail_mary=hail_mary).events[0].band
        for dice in itertools.product(range(1, 7), repeat=2)
    )
    assert [got[band] for band in MoveBand] == ways(stakes)


@pytest.mark.parametrize(
    ("total", "band"),
    [(6, "failure"), (7, "minor"), (9, "minor"), (10, "major"), (12, "major"), (13, "exceptional")],
)
def test_the_bands_and_a_hail_mary_needs_thirteen(total, band):
    assert band_of(total) == band
    assert band_of(total, hail_mary=True, cannot_fail=True) == (band if total == 13 else "failure")


def test_a_failure_gives_one_xp(table):
    outcome = table.roll("persuade", FAIL)
    basis = RollBasis(MoveAttempt(ARNO, "persuade", "Persuade", "heart"), (Source("Heart", 0),))
    outcome.then(
        MoveRolled(
            outcome.seq, basis, (1, 2), 3, "failure", table.game.moves["persuade"].failure.text
        ),
        XpEarned(ARNO, "a Failure"),
        RollLeftOpen(ARNO, None, RollTraces((Trace(ARNO, xp=1),))),
    )


def test_an_audit_finds_a_total_or_a_result_that_the_dice_dont_give(table):
    rolled = table.roll("persuade", MINOR).events[0]
    assert rolled.audit({"character": ARNO, "move": "persuade"}) is None
    assert replace(rolled, total=11).audit(None) == "the dice and modifiers make 8, not 11"
    assert (
        replace(rolled, band=MoveBand.MAJOR).audit(None)
        == "8 is a Minor Success, not a Major Success"
    )
    assert (
        rolled.audit({"character": BEA, "move": "persuade"}) == "it is not the move that was sent"
    )


def test_forwards_stack_and_the_next_matching_roll_uses_them_up(table):
    table.boon(ARNO, "bonus")
    table.boon(ARNO, "bonus")
    table.boon(ARNO, "bonus", on_move="persuade", amount=2)
    assert table.roll("finesse", [3, 3]).events[0].total == 8
    assert table.held() == ["Luck: +2 forward on Persuade"]


def test_a_modifier_applies_only_within_its_scope(table):
    ogre, imp = table.foe(), table.foe("Imp")
    table.boon(ARNO, "bonus", amount=1, on_attribute="Wits")
    table.boon(ARNO, "bonus", amount=2, on_foe=ogre)
    table.boon(ARNO, "bonus", amount=3, on_task="Locks")
    assert table.sources("assess") == [("Wits", 0), ("Luck", 1)]
    assert table.sources("melee", foe=ogre) == [("Physique", 0), ("Luck", 2)]
    assert table.sources("melee", foe=imp) == [("Physique", 0)]
    assert table.sources("finesse", task=" locks ") == [("Reflex", 0), ("Luck", 3)]


def test_modifiers_end_with_their_round_scene_or_session(table):
    table.begin()
    for lasts in Lasts:
        table.boon(ARNO, "bonus", forward=False, lasts=lasts)
    left = []
    for command in (BeginNextRound(), BeginNextScene(), EndSession()):
        table.when(command)
        left.append([modifier.lasts for modifier in table.arno.modifiers.values()])
    assert left == [["scene", "session", "always"], ["session", "always"], ["always"]]


def test_the_weavers_call_binds_the_roll(table):
    table.when(CallForMove(ARNO, "finesse", modifier=-2, hail_mary=True))
    stakes = table.preview(RollMove(ARNO, "finesse"), table.ana).stakes
    assert (stakes.terms["bonus"], stakes.terms["hail_mary"], stakes.agreed) == (-2, 1, (table.gm,))
    assert table.offers(f"call-{ARNO}", table.ana) == ["Roll"]
    table.roll("finesse", MAJOR)
    assert table.game.calls == {}


def test_a_player_rolls_only_their_own_character_with_the_moves_attribute(table):
    table.refuses(RollMove(BEA, "finesse"), "Bea isn't yours to play", table.ana, 403)
    table.refuses(RollMove(ARNO, "finesse", "heart"), "Roll Finesse with Reflex")
    table.refuses(RollMove(ARNO, "treat", "heart"), "needs an item with Healing left")
    assert table.sources("attribute", attribute="spirit") == [("Spirit", 0)]


def test_a_move_that_the_weaver_adds_plays_like_any_other(table):
    ogre = table.foe()
    table.when(
        AddMove(
            "Hex",
            "Curse someone",
            "It rebounds",
            "It sticks",
            "It bites",
            "spirit",
            on_failure=("foe_attacks",),
            on_minor=("snare",),
            on_major=("forward",),
            options=("Warts", "Hiccups"),
        )
    )
    move = list(table.game.moves)[-1]
    table.roll(move, FAIL)
    table.roll(move, MINOR)
    table.pick("1")
    table.roll(move, MAJOR)
    table.pick("2")
    assert table.offers(f"pick-{ARNO}") == ["Warts"]
    table.pick("1")
    assert (table.arno.risk, table.conditions(ogre), table.held()) == (
        2,
        ["snared"],
        ["Hex: +1 forward"],
    )
    table.refuses(RemoveMove("melee"), "Only added ones can go")
    table.when(RemoveMove(move))
    table.refuses(RollMove(ARNO, move), "no such move")
