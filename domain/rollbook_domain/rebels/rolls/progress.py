"""What an action roll achieves: ticks on a clock, hits on a foe, or information."""

from typing import ClassVar

from rollbook_domain.core.messages import GameEvent
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names, Topic
from rollbook_domain.core.values import counted
from rollbook_domain.rebels.state import Rebels


class FoeStruck(GameEvent[Rebels], frozen=True, tag="foe_struck"):
    """An action roll aimed at a foe in the cast. Whatever keeps that foe's hits reacts to it."""

    rebel: str
    foe: str
    hits: int

    topic: ClassVar[Topic] = Topic.WORLD

    def narrate(self, name: Names) -> str:
        return f"{name(self.rebel)} deals {counted(self.hits, 'hit')} to {name(self.foe)}."


FEATURE = Feature(events=[FoeStruck])
