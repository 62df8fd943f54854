"""Hearts: dice that a rebel banks by following their nature."""

from msgspec.structs import replace

from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names
from rollbook_domain.core.turn import Turn
from rollbook_domain.core.values import counted
from rollbook_domain.rebels.state import MOST_HEARTS, Rebel, RebelEvent, Rebels


class HeartsGained(RebelEvent, frozen=True, tag="hearts_gained"):
    hearts: int
    reason: str

    def applied(self, sheet: Rebel) -> Rebel:
        return replace(sheet, hearts=sheet.hearts + self.hearts)

    def narrate(self, name: Names) -> str:
        return f"{name(self.rebel)} gains {counted(self.hearts, 'Heart')} ({self.reason})."


class HeartSpent(RebelEvent, frozen=True, tag="heart_spent"):
    def applied(self, sheet: Rebel) -> Rebel:
        return replace(sheet, hearts=sheet.hearts - 1)

    def narrate(self, name: Names) -> str:
        return f"{name(self.rebel)} spends a Heart."


class ControlRegained(RebelEvent, frozen=True, tag="control_regained"):
    def applied(self, sheet: Rebel) -> Rebel:
        return replace(sheet, lost_it=False)

    def narrate(self, name: Names) -> str:
        return f"With that last Heart gone, {name(self.rebel)} is back in control."


def gain_hearts(turn: Turn[Rebels], rebel: str, hearts: int, reason: str) -> None:
    """As many as there is room for."""
    gained = min(hearts, MOST_HEARTS - turn.game.rebels[rebel].hearts)
    if gained > 0:
        turn.emit(HeartsGained(rebel, gained, reason))


def spend_heart(turn: Turn[Rebels], rebel: str) -> None:
    turn.emit(HeartSpent(rebel))
    sheet = turn.game.rebels[rebel]
    if sheet.lost_it and not sheet.hearts:
        turn.emit(ControlRegained(rebel))


FEATURE = Feature(events=[HeartsGained, HeartSpent, ControlRegained])
