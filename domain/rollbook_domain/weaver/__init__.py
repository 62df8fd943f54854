"""The `weaver` ruleset."""

from msgspec import Struct

from rollbook_domain.core.ruleset import Ruleset


class Weaver(Struct, frozen=True):
    pass


RULESET = Ruleset(
    name="weaver",
    title="Weaver",
    blurb="",
    features=[],
    initial=Weaver(),
    begin=lambda turn: None,
    view=lambda look, is_gm: look.game,
    view_type=Weaver,
    name_of=lambda game, thing: None,
)
