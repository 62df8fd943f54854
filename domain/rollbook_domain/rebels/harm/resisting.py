"""Answering a consequence: accepting it, resisting it, or stopping it with a defense."""

from msgspec.structs import replace

from rollbook_domain.core.forms import Form, options_of
from rollbook_domain.core.messages import Command
from rollbook_domain.core.refusals import Refusal
from rollbook_domain.core.rolls import Stakes
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Line, Names
from rollbook_domain.core.turn import Turn
from rollbook_domain.core.values import Id
from rollbook_domain.rebels.goods.items import bring_out
from rollbook_domain.rebels.goods.magic import SpellTier, ask_spell, check_spell
from rollbook_domain.rebels.harm.consequences import ConsequenceAvoided, described, land
from rollbook_domain.rebels.harm.stress import clear_stress, mark_stress
from rollbook_domain.rebels.harm.wounds import kills
from rollbook_domain.rebels.pending import Consequence
from rollbook_domain.rebels.rolls.pools import RebelRoll, ask_action, ask_effort, build_pool
from rollbook_domain.rebels.rolls.throwing import PoolRolled, throw
from rollbook_domain.rebels.state import Rebel, RebelEvent, Rebels, own_rebel
from rollbook_domain.rebels.terms import (
    Action,
    Attribute,
    Band,
    ConsequenceKind,
    RollKind,
    Severity,
)

_MOST_GOLD = {Severity.LIGHT: 1, Severity.MEDIUM: 3}


class ResistanceRolled(PoolRolled, frozen=True, tag="resistance_rolled"):
    consequence: str
    severity: Severity

    def stakes(self) -> Stakes:
        action = self.pool.action.label if self.pool.action else ""
        note = f"Mixed or failure: {self.severity} stress"
        return self.staked(f"Resist with {action}", {"severity": self.severity.value}, (note,))

    def narrate(self, name: Names) -> Line:
        action = self.pool.action.label if self.pool.action else ""
        return self.line(f"{name(self.pool.who)} resists with {action}: {self.band.told}.")


class DefenseUsed(RebelEvent, frozen=True, tag="defense_used"):
    defense: str
    against: str
    returns: bool = True  # a potion's is gone with the dose

    def applied(self, sheet: Rebel) -> Rebel:
        if not self.returns:
            return sheet
        return replace(sheet, defenses_used=tuple(sorted((*sheet.defenses_used, self.defense))))

    def narrate(self, name: Names) -> str:
        return f"{name(self.rebel)} uses their defense against {self.against}."


def pending(turn: Turn[Rebels], consequence: str) -> Consequence:
    if consequence not in turn.game.consequences:
        raise Refusal("That consequence has already been settled.")
    return turn.game.consequences[consequence]


def usable_actions(consequence: Consequence, rebel: str) -> list[Action]:
    caused_it = consequence.action if rebel == consequence.roller else None
    return [each for each in Action if each is not caused_it and each not in consequence.too_weak]


def _lightened(consequence: Consequence, attribute: Attribute) -> Consequence:
    """One step lighter: less gold, shock to one attribute fewer, and an item is kept."""
    severity = consequence.severity.shifted(-1)
    lighter = replace(consequence, severity=severity, item="")
    if consequence.kind is ConsequenceKind.SHOCK:
        attributes = consequence.attributes or (attribute,)
        return replace(lighter, attributes=attributes[:-1] or attributes)
    if consequence.kind is ConsequenceKind.LOSE_ITEM:
        return replace(lighter, kind=ConsequenceKind.COMPLICATION)
    return replace(lighter, gold=max(0, min(consequence.gold - 1, _MOST_GOLD[severity])))


class Resist(RebelRoll, frozen=True, tag="resist"):
    """Roll to resist a consequence, the rebel's own or another's. A critical clears `clear`."""

    consequence: Id
    rebel: Id
    action: Action
    spell: SpellTier = 0
    clear: Severity | None = None

    def decide(self, turn: Turn[Rebels]) -> None:
        sheet, name = own_rebel(turn, self.rebel), turn.name(self.rebel)
        coming, label = pending(turn, self.consequence), self.action.label
        if sheet.lost_it:
            raise Refusal(f"{name} has Lost It and can't resist. A defense or an ally still can.")
        if self.action in coming.too_weak:
            raise Refusal(f"The GM ruled {label} too weak for this, so resist with another action.")
        if self.action not in usable_actions(coming, self.rebel):
            raise Refusal(f"{name} rolled {label} for this, so resist with another action.")
        pool = build_pool(
            turn.game,
            RollKind.RESISTANCE,
            who=self.rebel,
            action=self.action,
            effort=self,
            spell=self.spell,
        )
        if implement := check_spell(sheet, self.action, self.spell, turn.game.settings):
            bring_out(turn, self.rebel, implement)
        unrolled = ResistanceRolled(self.consequence, coming.severity, pool=pool)
        band = throw(turn, unrolled, confirmed=self.confirmed, risks=coming.severity).band
        if band.costly:
            mark_stress(turn, self.rebel, coming.severity)
        if band is Band.FAILURE and coming.severity is not Severity.LIGHT:
            land(turn, self.consequence, _lightened(coming, self.action.attribute))
        else:
            turn.emit(ConsequenceAvoided(self.consequence, coming))
        if band is Band.CRITICAL:
            clear_stress(turn, self.rebel, self.clear)

    @classmethod
    def form(cls, form: Form[Rebels]) -> None:
        rebel, coming = form.given["rebel"], form.game.consequences[form.given["consequence"]]
        form.title = f"{form.table.cast[rebel].name} resists {described(coming)}"
        form.intro = coming.text
        action = ask_action(form, rebel, usable_actions(coming, rebel), "Resist with")
        ask_spell(form, rebel, action)
        ask_effort(form, rebel, RollKind.RESISTANCE, action)
        marked = [level for level in Severity if form.game.rebels[rebel].stress.at(level)]
        if len(marked) > 1:
            form.choice("clear", "On a critical, clear", options_of(marked), marked[-1].value)


class UseDefense(Command[Rebels], frozen=True, tag="use_defense"):
    """Stop a consequence with one of its target's defenses."""

    consequence: Id
    defense: Id

    def decide(self, turn: Turn[Rebels]) -> None:
        coming = pending(turn, self.consequence)
        rebel = coming.target
        turn.require_control(rebel)
        sheet = turn.game.rebels.get(rebel)
        if sheet is None or self.defense not in sheet.defenses():
            raise Refusal(f"{turn.name(rebel)} has no such defense.")
        if self.defense in sheet.defenses_used:
            raise Refusal("That defense is spent until the next recovery.")
        item = sheet.items.get(self.defense)
        if item:
            bring_out(turn, rebel, self.defense)
        returns = not (item and item.kind.single_use)
        turn.emit(DefenseUsed(rebel, self.defense, sheet.defenses()[self.defense], returns))
        turn.emit(ConsequenceAvoided(self.consequence, coming))


def is_fatal(consequence: Consequence, sheet: Rebel | None) -> bool:
    is_wound = consequence.kind is ConsequenceKind.WOUND
    return is_wound and sheet is not None and kills(sheet, consequence.severity)


class AcceptConsequence(Command[Rebels], frozen=True, tag="accept_consequence"):
    """Let a consequence land. Where the GM left shock open, choose its `attribute`."""

    consequence: Id
    attribute: Attribute | None = None
    confirmed: bool = False

    def decide(self, turn: Turn[Rebels]) -> None:
        coming = pending(turn, self.consequence)
        sheet = turn.game.rebels.get(coming.target)
        if sheet is not None:
            turn.require_control(coming.target)
        if coming.kind is ConsequenceKind.SHOCK and not coming.attributes:
            if self.attribute is None:
                raise Refusal("Choose where the shock lands: Brains, Muscles or Guts.")
            coming = replace(coming, attributes=(self.attribute,))
        if is_fatal(coming, sheet):
            turn.confirm(self.confirmed, f"This wound will kill {turn.name(coming.target)}.")
        land(turn, self.consequence, coming)


FEATURE = Feature(
    commands=[Resist, UseDefense, AcceptConsequence], events=[ResistanceRolled, DefenseUsed]
)
