"""The features that are about the rebels themselves."""

from rollbook_domain.rebels import house_rules
from rollbook_domain.rebels.goods import gold, items
from rollbook_domain.rebels.harm import consequences, fates, hearts, recovery, stress, wounds
from rollbook_domain.rebels.rolls import progress, scene
from rollbook_domain.rebels.sheets import creation, xp

_MODULES = (
    *(house_rules, creation, xp, scene, progress, gold, items),
    *(consequences, fates, hearts, recovery, stress, wounds),
)

FEATURES = [module.FEATURE for module in _MODULES]
