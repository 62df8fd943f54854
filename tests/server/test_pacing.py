"""How long jobs give way to commits, on a clock that only the test moves."""

import asyncio
from contextlib import ExitStack

import pytest

from rollbook_server.campaigns import pacing


class Clock:
    now = 0.0

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(pacing, "time", clock)
    monkeypatch.setattr(pacing, "perf_counter", lambda: clock.now)
    return clock


def test_a_job_waits_until_the_commit_is_done(clock):
    pace = pacing.Pace()
    clock.now = 1.0
    with ExitStack() as commit:
        commit.enter_context(pacing.commits_under_way)

        def sleep(seconds):
            clock.now += seconds
            if clock.now > 1.0025:
                commit.close()

        clock.sleep = sleep
        pace.give_way()
    assert clock.now == pytest.approx(1.003)


def test_commits_without_end_leave_a_job_half_of_the_time(clock):
    pace = pacing.Pace()
    with pacing.commits_under_way:
        for _ in range(10_000):
            clock.now += 0.0001
            pace.give_way()
    assert clock.now == pytest.approx(2.0, abs=0.002)


def test_a_failed_commit_holds_nobody_up(clock):
    pace = pacing.Pace()
    with pytest.raises(OSError, match="full"), pacing.commits_under_way:
        raise OSError("The disk is full.")
    clock.now = 0.001
    pace.give_way()
    assert clock.now == 0.001


def test_with_no_commit_a_thread_still_lets_the_event_loop_in_now_and_then(clock):
    pace, naps = pacing.Pace(), []
    clock.sleep = naps.append
    for _ in range(100):
        clock.now += 0.0007
        pace.give_way()
    assert len(naps) == 33
    assert sum(naps) < clock.now / 20


async def test_an_answer_of_many_tiny_pieces_pauses_before_it_has_a_chunk(clock):
    turns = []

    def pieces():
        for _ in range(10):
            clock.now += 0.001
            asyncio.get_running_loop().call_soon(turns.append, None)
            yield b"%d" % len(turns)

    assert [chunk async for chunk in pacing.in_chunks(pieces())] == [b"0123456789"]
