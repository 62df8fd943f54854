import pytest

from rollbook_domain.rebels.base.corrections import CorrectFigure, Figure, FigureCorrected
from rollbook_domain.rebels.base.designs import StartProject
from rollbook_domain.rebels.base.fixtures import FixtureAdded
from rollbook_domain.rebels.base.invaders import InvaderFell
from rollbook_domain.rebels.base.invasions import StartInvasion
from rollbook_domain.rebels.base.loot import LootEarned
from rollbook_domain.rebels.base.projects import ProjectAdvanced, ProjectFinished
from rollbook_domain.rebels.base.state import FixtureKind, Product, Share
from rollbook_domain.rebels.base.stores import SupplyStocked
from rollbook_domain.rebels.terms import Activity
from tests.rebels.base.scenes import LEVY, PANNERS, levy, panners, table_at
from tests.rebels.scenes import ARNO

PIT, PIKE = "project5", "foe6"
# Whose each figure is, where the view or the state has it, and the most that it can be.
FIGURES = {
    Figure.CYCLE: ("", lambda game: game.cycle.number, 1_000_000),
    Figure.BASE_TIER: ("", lambda game: game.base.tier, 4),
    Figure.COFFERS: ("", lambda game: game.base.coffers, 1_000_000),
    Figure.FIXTURE_TIER: ("gate", lambda game: game.base.fixtures["gate"].tier, 4),
    Figure.SUPPLY_LEFT: ("ale", lambda game: game.base.supplies["ale"].left, 4),
    Figure.MORALE: (PANNERS, lambda game: game.packs[PANNERS].morale, 3),
    Figure.ACTIVITIES_LEFT: (
        PANNERS,
        lambda game: 1 + game.cycle.lurking.activities.get(PANNERS, 0),
        20,
    ),
    Figure.PROGRESS: (PIT, lambda game: game.projects[PIT].progress, 8),
    Figure.PROJECT_TIER: (PIT, lambda game: game.projects[PIT].tier, 3),
    Figure.SEGMENTS: (PIT, lambda game: game.projects[PIT].size, 24),
    Figure.FACTION_TIER: (LEVY, lambda game: game.factions[LEVY].tier, 4),
    Figure.LOOT_DICE: ("share", lambda game: game.loot["share"].dice, 20),
    Figure.HITS: (PIKE, lambda game: game.invasion.invaders[PIKE].hits, 4),
    Figure.MOVES: (PIKE, lambda game: game.invasion.invaders[PIKE].moves, 3),
    Figure.INVADER_TIER: (PIKE, lambda game: game.invasion.invaders[PIKE].tier, 4),
}


@pytest.fixture
def play():
    play = table_at("downtime")
    play.when(StartProject(ARNO, Activity.BUILD, Product.TRAP, name="Pit", tier=3))
    play.when(StartInvasion("pikemen", ("Pike", "Bow"), 1))
    stores = (SupplyStocked("ale", "ale", 4), LootEarned("share", Share(ARNO, "the mill", 1)))
    gate = FixtureAdded("gate", FixtureKind.LOCK, "Gate", 1)
    return play.given(*panners(), levy(1, secret=True), gate, *stores)


@pytest.mark.parametrize("figure", Figure)
def test_the_gm_corrects_any_figure_within_its_range_and_the_change_is_recorded(play, figure):
    target, read, most = FIGURES[figure]
    before = read(play.game)
    outcome = play.when(CorrectFigure(figure, 2, "Miscounted", target))
    assert outcome.events[0] == FigureCorrected(figure, target, 2 - before, "Miscounted")
    assert read(play.game) == 2
    play.refuses(CorrectFigure(figure, most + 1, "Too many", target), str(most))


def test_a_correction_needs_the_gm_a_reason_a_change_and_a_target_that_has_the_figure(play):
    play.refuses(CorrectFigure(Figure.COFFERS, 9, "Mine"), "Only the GM", play.ana, 403)
    play.refuses(CorrectFigure(Figure.COFFERS, 9, " "), "Give a reason")
    play.refuses(CorrectFigure(Figure.COFFERS, 0, "Same"), "already 0")
    play.refuses(CorrectFigure(Figure.MORALE, 1, "Wrong", ARNO), "has no morale")


def test_a_secret_factions_correction_is_secret(play):
    assert play.when(CorrectFigure(Figure.FACTION_TIER, 3, "Grew", LEVY)).record.audiences == ["gm"]


def test_a_lower_tier_shrinks_a_projects_clock_and_a_full_clock_finishes_it(play):
    outcome = play.given(ProjectAdvanced(PIT, 5)).when(
        CorrectFigure(Figure.PROJECT_TIER, 2, "Easy", PIT)
    )
    outcome.then(
        FigureCorrected(Figure.PROJECT_TIER, PIT, -1, "Easy"),
        FigureCorrected(Figure.SEGMENTS, PIT, -4, "Easy"),
        FigureCorrected(Figure.PROGRESS, PIT, -1, "Easy"),
        ProjectFinished(PIT),
        FixtureAdded(f"b{outcome.seq}", FixtureKind.TRAP, "Pit", 2),
    )


def test_an_invader_corrected_to_no_hits_falls(play):
    assert play.when(CorrectFigure(Figure.HITS, 0, "Fled", PIKE)).events[1] == InvaderFell(PIKE)
