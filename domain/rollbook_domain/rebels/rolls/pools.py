"""The one function that builds every pool, and the choices that a rebel brings to it."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from msgspec import Meta

from rollbook_domain.core.forms import Form, Option
from rollbook_domain.core.messages import Command
from rollbook_domain.core.refusals import Refusal
from rollbook_domain.core.rolls import Source
from rollbook_domain.core.values import Id, counted
from rollbook_domain.rebels.pending import Pool
from rollbook_domain.rebels.state import Rebel, Rebels
from rollbook_domain.rebels.terms import Action, Activity, Fate, RollKind
from rollbook_domain.rebels.things import EdgeKind, Item, ItemKind, Perk, Quirk

MOST_DICE = 20

Ids = Annotated[tuple[Id, ...], Meta(max_length=50)]
Modifier = Annotated[int, Meta(ge=-6, le=6)]


class RebelRoll(Command[Rebels], frozen=True, kw_only=True):
    """The base of a command that rolls for a rebel. Its form calls `ask_effort`."""

    heart: bool = False
    abilities: Ids = ()  # those that have to be claimed
    item: Id = ""
    confirmed: bool = False

    rolls: ClassVar[bool] = True


def build_pool(
    game: Rebels,
    kind: RollKind,
    *sources: Source,
    who: str = "",
    action: Action | None = None,
    effort: RebelRoll | None = None,
    activity: Activity | None = None,
    spell: int = 0,
    stress: int = 0,
    modifier: int = 0,
) -> Pool:
    """Itemise a pool. It changes nothing, and refuses what the rebel can't bring to the roll.

    A rebel's `action` adds their dots. Any other dice, such as a tier, come as `sources`.
    `stress` is what the roll costs besides its spell, abilities and item.
    """
    given = [*sources, *([Source("GM's modifier", modifier)] if modifier else [])]
    sheet = game.rebels.get(who)
    if sheet is None:
        return Pool(kind, _bounded(given), who, action)
    lines = [Source(action.label, sheet.dots[action])] if action else []
    if kind is RollKind.STRUGGLE:
        return Pool(kind, tuple(lines), who, action)

    effort = effort or RebelRoll()
    item = _item(sheet, effort.item)
    if item and item.kind is ItemKind.MAGIC_ITEM and lines and item.tier > lines[0].amount:
        lines = [Source(f"{item.name}, tier {item.tier}", item.tier)]
    applied = _abilities(sheet, kind, action, activity, effort.abilities)
    abilities = [sheet.abilities[key] for key in applied]
    stress += (spell > 1) + sum(ability.costs_stress for ability in abilities)
    stress += item is not None and Quirk.COSTS_STRESS in item.quirks
    heart = _heart(game, sheet, kind, effort.heart, stress)
    numb = sheet.fate is Fate.DYING or (item is not None and Quirk.CLEARS_SHOCK in item.quirks)
    shocked = action is not None and action.attribute in sheet.shock and not numb

    lines += [Source("Heart", 1)] * heart + [Source("Shock", -1)] * shocked
    lines += [Source(f"Tier {spell} spell", 1 - spell)] * (spell > 1)
    lines += [Source(ability.name, 1) for ability in abilities if ability.perk is Perk.DICE]
    lines += given
    size = sum(line.amount for line in lines)
    if item and item.has(EdgeKind.EASY) and size < 1:
        lines.append(Source("Easy to Use", 1 - size))
    owed = 0 if sheet.lost_it else stress
    return Pool(kind, _bounded(lines), who, action, heart, shocked, owed, applied, effort.item)


def perks_in(game: Rebels, pool: Pool, *perks: Perk) -> list[str]:
    """The names of the abilities with these perks that bear on a roll."""
    known = game.rebels[pool.who].abilities.items() if pool.abilities else ()
    return [each.name for key, each in known if key in pool.abilities and each.perk in perks]


def ask_effort(
    form: Form[Rebels],
    who: str,
    kind: RollKind,
    action: Action | None = None,
    activity: Activity | None = None,
) -> Item | None:
    """Ask for the fields of a `RebelRoll` that could matter. Gives the item that was chosen."""
    sheet = form.game.rebels.get(who)
    if sheet is None:
        return None
    if sheet.hearts and _takes_hearts(form.game, kind):
        form.toggle("heart", "Spend a Heart for +1d", hint=f"{counted(sheet.hearts, 'Heart')} left")
    claims = [
        Option(key, ability.name, ability.text)
        for key, ability in sheet.abilities.items()
        if ability.claimed and ability.bears_on(kind, action, activity)
    ]
    form.choices("abilities", "Abilities", claims)
    items = [
        Option(key, item.name, item.text)
        for key, item in sheet.items.items()
        if action and (item.tier or item.edges or item.quirks or item.kind.single_use)
    ]
    if not items:
        return None
    return sheet.items.get(form.choice("item", "Using", [Option("", "Nothing special"), *items]))


def ask_action(
    form: Form[Rebels], who: str, among: Sequence[Action] = tuple(Action), label: str = "Action"
) -> Action:
    """Ask for a rebel's `action`, showing their dots. At first it is their best."""
    sheet = form.game.rebels[who]
    options = [
        Option(a.value, a.label, f"{sheet.dots[a]}d" + ", shocked" * (a.attribute in sheet.shock))
        for a in among
    ]
    best = max(among, key=lambda action: sheet.dots[action] - (action.attribute in sheet.shock))
    return Action(form.choice("action", label, options, best.value))


def _bounded(lines: list[Source]) -> tuple[Source, ...]:
    excess = sum(line.amount for line in lines) - MOST_DICE
    return (*lines, *[Source(f"At most {MOST_DICE} dice", -excess)] * (excess > 0))


def _item(sheet: Rebel, item: str) -> Item | None:
    if item and item not in sheet.items:
        raise Refusal("That item isn't in this rebel's trappings or supply.")
    return sheet.items.get(item)


def _abilities(
    sheet: Rebel,
    kind: RollKind,
    action: Action | None,
    activity: Activity | None,
    claims: Sequence[str],
) -> tuple[str, ...]:
    kind = RollKind.ACTION if kind is RollKind.FINAL_ACT else kind
    for key in claims:
        if key not in sheet.abilities:
            raise Refusal("This rebel has no such ability.")
        if not sheet.abilities[key].bears_on(kind, action, activity):
            ability = sheet.abilities[key]
            raise Refusal(f"{ability.name} doesn't help with this roll. {ability.text}")
    return tuple(
        key
        for key, ability in sheet.abilities.items()
        if ability.bears_on(kind, action, activity) and (key in claims or not ability.claimed)
    )


def _takes_hearts(game: Rebels, kind: RollKind) -> bool:
    return kind is not RollKind.REVELRY or game.settings.hearts_on_revelry


def _heart(game: Rebels, sheet: Rebel, kind: RollKind, wanted: bool, stress: int) -> bool:
    """One who has Lost It pays with a Heart in place of stress, and that is the roll's Heart."""
    if sheet.lost_it and stress > 1:
        raise Refusal("Having Lost It, a rebel has one Heart a roll to pay with. Choose one cost.")
    if wanted and not _takes_hearts(game, kind):
        raise Refusal("Revelry is rolled with gold alone. Keep the Heart for later.")
    heart = wanted or (sheet.lost_it and stress > 0)
    if heart and not sheet.hearts:
        raise Refusal("There is no Heart to spend. Following your nature earns one.")
    return heart
