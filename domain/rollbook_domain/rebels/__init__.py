"""The `rebels` ruleset."""

from msgspec import Struct

from rollbook_domain.core.ruleset import Ruleset


class Rebels(Struct, frozen=True):
    pass


RULESET = Ruleset(
    name="rebels",
    title="Rebels",
    blurb="",
    features=[],
    initial=Rebels(),
    begin=lambda turn: None,
    view=lambda look, is_gm: look.game,
    view_type=Rebels,
    name_of=lambda game, thing: None,
)
