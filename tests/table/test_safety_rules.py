import pytest

from rollbook_domain.core.tabletop import Boundary, BoundaryKind
from rollbook_domain.table.clocks import CreateClock, TickClock
from rollbook_domain.table.safety import AddBoundary, LowerXCard, RaiseXCard, RemoveBoundary
from tests.support.play import Play

SPIDERS = AddBoundary(BoundaryKind.LINE, " Spiders ")


@pytest.mark.parametrize("command", [RaiseXCard(), SPIDERS])
def test_the_entry_is_the_same_byte_for_byte_whoever_sent_it(command):
    entries = [Play().when(command, seat).record.entry for seat in ("s1", "s2", "s3")]
    assert entries[0] == entries[1] == entries[2]


def test_no_undo_touches_the_x_card_or_a_line():
    play = Play()
    clock = play.when(CreateClock("Alarm", 4))
    signals = [play.when(command, play.ana) for command in (RaiseXCard(), SPIDERS)]
    play.when(TickClock("k5", 1))
    play.undo(clock, cascade=True)
    for signal in signals:
        play.refuses({"type": "undo", "seq": signal.seq}, "no undo changes")
    view = play.view(play.ben)
    assert (view.x_card, view.boundaries) == (True, {"boundary7": Boundary("line", "Spiders")})


def test_only_the_gm_resumes_play_or_lifts_a_line():
    play = Play()
    play.when(RaiseXCard(), play.ana)
    play.when(RaiseXCard(), play.ben)
    play.when(SPIDERS, play.ana)
    for command in (LowerXCard(), RemoveBoundary("boundary7")):
        play.refuses(command, "Only the GM", play.ana, 403)
        play.when(command)
    assert (play.table.x_card, play.table.boundaries) == (False, {})
