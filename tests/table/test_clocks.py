import pytest

from rollbook_domain.table.clocks import (
    ClockRevealed,
    ClockTicked,
    CreateClock,
    RemoveClock,
    RevealClock,
    TickClock,
)
from tests.support.play import Play, as_json


@pytest.fixture
def play():
    return Play()


def start(play, audience="table"):
    return play.when(CreateClock(" The  alarm\n", 4, audience)).events[0].clock


def test_a_clock_stops_at_full_and_at_empty_and_records_the_change_made(play):
    clock = start(play)
    play.when(TickClock(clock, 3)).then(ClockTicked(clock, 3))
    play.when(TickClock(clock, 3)).then(ClockTicked(clock, 1))
    play.when(TickClock(clock, 1)).then(ClockTicked(clock, 0))
    play.when(TickClock(clock, -9)).then(ClockTicked(clock, -4))
    shown = as_json(play.view(play.ana).clocks)
    assert shown == {clock: {"name": "The alarm", "size": 4, "filled": 0}}


def test_a_secret_clock_reaches_the_players_only_when_it_is_revealed(play):
    clock = start(play, "gm")
    assert play.when(TickClock(clock, 2)).record.header.audiences == ("gm", "gm")
    assert play.view(play.ana).clocks == {}
    play.when(RevealClock(clock)).then(ClockRevealed(clock, "The alarm", 4, 2))
    assert play.view(play.ana).clocks[clock].filled == 2


def test_only_the_gm_keeps_clocks(play):
    clock = start(play)
    for command in (CreateClock("Mine", 4), TickClock(clock, 1), RemoveClock(clock)):
        play.refuses(command, "Only the GM", by=play.ana, status=403)


@pytest.mark.parametrize("size", [0, 1, 25, -4, "6", 6.0, True])
def test_a_clock_has_from_2_to_24_segments(play, size):
    play.refuses(
        {"type": "create_clock", "name": "x", "size": size},
        "whole" if type(size) is float else "size",
        status=400,
    )


def test_a_clock_that_was_put_away_can_not_be_ticked(play):
    clock = start(play)
    play.when(RemoveClock(clock))
    play.refuses(TickClock(clock, 1), "no such clock", status=409)
