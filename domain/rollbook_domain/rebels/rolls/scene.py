"""The stakes that action rolls start from, and openings that better the next one."""

from typing import ClassVar

from msgspec.structs import replace

from rollbook_domain.core.maps import drop, put
from rollbook_domain.core.messages import GameEvent
from rollbook_domain.core.ruleset import Feature
from rollbook_domain.core.story import Names, Topic
from rollbook_domain.core.turn import Turn
from rollbook_domain.rebels.pending import Advantage, Opening, Scene
from rollbook_domain.rebels.state import Rebels
from rollbook_domain.rebels.terms import Position


class SceneSet(GameEvent[Rebels], frozen=True, tag="scene_set"):
    scene: Scene

    topic: ClassVar[Topic] = Topic.WORLD

    def evolve(self, game: Rebels) -> Rebels:
        return replace(game, scene=self.scene)

    def narrate(self, name: Names) -> str:
        ruling = self.scene.ruling
        stakes = f"{ruling.position} position and {ruling.effect} effect"
        if self.scene.standing:
            return f"Standing stakes: {stakes}. Roll without waiting."
        return f"The GM sets each roll's stakes, starting from {stakes}."


class OpeningGained(GameEvent[Rebels], frozen=True, tag="opening_gained"):
    id: str
    opening: Opening

    def evolve(self, game: Rebels) -> Rebels:
        return replace(game, openings=put(game.openings, self.id, self.opening))

    def narrate(self, name: Names) -> str:
        opening = self.opening
        who = name(opening.rebel) if opening.rebel else "Whoever acts first"
        gives = f"+{opening.gives}" if opening.gives else "+position or +effect"
        return f"{who} has {gives} on their next action roll: {opening.reason}."


class OpeningClosed(GameEvent[Rebels], frozen=True, tag="opening_closed"):
    id: str

    def evolve(self, game: Rebels) -> Rebels:
        return replace(game, openings=drop(game.openings, self.id))

    def narrate(self, name: Names) -> None:
        return None


def start_in(turn: Turn[Rebels], position: Position) -> None:
    """Make this the position that rolls start from, as engagement does."""
    scene = turn.game.scene
    if scene.ruling.position is not position:
        ruling = replace(scene.ruling, position=position, by=turn.seat)
        turn.emit(SceneSet(replace(scene, ruling=ruling)))


def grant_opening(
    turn: Turn[Rebels], reason: str, rebel: str = "", gives: Advantage | None = None
) -> None:
    """Better a rebel's next action roll or, with no rebel, that of whoever acts first."""
    for key, opening in turn.game.openings.items():
        if (opening.rebel, opening.gives) == (rebel, gives):
            turn.emit(OpeningClosed(key))
    turn.emit(OpeningGained(turn.new_id("o"), Opening(reason, rebel, gives)))


def close_openings(turn: Turn[Rebels]) -> None:
    for key in turn.game.openings:
        turn.emit(OpeningClosed(key))


def openings_for(game: Rebels, rebel: str) -> dict[str, Opening]:
    return {key: found for key, found in game.openings.items() if found.rebel in ("", rebel)}


FEATURE = Feature(events=[SceneSet, OpeningGained, OpeningClosed])
