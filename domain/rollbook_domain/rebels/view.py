"""What a seat sees of a `rebels` campaign."""

from typing import Any

from msgspec import Struct

from rollbook_domain.core.projections import VIEWER, composed, projection
from rollbook_domain.rebels.base.activities import Allowance, downtime_left
from rollbook_domain.rebels.base.guide import Guide, guide
from rollbook_domain.rebels.base.state import Base, Faction, Invasion, Pack, Project, Raid, Trouble
from rollbook_domain.rebels.base.view import cut_off, visible_factions
from rollbook_domain.rebels.closed import Closed, closed
from rollbook_domain.rebels.house_rules import unusual
from rollbook_domain.rebels.pending import Opening, Scene
from rollbook_domain.rebels.settings import Settings
from rollbook_domain.rebels.sheets.view import Sheet, sheets
from rollbook_domain.rebels.things import Ability


class RebelsView(Struct, frozen=True):
    settings: Settings
    house_rules: dict[str, str]
    rebels: dict[str, Sheet]
    house_abilities: dict[str, Ability]
    scene: Scene
    openings: dict[str, Opening]
    cycle: Guide
    downtime: dict[str, Allowance]
    base: Base
    cut_off: tuple[str, ...]  # rooms and defenses to which no entrance leads
    packs: dict[str, Pack]
    projects: dict[str, Project]
    factions: dict[str, Faction]
    raid: Raid | None
    troubles: dict[str, Trouble]  # the GM's alone
    invasion: Invasion | None
    closed: Closed = Closed()

    @staticmethod
    def reworded(fields: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in fields.items() if key != "closed"}


view = composed(
    RebelsView,
    settings="game.settings",
    house_rules=projection("game.settings")(unusual),
    rebels=sheets,
    house_abilities="game.house_abilities",
    scene="game.scene",
    openings="game.openings",
    cycle=guide,
    downtime=downtime_left,
    base="game.base",
    cut_off=cut_off,
    packs="game.packs",
    projects="game.projects",
    factions=visible_factions,
    raid="game.raid",
    troubles=projection("game.troubles", VIEWER)(lambda held, viewer: held if viewer.is_gm else {}),
    invasion="game.invasion",
    closed=closed,
)
