"""Recovery, at the start of the lurking phase."""

from msgspec.structs import replace

from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names
from rollbook_domain.core.turn import Turn
from rollbook_domain.rebels.rolls.scene import close_openings
from rollbook_domain.rebels.state import Boxes, Rebel, RebelEvent, Rebels


class RebelRecovered(RebelEvent, frozen=True, tag="rebel_recovered"):
    def applied(self, sheet: Rebel) -> Rebel:
        return replace(
            sheet,
            stress=Boxes(),
            wounds=Boxes(),
            shock=(),
            lost_it=False,
            exposed=False,
            supply_used=0,
            defenses_used=(),
            may_change_defense=True,
            items={key: replace(item, in_hand=False) for key, item in sheet.items.items()},
        )

    def narrate(self, name: Names) -> str:
        return f"{name(self.rebel)} recovers."


def recover(turn: Turn[Rebels]) -> None:
    """Everyone is made whole, and keeps their Hearts."""
    close_openings(turn)
    for rebel in turn.game.active:
        turn.emit(RebelRecovered(rebel))


FEATURE = Feature(events=[RebelRecovered])
