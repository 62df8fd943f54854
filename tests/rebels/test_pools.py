"""Reading dice, and the one function that builds every pool."""

from collections import Counter
from itertools import product

import pytest
from msgspec.structs import replace

from rollbook_domain.core.rolls import Chance, Source
from rollbook_domain.rebels.goods.catalogue import CATALOGUE, EDGES
from rollbook_domain.rebels.harm.resisting import Resist
from rollbook_domain.rebels.harm.wounds import ShockCleared
from rollbook_domain.rebels.rolls import bands
from rollbook_domain.rebels.rolls.actions import TakeAction
from rollbook_domain.rebels.rolls.fortune import TryFortune
from rollbook_domain.rebels.rolls.pools import build_pool
from rollbook_domain.rebels.terms import Action, Attribute, Band, Effect, RollKind
from rollbook_domain.rebels.things import Item, ItemKind
from tests.rebels.scenes import (
    ARNO,
    ability,
    facing,
    itemised,
    rebel,
    standing,
    table_with,
    the_roll,
)


@pytest.mark.parametrize("size", range(-2, 7))
def test_the_odds_are_those_of_every_possible_throw(size):
    throws = list(product(range(1, 7), repeat=bands.dice_in(size)))
    counts = Counter(bands.band_of(size, faces) for faces in throws)
    assert bands.odds(size) == tuple(Chance(band, counts[band] / len(throws)) for band in Band)


@pytest.mark.parametrize(
    ("size", "ways"),
    [(0, (27, 8, 1, 0)), (1, (3, 2, 1, 0)), (2, (9, 16, 10, 1)), (3, (27, 98, 75, 16))],
)
def test_the_odds_are_the_known_ones(size, ways):
    assert bands.ways(size) == ways


@pytest.mark.parametrize(
    ("size", "faces", "band", "kept"),
    [
        (2, (3, 1), "failure", [3]),
        (2, (2, 4), "mixed", [4]),
        (2, (5, 5), "mixed", [5]),
        (3, (1, 6, 5), "success", [6]),
        (3, (6, 2, 6), "critical", [6, 6]),
        (0, (6, 3), "failure", [3]),
        (0, (6, 6), "success", [6]),
        (-1, (6, 6), "success", [6]),
    ],
)
def test_the_highest_die_counts_but_with_no_dice_the_lower_of_two(size, faces, band, kept):
    assert bands.band_of(size, faces) == band
    assert [die.face for die in bands.shown(size, faces) if die.kept] == kept


def test_ticks_follow_the_band_and_the_effect():
    assert {effect: [bands.ticks_for(band, effect) for band in Band] for effect in Effect} == {
        "zero": [0, 0, 0, 0],
        "weak": [0, 0, 1, 2],
        "normal": [0, 1, 2, 3],
        "strong": [0, 2, 3, 4],
    }


def test_a_pool_is_itemised():
    wand = Item("Staff", ItemKind.IMPLEMENT, trapping=True)
    knacks = {"spells": ability("Shamanism"), "wild": ability("Wild Ground")}
    arno = rebel(
        {"invoke": 3}, hearts=1, shock=(Attribute.GUTS,), abilities=knacks, items={"i": wand}
    )
    play = standing(arno, modifier=2)
    cast = TakeAction(Action.INVOKE, spell=3, rebel=ARNO, heart=True, abilities=("wild",))
    stakes = play.preview(cast).stakes
    assert itemised(stakes) == [
        ("Invoke", 3),
        ("Heart", 1),
        ("Shock", -1),
        ("Tier 3 spell", -2),
        ("Wild Ground", 1),
        ("GM's modifier", 2),
    ]
    assert (stakes.sides, stakes.odds, stakes.agreed) == ((6,) * 4, bands.odds(4), (play.gm,))


@pytest.mark.parametrize(
    "command",
    [
        TakeAction(Action.SMASH, rebel=ARNO),
        Resist("c", ARNO, Action.SMASH),
        TryFortune(ARNO, action=Action.SMASH),
    ],
)
def test_shock_costs_a_die_on_any_roll_of_its_attribute_and_is_used_up(command):
    play, _ = facing(rebel({"smash": 2}, shock=(Attribute.BRAINS, Attribute.MUSCLES)))
    outcome = play.when(command, dice=[6])
    assert outcome.events[0] == ShockCleared(ARNO, Attribute.MUSCLES)
    assert play.game.rebels[ARNO].shock == (Attribute.BRAINS,)


@pytest.mark.parametrize(("dots", "line"), [(1, ("Orb of Darkness, tier 2", 2)), (3, ("Sneak", 3))])
def test_a_magic_item_rolls_its_tier_if_that_is_higher(dots, line):
    play = standing(rebel({"sneak": dots}, items={"i": CATALOGUE["Orb of Darkness"]}))
    assert itemised(play.preview(TakeAction(Action.SNEAK, rebel=ARNO, item="i")).stakes) == [line]


def test_easy_to_use_raises_the_pool_to_one_die():
    bow = Item("Crossbow", edges=(EDGES["Easy to Use"],), trapping=True)
    play = standing(rebel({"finesse": 0}, shock=(Attribute.MUSCLES,), items={"i": bow}))
    stakes = play.preview(TakeAction(Action.FINESSE, rebel=ARNO, item="i")).stakes
    assert itemised(stakes) == [("Finesse", 0), ("Shock", -1), ("Easy to Use", 2)]


def test_a_pool_holds_twenty_dice_at_most():
    assert build_pool(table_with().game, RollKind.LOOT, Source("Loot", 99)).size == 20


def test_nothing_is_brought_to_a_roll_that_the_rebel_lacks():
    play = standing(rebel(abilities={"a": ability("Duelist")}))
    play.refuses(TakeAction(Action.SCAN, rebel=ARNO, heart=True), "no Heart to spend")
    play.refuses(TakeAction(Action.SCAN, rebel=ARNO, item="x"), "isn't in this rebel's")
    play.refuses(TakeAction(Action.SCAN, rebel=ARNO, abilities=("x",)), "no such ability")
    play.refuses(TakeAction(Action.SCAN, rebel=ARNO, abilities=("a",)), "Duelist doesn't help")
    play.refuses(TakeAction(Action.SCAN, rebel=ARNO, bargain=True), "No bargain is on offer")
    play.refuses(TakeAction(Action.SCAN, rebel=ARNO, edge=True), "an item with an edge")


def test_an_audit_catches_a_wrong_outcome_or_a_wrong_number_of_dice():
    rolled = the_roll(standing(rebel()).when(TakeAction(Action.SCAN, rebel=ARNO), dice=[4]))
    assert rolled.audit(None) is None
    assert (
        replace(rolled, band=Band.SUCCESS).audit(None)
        == "these dice are a mixed result, not a success"
    )
    assert replace(rolled, faces=(4, 4)).audit(None) == "a pool of 1 throws 1 dice, not 2"
