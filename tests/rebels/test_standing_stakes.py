"""What stays the GM's to rule on while standing stakes are set."""

from rollbook_domain.rebels.rolls.actions import TakeAction
from rollbook_domain.rebels.rolls.declaring import DeclareAction, SetStakes
from rollbook_domain.rebels.rolls.scene import SetScene
from rollbook_domain.rebels.terms import Action, Position
from rollbook_domain.rebels.things import Item, ItemKind
from tests.rebels.scenes import ARNO, BREE, rebel, standing, the_roll

CASTER = rebel(items={"wand": Item("Wand", ItemKind.IMPLEMENT, path="Illusion", trapping=True)})
SPELL = TakeAction(Action.INVOKE, spell=1, rebel=ARNO)


def waiting_for_the_gm(play, who):
    actions = [offer for offer in play.view().you.offers[who] if offer.group == "action"]
    return [offer.label for offer in actions if offer.command["type"] == "declare_action"]


def test_a_spell_waits_for_the_gm_to_set_its_tier():
    play = standing(CASTER, rebel())
    play.refuses(SPELL, "The GM sets a spell's tier", play.ana)
    assert (waiting_for_the_gm(play, ARNO), waiting_for_the_gm(play, BREE)) == (["Invoke"], [])


def test_the_gm_may_let_casters_set_their_own_tiers():
    play = standing(CASTER)
    play.when(SetScene(casters_set_tiers=True))
    assert waiting_for_the_gm(play, ARNO) == []
    assert the_roll(play.when(SPELL, play.ana, dice=[6])).attempt.spell == 1


def test_stakes_set_for_one_roll_outrank_the_standing_ones():
    play = standing(rebel())
    play.when(DeclareAction(ARNO, Action.SMASH), play.ana)
    play.when(SetStakes(ARNO, position=Position.DEADLY))
    play.refuses(TakeAction(Action.SMASH, rebel=ARNO), "The GM has set stakes for Arno", play.ana)
    assert len(waiting_for_the_gm(play, ARNO)) == len(Action)
