"""The `rebels` ruleset."""

from rollbook_domain.core.ruleset import Ruleset
from rollbook_domain.rebels import crew, house_rules
from rollbook_domain.rebels.state import Rebels
from rollbook_domain.rebels.view import RebelsView, view

RULESET = Ruleset(
    name="rebels",
    title="Rebels",
    blurb="Outlaws build a hidden base, raid the powerful and wrestle with their own natures.",
    features=[*crew.FEATURES],
    initial=Rebels(),
    begin=house_rules.begin,
    view=view,
    view_type=RebelsView,
    name_of=lambda game, thing: None,
)
