import pytest

from rollbook_domain.rebels.base.designs import StartProject
from rollbook_domain.rebels.base.downtime import WorkOnProject
from rollbook_domain.rebels.base.projects import ProjectAdvanced, ProjectFinished
from rollbook_domain.rebels.base.rituals import (
    ClearBlowback,
    CompleteRitual,
    MeetRequirement,
    RequirementMet,
    RequirementsSet,
    RitualBlowbackRolled,
    RitualOpposed,
    SetRequirements,
)
from rollbook_domain.rebels.base.state import Demand, Product
from rollbook_domain.rebels.goods.catalogue import CATALOGUE
from rollbook_domain.rebels.goods.gold import GoldChanged
from rollbook_domain.rebels.goods.items import ItemGained
from rollbook_domain.rebels.harm.wounds import Shocked, WoundMarked
from rollbook_domain.rebels.state import Boxes
from rollbook_domain.rebels.terms import Action, Activity, Attribute, RollKind, Severity
from rollbook_domain.rebels.things import Ability, Perk
from tests.rebels.base.scenes import DICE, PANNERS, F, M, S, dice, panners, rolled, table_at, titles
from tests.rebels.scenes import ARNO, BREE, rebel

RITES = {"rites": Ability("The Old Rites", "", Perk.RITUALS)}
TASKS = (Demand.TRIAL, Demand.TIMING, Demand.PLACE_OF_POWER)
TIER_TWO = dice(RollKind.BLOWBACK, ("Tier 2 ritual", 2))


def ritual(tier, *requirements, catalogue="", **sheet):
    play = table_at("downtime", rebel(abilities=RITES, **sheet), rebel(gold=5))
    product = Product.MAGIC_ITEM if catalogue else Product.RITUAL
    play.when(
        StartProject(ARNO, Activity.RITUAL, product, name="Fog", tier=tier, catalogue=catalogue)
    )
    [key] = play.game.projects
    if requirements:
        play.when(SetRequirements(key, requirements, gold=3))
    return play, key


def ready(tier, catalogue=""):
    play, key = ritual(tier, *TASKS[:tier], catalogue=catalogue)
    met = [RequirementMet(key, task) for task in TASKS[:tier]]
    return play.given(ProjectAdvanced(key, play.game.projects[key].size), *met), key


def test_a_ritual_needs_the_ability_or_to_have_been_learned():
    play, design = table_at("downtime"), (ARNO, Activity.RITUAL, Product.RITUAL)
    play.refuses(StartProject(*design, name="Fog", tier=1), "an ability that gives rituals")
    play.when(StartProject(*design, name="Fog", tier=1, learned=True), play.ana)
    assert "Arno lacks the ability, and has learned it." in play.view().prompts[-1].text


def test_the_gm_sets_as_many_requirements_as_its_tier_before_anyone_prepares_it():
    play, key = ritual(2)
    play.refuses(WorkOnProject(ARNO, key, Action.INVOKE), "has yet to set the requirements")
    play.refuses(SetRequirements(key, TASKS), "has 2 different requirements")
    play.refuses(SetRequirements(key, (Demand.TRIAL, Demand.TRIAL)), "2 different")
    play.when(SetRequirements(key, TASKS[:2], details="At full moon")).then(
        RequirementsSet(key, dict.fromkeys(TASKS[:2], False), 0, "At full moon")
    )


def test_neither_helpers_nor_a_rebel_without_the_ability_prepare_anothers_ritual():
    play, key = ritual(1, Demand.TRIAL)
    play.given(*panners())
    for worker in (BREE, PANNERS):
        play.refuses(WorkOnProject(worker, key, Action.INVOKE), "one with the ability")


@pytest.mark.parametrize("demand", sorted(set(Demand) - {"fasting", "gold", "blood_magic"}))
def test_the_gm_rules_when_a_requirement_of_the_story_is_met(demand):
    play, key = ritual(1, demand)
    play.refuses(MeetRequirement(key, demand, ARNO), "The GM says", by=play.ana, status=403)
    play.when(MeetRequirement(key, demand)).then(RequirementMet(key, demand))
    play.refuses(MeetRequirement(key, demand), "isn't waiting for")


def test_any_rebel_can_pay_a_rituals_gold():
    play, key = ritual(1, Demand.GOLD)
    play.refuses(MeetRequirement(key, Demand.GOLD, ARNO), "That takes 3 gold")
    play.when(MeetRequirement(key, Demand.GOLD, BREE), play.ben).then(
        RequirementMet(key, Demand.GOLD), GoldChanged(BREE, -3)
    )


@pytest.mark.parametrize(("tier", "level"), [(1, Severity.LIGHT), (2, Severity.MEDIUM)])
def test_blood_magic_wounds_by_the_rituals_tier(tier, level):
    play, key = ritual(tier, Demand.BLOOD_MAGIC, *TASKS[: tier - 1])
    play.when(MeetRequirement(key, Demand.BLOOD_MAGIC, ARNO), play.ana).then(
        RequirementMet(key, Demand.BLOOD_MAGIC), WoundMarked(ARNO, level)
    )


def test_blood_magic_that_would_kill_asks_first():
    play, key = ritual(3, Demand.BLOOD_MAGIC, *TASKS[:2], wounds=Boxes(heavy=1))
    play.refuses(MeetRequirement(key, Demand.BLOOD_MAGIC, ARNO), "will kill Arno")


def test_fasting_shocks_after_each_roll():
    play, key = ritual(2, Demand.FASTING, Demand.TRIAL)
    outcome = play.when(WorkOnProject(ARNO, key, Action.INVOKE), dice=[6])
    assert outcome.events[2:] == [ProjectAdvanced(key, 2), Shocked(ARNO, (Attribute.GUTS,))]


def test_a_ritual_is_completed_only_with_a_full_clock_and_every_requirement():
    play, key = ritual(1, Demand.TRIAL)
    assert play.when(WorkOnProject(ARNO, key, Action.INVOKE), dice=[6]).events[2:] == [
        ProjectAdvanced(key, 1)
    ]
    play.refuses(CompleteRitual(key), "every requirement met")
    play.when(MeetRequirement(key, Demand.TRIAL))
    assert titles(play)[-1] == "Fog is ready to complete"


@pytest.mark.parametrize(("tier", "size"), [(1, 3), (2, 2), (3, 1)])
def test_a_greater_ritual_rolls_fewer_dice_for_blowback(tier, size):
    play, key = ready(tier)
    assert play.preview(CompleteRitual(key)).stakes.sides == (6,) * size


def test_a_ritual_that_draws_no_blowback_is_done_and_gives_its_magic_item():
    play, key = ready(2, "Orb of Darkness")
    outcome = play.when(CompleteRitual(key), dice=DICE[S])
    outcome.then(
        rolled(RitualBlowbackRolled, TIER_TWO, S, key, "Orb of Darkness"),
        ProjectFinished(key),
        ItemGained(ARNO, f"i{outcome.seq}", CATALOGUE["Orb of Darkness"]),
    )


@pytest.mark.parametrize("band", [F, M])
def test_a_ritual_that_draws_blowback_waits_until_the_gm_clears_it(band):
    play, key = ready(2)
    play.refuses(ClearBlowback(key), "Nobody is opposing")
    play.when(CompleteRitual(key), dice=DICE[band]).then(
        rolled(RitualBlowbackRolled, TIER_TWO, band, key, "Fog"), RitualOpposed(key, band is F)
    )
    play.refuses(CompleteRitual(key), "has to be dealt with first")
    play.when(ClearBlowback(key)).then(ProjectFinished(key))
