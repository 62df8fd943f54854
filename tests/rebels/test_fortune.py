"""Fortune rolls and power struggles."""

from rollbook_domain.core.rolls import Source
from rollbook_domain.rebels.goods.gold import GoldChanged
from rollbook_domain.rebels.goods.items import ItemGained, ItemLost
from rollbook_domain.rebels.harm.consequences import ConsequenceDue
from rollbook_domain.rebels.house_rules import ChangeHouseRule
from rollbook_domain.rebels.pending import Due, Pool
from rollbook_domain.rebels.rolls.fortune import (
    FortuneRolled,
    FortunesCompared,
    RollFortune,
    TryFortune,
)
from rollbook_domain.rebels.rolls.struggles import (
    CallStruggle,
    EndStruggle,
    JoinStruggle,
    RollStruggle,
    StruggleEnded,
    StruggleJoined,
    StruggleRolled,
    StruggleTied,
)
from rollbook_domain.rebels.terms import Action, Attribute, Band, RollKind, Severity
from rollbook_domain.rebels.things import Item
from tests.rebels.scenes import ARNO, BREE, CATO, but_the_roll, pool, rebel, table_with


def chances(dice):
    return Pool(RollKind.FORTUNE, (Source("Chances", dice),))


def test_a_fortune_roll_says_whom_it_is_for():
    play = table_with()
    play.refuses(RollFortune(" "), "Say whom the roll is for")
    outcome = play.when(RollFortune("the village", "Does it rain?", 1), dice=[5])
    outcome.then(
        FortuneRolled("Does it rain?", "the village", pool=chances(1), faces=(5,), band=Band.MIXED)
    )
    assert outcome.lines[0] == "“Does it rain?” For the village, it goes so-so."


def test_competing_fortune_rolls_compare_bands():
    contest = RollFortune("the mob", dice=1, rival="the watch", rival_dice=1)
    assert but_the_roll(table_with().when(contest, dice=[4, 6])) == [FortunesCompared("the watch")]
    assert but_the_roll(table_with().when(contest, dice=[4, 5])) == [FortunesCompared(None)]


def test_a_secret_fortune_roll_is_the_gms_alone():
    outcome = table_with().when(RollFortune(rival="the watch", audience="gm"))
    parts = zip(outcome.record.events, outcome.record.audiences, strict=True)
    assert {audience for event, audience in parts if event in outcome.events} == {"gm"}


def test_gold_spent_on_fortune_is_a_die_each():
    play = table_with(rebel(gold=3))
    play.refuses(TryFortune(ARNO, gold=4), "That takes 4 gold, and Arno has 3.")
    play.refuses(TryFortune(ARNO), "either an action or some gold", status=400)
    assert but_the_roll(play.when(TryFortune(ARNO, gold=2), play.ana, [1, 1])) == [
        GoldChanged(ARNO, -2)
    ]


def struggling(*sheets, **stakes):
    play = table_with(*sheets)
    play.when(CallStruggle(tuple(play.game.rebels), **stakes))
    for key in play.game.rebels:
        play.when(JoinStruggle(key, Action.SMASH))
    return play


def test_nobody_rolls_until_all_have_locked_in_and_anyone_may_decline_before_then():
    play = table_with(rebel(), rebel())
    play.refuses(CallStruggle((ARNO, ARNO)), "two or more rebels")
    play.refuses(CallStruggle((ARNO, BREE), consequence=Severity.LIGHT), "Only the GM", play.ana)
    play.when(CallStruggle((ARNO, BREE)), play.ana)
    play.when(JoinStruggle(ARNO, Action.SMASH), play.ana).then(StruggleJoined(ARNO, Action.SMASH))
    play.refuses(JoinStruggle(ARNO, Action.SNEAK), "locked in Smash already", play.ana)
    play.refuses(RollStruggle(ARNO), "until everyone has locked in", play.ana)
    play.when(EndStruggle(BREE), play.ben).then(StruggleEnded(None))


def test_each_rolls_a_plain_rating_with_no_shock_or_xp():
    play = struggling(rebel(shock=(Attribute.MUSCLES,)), rebel())
    play.when(ChangeHouseRule("xp_for_any_failure", True))
    play.when(RollStruggle(ARNO), play.ana, [1]).then(
        StruggleRolled(pool=pool(RollKind.STRUGGLE, Action.SMASH), faces=(1,), band=Band.FAILURE)
    )
    play.refuses(RollStruggle(ARNO), "Wait for the others", play.ana)
    play.refuses(EndStruggle(ARNO), "only the GM", play.ana, 403)
    assert but_the_roll(play.when(RollStruggle(BREE), play.ben, [4])) == [StruggleEnded(BREE)]


def test_those_who_tie_for_best_roll_again():
    play = struggling(rebel(), rebel(), rebel())
    play.when(RollStruggle(ARNO), dice=[4])
    play.when(RollStruggle(BREE), dice=[2])
    assert but_the_roll(play.when(RollStruggle(CATO), dice=[5])) == [StruggleTied((ARNO, CATO))]
    play.refuses(RollStruggle(BREE), "Bree has rolled")
    play.when(RollStruggle(ARNO), dice=[6])
    assert but_the_roll(play.when(RollStruggle(CATO), dice=[5])) == [StruggleEnded(ARNO)]


def test_the_loser_hands_over_what_was_at_stake_and_faces_the_agreed_consequence():
    play = struggling(
        rebel(),
        rebel(gold=2, items={"i": Item("Map")}),
        gold=True,
        item="i",
        consequence=Severity.LIGHT,
    )
    play.when(RollStruggle(ARNO), dice=[6])
    assert but_the_roll(play.when(RollStruggle(BREE), dice=[1])) == [
        StruggleEnded(ARNO),
        GoldChanged(BREE, -1),
        GoldChanged(ARNO, 1),
        ItemLost(BREE, "i", "Map"),
        ItemGained(ARNO, "i9", Item("Map")),
        ConsequenceDue("d9-2", Due(BREE, 1, "Lost a power struggle", Action.SMASH, seq=9)),
    ]
