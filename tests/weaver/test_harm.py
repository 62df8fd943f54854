"""Risk, Wounds, armor, healing and rest."""

import pytest

from rollbook_domain.weaver.conditions import EndCondition, ImposeCondition
from rollbook_domain.weaver.handling import HandleItem
from rollbook_domain.weaver.harm import LongRestTaken, TakeLongRest, WoundsHealed, max_risk
from rollbook_domain.weaver.hazard import EndHazardTime
from rollbook_domain.weaver.moves import RollMove
from rollbook_domain.weaver.retirement import RetireHero
from rollbook_domain.weaver.scenes import BeginNextScene, NextSceneBegan, RiskReset
from rollbook_domain.weaver.settings import ChangeWeaverSetting
from tests.weaver.party import ARNO, BEA, MAJOR


def test_damage_3_critical_on_light_armor_at_risk_5_of_7(table):
    coat = table.item("Coat", "light_armor")
    table.set(ARNO, "risk", 5)
    table.boon(ARNO, "double_taken")
    hit = table.harm(3)
    assert (table.arno.risk, table.arno.gear[coat].durability, table.arno.wounds) == (7, 4, 3)
    assert hit.lines == [
        "A rock hits Arno: 3 damage, × 2 Critical = 6, Risk takes 2, armor blocks 1, 3 Wounds."
    ]


def test_damage_3_with_fast_and_critical_is_3_and_each_multiplier_counts_once(table):
    ogre = table.foe()
    table.item("Daggers", "melee_weapon", "Fast", damage="heavy")
    table.boon(ogre, "double_taken")
    table.roll("melee", MAJOR)
    table.pick("critical")
    assert table.game.foes[ogre].wounds == 3


def test_damage_3_with_defensive_restrained_and_no_armor_gives_2_wounds(table):
    table.when(ImposeCondition(ARNO, "restrained"))
    table.boon(ARNO, "half_taken")
    table.harm(3)
    assert (table.arno.risk, table.arno.wounds, table.held()) == (0, 2, [])


def test_by_a_setting_a_whole_hit_costs_one_risk(table):
    table.when(ChangeWeaverSetting("one_risk_per_hit", True))
    table.set(ARNO, "risk", 5)
    table.harm(4)
    table.harm(4)
    assert (table.arno.risk, table.arno.wounds) == (6, 4)


def test_restraint_skips_risk_but_not_armor_and_broken_armor_keeps_only_its_penalty(table):
    table.item("Plate", "heavy_armor", "Durability [3]", "Stealthy")
    assert max_risk(table.game.settings, table.arno) == 8
    table.when(ImposeCondition(ARNO, "restrained"))
    assert [table.harm(2).events[0].hit.blocked for _ in range(3)] == [2, 1, 0]
    assert max_risk(table.game.settings, table.arno) == 6
    table.when(EndCondition(ARNO, "restrained"))
    assert table.sources("hide", attribute="reflex") == [("Reflex", 0), ("Plate", -1)]


def test_unfuelled_armor_gives_nothing_and_a_lower_maximum_never_wounds(table):
    suit = table.item("Suit", "heavy_armor", "Powered [cells]", "Flexible", "Stealthy")
    assert table.sources("hide", attribute="reflex") == [("Reflex", 0), ("Suit", 1)]
    table.harm(8)
    table.when(HandleItem(ARNO, suit, "run_out"))
    sheet = table.view().game.characters[ARNO]
    assert (sheet.risk, sheet.max_risk, sheet.wounds) == (6, 6, 0)
    assert table.harm(2).events[0].hit.wounds == 2


@pytest.mark.parametrize(
    ("tag", "energy", "risk"),
    [("shielding[FIRE]", "Fire", 0), ("Hazmat", "biological", 0), ("Shielding [fire]", "cold", 3)],
)
def test_shielding_stops_its_own_energy(table, tag, energy, risk):
    table.item("Coat", "light_armor", tag)
    table.harm(3, energy=energy)
    assert table.arno.risk == risk


def test_risk_resets_with_the_scene_and_not_with_hazard_time(table):
    table.begin()
    table.harm(7)
    table.when(EndHazardTime())
    assert table.arno.risk == 6
    table.when(BeginNextScene("Dawn")).then(RiskReset(ARNO, 6), NextSceneBegan("Dawn"))
    assert table.arno.wounds == 1


def test_a_character_is_down_at_8_wounds_and_death_is_the_weavers_call(table):
    assert table.harm(20).lines[-1] == "Arno is down."
    assert table.arno.wounds == 8
    table.refuses(RollMove(ARNO, "escape"), "Arno is down")
    table.refuses(RetireHero(ARNO, "dead", True), "Death is the Weaver's call", table.ana)
    assert table.when(RetireHero(ARNO, "dead", True)).lines == ["Arno dies."]


def test_a_long_rest_with_food_and_water_clears_normal_wounds(table):
    table.set(ARNO, "wounds", 5)
    table.set(ARNO, "lasting_wounds", 1)
    table.when(TakeLongRest(fed=False)).then(LongRestTaken((ARNO, BEA), False))
    table.when(TakeLongRest()).then(LongRestTaken((ARNO, BEA), True), WoundsHealed(ARNO, 4))


def test_healing_is_a_pool_rolled_with_wits_or_spirit_outside_hazard_time(table):
    kit = table.item("Kit", "gear", "Healing [3]")
    table.set(BEA, "wounds", 5)
    table.refuses(RollMove(ARNO, "first_aid"), "Outside it, use Treat Wounds")
    table.refuses(RollMove(ARNO, "treat", "heart"), "Roll Treat Wounds with Wits or Spirit")
    table.roll("treat", MAJOR, attribute="spirit")
    assert (table.bea.wounds, table.arno.gear[kit].healing) == (2, 0)
