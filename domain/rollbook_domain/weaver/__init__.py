"""The `weaver` ruleset, after the rules of QUIRKS!"""

from rollbook_domain.core.ruleset import Ruleset
from rollbook_domain.weaver import (
    actions,
    added_moves,
    calls,
    challenges,
    characters,
    conditions,
    contingency,
    corrections,
    dangers,
    experience,
    foes,
    gear,
    handling,
    harm,
    hazard,
    kit,
    modifiers,
    moves,
    picks,
    questions,
    ranges,
    retcon,
    rolling,
    scenes,
    settings,
    traits,
)
from rollbook_domain.weaver.demo import DEMO
from rollbook_domain.weaver.state import Weaver
from rollbook_domain.weaver.view import WeaverView, name_of, view_game

# Prompts and offers are shown in this order: the most pressing first.
_MODULES = (
    contingency,
    picks,
    moves,
    dangers,
    calls,
    questions,
    hazard,
    experience,
    challenges,
    conditions,
    ranges,
    modifiers,
    handling,
    gear,
    traits,
    corrections,
    foes,
    scenes,
    harm,
    characters,
    added_moves,
    settings,
    actions,
    kit,
    retcon,
    rolling,
)

RULESET = Ruleset(
    name="weaver",
    title="Weaver",
    blurb="Two dice, eighteen moves and a backup plan, for action heroes in any setting.",
    features=[module.FEATURE for module in _MODULES],
    initial=Weaver(),
    begin=settings.begin_campaign,
    view=view_game,
    view_type=WeaverView,
    name_of=name_of,
    demo=DEMO,
)
