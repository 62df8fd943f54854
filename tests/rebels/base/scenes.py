"""Scenes for the cycle and the base."""

from rollbook_domain.core.rolls import Source
from rollbook_domain.core.state import CastKind
from rollbook_domain.rebels.base.cycle import StepReached
from rollbook_domain.rebels.base.factions import FactionAdded
from rollbook_domain.rebels.base.packs import PackJoined
from rollbook_domain.rebels.base.state import Step
from rollbook_domain.rebels.harm.consequences import ConsequenceDue
from rollbook_domain.rebels.house_rules import HouseRuleChanged
from rollbook_domain.rebels.pending import Due, Pool
from rollbook_domain.rebels.terms import Action, Band
from rollbook_domain.table.cast import CastJoined
from tests.rebels.scenes import rebel, table_with

PANNERS, LEVY = "panners", "levy"
F, M, S, C = Band
# Two dice for each band.
DICE = {F: (1, 3), M: (2, 5), S: (6, 1), C: (6, 6)}


def table_at(step, *sheets):
    return table_with(*sheets or [rebel()]).given(StepReached(Step(step)))


def panners(morale=3):
    actions = {Action.SMASH: 2, Action.SCAN: 1, Action.TINKER: 1}
    joined = CastJoined(PANNERS, "Panners", CastKind.ALLY, None)
    return joined, PackJoined(PANNERS, "lazy", actions, morale)


def levy(tier=2, secret=False):
    return FactionAdded(LEVY, "The Levy", tier, secret)


def house_rule(**rule):
    return HouseRuleChanged(*rule.popitem())


def dice(kind, *sources, **fields):
    return Pool(kind, tuple(Source(*source) for source in sources), **fields)


def rolled(event, pool, band, *fields):
    """A roll's event, with two dice that fall in the band."""
    return event(*fields, pool=pool, faces=DICE[band], band=band)


def due(outcome, target, weight, reason, action=None):
    return ConsequenceDue(f"d{outcome.seq}", Due(target, weight, reason, action, seq=outcome.seq))


def thing(play, name):
    return next(key for key, fixture in play.game.base.fixtures.items() if fixture.name == name)


def guide(play, seat=None):
    return play.view(seat).game.cycle


def titles(play, seat=None):
    return [prompt.title for prompt in play.view(seat).prompts]
