"""What each seat sees of the world, and the names of the things in it."""

from msgspec.structs import replace

from rollbook_domain.core.ruleset import Look
from rollbook_domain.core.state import Clock
from rollbook_domain.rebels.base.activities import Allowance, allowances_in
from rollbook_domain.rebels.base.routes import Routes
from rollbook_domain.rebels.base.state import Base, Faction, Step
from rollbook_domain.rebels.state import Rebels


def _public(factions: dict[str, Faction], clocks: dict[str, Clock]) -> dict[str, Faction]:
    return {
        key: replace(
            faction,
            clocks=tuple(clock for clock in faction.clocks if not clocks[clock].secret),
            notes={note: written for note, written in faction.notes.items() if not written.secret},
        )
        for key, faction in factions.items()
        if not faction.secret
    }


def factions(look: Look[Rebels], is_gm: bool) -> dict[str, Faction]:
    return (
        look.game.factions if is_gm else look.memo(_public, look.game.factions, look.table.clocks)
    )


def downtime(look: Look[Rebels]) -> dict[str, Allowance]:
    return allowances_in(look) if look.game.cycle.step is Step.DOWNTIME else {}


def _cut_off(base: Base) -> tuple[str, ...]:
    return Routes(base).unreached()


def cut_off(look: Look[Rebels]) -> tuple[str, ...]:
    return look.memo(_cut_off, look.game.base)


def name_of(game: Rebels, thing: str) -> str | None:
    base = game.base
    for things in (base.fixtures, base.supplies, game.projects, game.factions):
        if thing in things:
            return things[thing].name
    if thing in base.plan_steps:
        return base.plan_steps[thing].text
    if thing in game.troubles:
        return game.troubles[thing].words
    return game.loot[thing].source if thing in game.loot else None
