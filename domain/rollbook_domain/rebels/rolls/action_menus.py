"""What each seat is asked and offered on the way through an action roll."""

from collections.abc import Iterator
from typing import Any

from rollbook_domain.core.offers import THE_GM, Menu, Offer, Prompt
from rollbook_domain.core.refusals import Refusal
from rollbook_domain.core.ruleset import Feature, Look
from rollbook_domain.rebels.goods.magic import highest_spell
from rollbook_domain.rebels.pending import Declaration, Ruling
from rollbook_domain.rebels.rolls.actions import RollAction, TakeAction
from rollbook_domain.rebels.rolls.declaring import (
    DeclareAction,
    SetStakes,
    WithdrawAction,
    attempted,
    is_ruled_on,
)
from rollbook_domain.rebels.rolls.planning import ActionRoll, plan
from rollbook_domain.rebels.rolls.progress import targets
from rollbook_domain.rebels.rolls.teamwork import (
    Assist,
    JoinTeamUp,
    free_to_help,
    takes_a_team,
)
from rollbook_domain.rebels.state import Rebels
from rollbook_domain.rebels.terms import Action, Position


def _offers(look: Look[Rebels]) -> Iterator[Prompt | Menu]:
    game = look.game
    for rebel, sheet in game.active.items():
        if not _under_way(game.declared.get(rebel)):
            standing = game.scene.standing and not is_ruled_on(game, rebel)
            casts = standing and look.memo(highest_spell, sheet, game.settings) > 0
            asks_tier = casts and not game.scene.casters_set_tiers
            yield from look.memo(_action_menus, rebel, standing, asks_tier)
    for rebel, declaration in game.declared.items():
        yield from _declared(look, rebel, declaration)


def _under_way(declaration: Declaration | None) -> bool:
    return declaration is not None and bool(declaration.results or declaration.again)


def _action_menus(rebel: str, standing: bool, asks_tier: bool) -> list[Menu]:
    actions = []
    for action in Action:
        at_once = standing and not (asks_tier and action is Action.INVOKE)
        command = TakeAction if at_once else DeclareAction
        actions.append(
            command.offer(action.label, group="action", rebel=rebel, action=action.value)
        )
    if standing:
        note = "For other stakes, a bargain, an assist or a team-up"
        other = Menu(
            rebel,
            rebel,
            (DeclareAction.offer("Ask the GM first", group="roll", note=note, rebel=rebel),),
        )
    else:
        other = Menu(rebel, THE_GM, (TakeAction.offer("Roll for them", group="roll", rebel=rebel),))
    return [Menu(rebel, rebel, tuple(actions)), other]


def _declared(look: Look[Rebels], rebel: str, declaration: Declaration) -> Iterator[Prompt | Menu]:
    ruling, attempt, under_way = declaration.ruling, declaration.attempt, _under_way(declaration)
    name = look.table.cast[rebel].name
    if ruling is None:
        key = f"{rebel}.stakes"
        yield Prompt(key, THE_GM, f"{name} means to {attempted(attempt)}", attempt.intent)
        yield Menu(key, THE_GM, _rulings(look, rebel))
        keys = [key]
    else:
        rollers = [who for who in (rebel, *declaration.team) if who not in declaration.results]
        keys = [f"{rebel}.roll.{who}" for who in rollers]
        for key, who in zip(keys, rollers, strict=True):
            yield from _roll(look, key, who, rebel, declaration, ruling)
        if not under_way:
            yield Menu(keys[0], THE_GM, (SetStakes.offer("Change the stakes", rebel=rebel),))
    if under_way:
        call_off = WithdrawAction.offer("Call it off", instant=True, rebel=rebel)
        yield from (Menu(key, THE_GM, (call_off,)) for key in keys)
        return
    withdraw = WithdrawAction.offer("Withdraw", instant=True, rebel=rebel)
    yield from (Menu(key, rebel, (withdraw,)) for key in keys)
    allies = free_to_help(look.game, rebel)
    for ally in allies:
        # By seat, so that the GM has one pair of buttons and not a pair for each ally.
        seat = look.table.player_of(ally)
        if seat and not look.table.is_gm(seat):
            yield Menu(
                keys[0], seat, _help(look.table.cast[ally].name, rebel, declaration, rebel=ally)
            )
    if allies:
        yield Menu(keys[0], THE_GM, _help("An ally", rebel, declaration))


def _rulings(look: Look[Rebels], rebel: str) -> tuple[Offer, ...]:
    start = look.game.scene.ruling
    quick = [
        SetStakes.offer(
            position.label,
            note=f"{start.effect.label} effect",
            primary=position is start.position,
            instant=True,
            rebel=rebel,
            position=position.value,
            effect=start.effect.value,
            modifier=start.modifier,
            target=start.target if start.target in targets(look.table) else "",
        )
        for position in Position
        if position is not Position.DEADLY
    ]
    return (*quick, SetStakes.offer("Other stakes", rebel=rebel))


def _roll(
    look: Look[Rebels], key: str, who: str, leader: str, declaration: Declaration, ruling: Ruling
) -> Iterator[Prompt | Menu]:
    attempt = declaration.attempt
    title = f"{look.table.cast[who].name}'s roll"
    if who not in look.game.active:
        yield Prompt(key, THE_GM, title, "They can no longer make this roll.")
        return
    try:
        stakes = plan(look.game, ActionRoll(rebel=who), declaration, ruling).stakes()
    except Refusal as refusal:
        yield Prompt(key, who, title, refusal.error.message)
        return
    bargain = f"A bargain for +1d: {ruling.bargain}" if ruling.bargain else ""
    yield Prompt(key, who, title, " · ".join(filter(None, (attempt.intent, bargain))), stakes)
    given: dict[str, Any] = {"rebel": who} if who == leader else {"rebel": who, "leader": leader}
    offers = [RollAction.offer("Roll", primary=True, instant=True, stakes=stakes, **given)]
    if not declaration.again:
        offers.append(RollAction.offer("Add to the roll", note="Heart, ability, item…", **given))
    yield Menu(key, who, tuple(offers))


def _help(name: str, leader: str, declaration: Declaration, rebel: str = "") -> tuple[Offer, ...]:
    given: dict[str, Any] = {"leader": leader} | ({"rebel": rebel} if rebel else {})
    at_once = bool(rebel)
    assist = Assist.offer(f"{name} assists", note="+effect, shared risk", instant=at_once, **given)
    join = JoinTeamUp.offer(f"{name} teams up", note="Best roll counts", instant=at_once, **given)
    return (assist, join) if takes_a_team(declaration) else (assist,)


FEATURE = Feature(offers=_offers)
