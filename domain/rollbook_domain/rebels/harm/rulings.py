"""What the GM may still do about a consequence that is pending."""

from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace

from rollbook_domain.core.forms import Form, options_of
from rollbook_domain.core.maps import amend
from rollbook_domain.core.messages import Command, GameEvent
from rollbook_domain.core.refusals import Refusal
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names
from rollbook_domain.core.turn import Turn
from rollbook_domain.core.values import Id, listed
from rollbook_domain.rebels.harm.consequences import (
    ConsequenceAvoided,
    ConsequenceEnded,
    described,
    inflict,
)
from rollbook_domain.rebels.harm.dealing import ConsequenceCommand, ask_consequence
from rollbook_domain.rebels.harm.resisting import pending
from rollbook_domain.rebels.state import Rebels
from rollbook_domain.rebels.terms import Action, Severity


class ConsequenceSplit(ConsequenceEnded, frozen=True, tag="consequence_split"):
    def narrate(self, name: Names) -> str:
        return f"The GM splits {described(self.consequence)} in two."


class RuledTooWeak(GameEvent[Rebels], frozen=True, tag="ruled_too_weak"):
    consequence: str
    actions: tuple[Action, ...]

    def evolve(self, game: Rebels) -> Rebels:
        ruled = amend(game.consequences, self.consequence, too_weak=self.actions)
        return replace(game, consequences=ruled)

    def narrate(self, name: Names) -> str:
        if not self.actions:
            return "No action is too weak to resist this."
        return f"Too weak to resist this: {listed(action.label for action in self.actions)}."


class SplitConsequence(ConsequenceCommand, frozen=True, tag="split_consequence"):
    """Make a consequence one step lighter, and add a second of that severity."""

    consequence: Id

    def decide(self, turn: Turn[Rebels]) -> None:
        whole = pending(turn, self.consequence)
        if whole.severity is Severity.LIGHT:
            raise Refusal("A light consequence can't be split any further.")
        half = whole.severity.shifted(-1)
        second = self.described(turn, whole.target, half)
        turn.emit(ConsequenceSplit(self.consequence, whole))
        inflict(turn, replace(whole, severity=half, gold=(whole.gold + 1) // 2))
        inflict(turn, replace(second, roller=whole.roller, action=whole.action))

    @classmethod
    def form(cls, form: Form[Rebels]) -> None:
        whole = form.game.consequences[form.given["consequence"]]
        half = whole.severity.shifted(-1)
        form.intro = f"It becomes {half}. Describe the second {half} consequence."
        ask_consequence(form, [whole.target], half)


class RuleTooWeak(Command[Rebels], frozen=True, tag="rule_too_weak"):
    """Say which actions would have too little effect to resist a consequence."""

    consequence: Id
    actions: Annotated[tuple[Action, ...], Meta(max_length=len(Action))]

    gm_only: ClassVar[bool] = True

    def decide(self, turn: Turn[Rebels]) -> None:
        pending(turn, self.consequence)
        turn.emit(RuledTooWeak(self.consequence, tuple(a for a in Action if a in self.actions)))

    @classmethod
    def form(cls, form: Form[Rebels]) -> None:
        ruled = form.game.consequences[form.given["consequence"]].too_weak
        form.choices("actions", "Too weak to resist with", options_of(Action), ruled)


class CloseConsequence(Command[Rebels], frozen=True, tag="close_consequence"):
    """Drop a pending consequence, with no effect."""

    consequence: Id

    gm_only: ClassVar[bool] = True

    def decide(self, turn: Turn[Rebels]) -> None:
        turn.emit(ConsequenceAvoided(self.consequence, pending(turn, self.consequence)))


FEATURE = Feature(
    commands=[SplitConsequence, RuleTooWeak, CloseConsequence],
    events=[ConsequenceSplit, RuledTooWeak],
)
