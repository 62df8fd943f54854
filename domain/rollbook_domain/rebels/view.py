"""What a seat sees of a `rebels` campaign."""

from msgspec import Struct

from rollbook_domain.core.ruleset import Look
from rollbook_domain.rebels.pending import Opening, Scene
from rollbook_domain.rebels.settings import Settings
from rollbook_domain.rebels.sheets.view import Sheet, sheets
from rollbook_domain.rebels.state import Rebels


class RebelsView(Struct, frozen=True):
    settings: Settings
    rebels: dict[str, Sheet]
    scene: Scene
    openings: dict[str, Opening]


def view(look: Look[Rebels], is_gm: bool) -> RebelsView:
    game = look.game
    return RebelsView(
        settings=game.settings,
        rebels=sheets(look),
        scene=game.scene,
        openings=game.openings,
    )
