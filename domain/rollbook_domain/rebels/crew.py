"""The features that are about the rebels themselves. Their prompts are shown in this order."""

from rollbook_domain.rebels import house_rules
from rollbook_domain.rebels.goods import gear, gold, items, trade
from rollbook_domain.rebels.harm import (
    consequence_menus,
    consequences,
    dealing,
    fates,
    hearts,
    natures,
    recovery,
    resisting,
    rulings,
    stress,
    wounds,
)
from rollbook_domain.rebels.rolls import (
    action_menus,
    actions,
    declaring,
    final_acts,
    fortune,
    progress,
    scene,
    struggles,
    teamwork,
)
from rollbook_domain.rebels.sheets import abilities, advancement, corrections, creation, upkeep, xp

_MODULES = (
    *(consequences, consequence_menus, dealing, resisting, rulings),
    *(wounds, stress, hearts, fates, recovery),
    *(final_acts, declaring, actions, action_menus, teamwork, progress, scene, fortune, struggles),
    *(natures, gold, items, gear, trade),
    *(creation, abilities, xp, advancement, upkeep, corrections, house_rules),
)

FEATURES = [module.FEATURE for module in _MODULES]
