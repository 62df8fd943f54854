"""Setting a scene: Ana plays Arno, Ben plays Bree and Cat plays Cato."""

from rollbook_domain.core.rolls import Source
from rollbook_domain.core.state import CastKind
from rollbook_domain.rebels.pending import Pool
from rollbook_domain.rebels.sheets.creation import RebelMade
from rollbook_domain.rebels.state import Rebel
from rollbook_domain.rebels.terms import Action, Calling
from rollbook_domain.table.cast import CastJoined
from tests.support.play import Play

ARNO, BREE, CATO = "arno", "bree", "cato"


def rebel(dots=None, **fields):
    """A fighter with one dot in everything, and no abilities or items unless given."""
    fields = {
        "calling": Calling.FIGHTER,
        "natures": ("proud", "rude"),
        "defense": "wounds",
    } | fields
    return Rebel(dots=dict.fromkeys(Action, 1) | (dots or {}), **fields)


def table_with(*sheets):
    """A table with up to three rebels, in the order Arno, Bree, Cato."""
    play = Play("rebels")
    seats = (play.ana, play.ben, play.cat)
    for key, seat, sheet in zip((ARNO, BREE, CATO), seats, sheets, strict=False):
        play.given(CastJoined(key, key.title(), CastKind.CHARACTER, seat), RebelMade(key, sheet))
    return play


def pool(kind, action, dots=1, *more, who=ARNO, **fields):
    """The pool that a rebel's action gives. `more` are further (label, dice) lines."""
    sources = (Source(action.label, dots), *(Source(*line) for line in more))
    return Pool(kind, sources, who, action, **fields)
