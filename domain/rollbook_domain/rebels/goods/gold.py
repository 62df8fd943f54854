"""A rebel's own gold."""

from msgspec.structs import replace

from rollbook_domain.core.refusals import Refusal
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names
from rollbook_domain.core.turn import Turn
from rollbook_domain.rebels.state import Rebel, RebelEvent, Rebels


class GoldChanged(RebelEvent, frozen=True, tag="gold_changed"):
    change: int

    def applied(self, sheet: Rebel) -> Rebel:
        return replace(sheet, gold=sheet.gold + self.change)

    def narrate(self, name: Names) -> str:
        verb = "gains" if self.change > 0 else "parts with"
        return f"{name(self.rebel)} {verb} {abs(self.change)} gold."


def gain_gold(turn: Turn[Rebels], rebel: str, change: int) -> None:
    """A loss stops at an empty purse."""
    made = max(change, -turn.game.rebels[rebel].gold)
    if made:
        turn.emit(GoldChanged(rebel, made))


def spend_gold(turn: Turn[Rebels], rebel: str, gold: int) -> None:
    """Refused if they have too little."""
    purse = turn.game.rebels[rebel].gold
    if gold > purse:
        raise Refusal(f"That takes {gold} gold, and {turn.name(rebel)} has {purse}.")
    gain_gold(turn, rebel, -gold)


FEATURE = Feature(events=[GoldChanged])
