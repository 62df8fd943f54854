"""Experience."""

from msgspec.structs import replace

from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names
from rollbook_domain.core.turn import Turn
from rollbook_domain.rebels.state import Rebel, RebelEvent, Rebels


class XpGained(RebelEvent, frozen=True, tag="xp_gained"):
    xp: int
    reason: str

    def applied(self, sheet: Rebel) -> Rebel:
        return replace(sheet, xp=sheet.xp + self.xp)

    def narrate(self, name: Names) -> str:
        return f"{name(self.rebel)} marks {self.xp} xp for {self.reason}."


def gain_xp(turn: Turn[Rebels], rebel: str, xp: int, reason: str) -> None:
    if xp:
        turn.emit(XpGained(rebel, xp, reason))


FEATURE = Feature(events=[XpGained])
