"""Making a rebel."""

from msgspec.structs import replace

from rollbook_domain.core.maps import put
from rollbook_domain.core.messages import GameEvent
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names
from rollbook_domain.core.values import listed
from rollbook_domain.rebels.state import Rebel, Rebels


class RebelMade(GameEvent[Rebels], frozen=True, tag="rebel_made"):
    rebel: str
    sheet: Rebel
    promoted_from: str = ""  # the helpers whose ranks they rose from

    def evolve(self, game: Rebels) -> Rebels:
        return replace(game, rebels=put(game.rebels, self.rebel, self.sheet))

    def narrate(self, name: Names) -> str:
        who = f"{name(self.rebel)}, the {listed(self.sheet.natures)} {self.sheet.calling.label},"
        if self.promoted_from:
            return f"{who} rises from the ranks of {name(self.promoted_from)}."
        return f"{who} joins the rebellion."


FEATURE = Feature(events=[RebelMade])
