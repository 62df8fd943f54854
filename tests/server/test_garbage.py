import asyncio
import gc
import weakref
from itertools import count, pairwise

import pytest
from msgspec import Struct

from rollbook_server import freeing, garbage
from tests.support.services import eventually


class Thing:
    pass


@pytest.fixture(autouse=True)
def nothing_waits(monkeypatch):
    """Other tests' event loops may have closed with things still waiting."""
    monkeypatch.setattr(freeing, "_waiting", set())


class Untracked(Struct, gc=False):
    contents: object


async def test_a_large_thing_is_freed_over_many_turns_once_its_last_user_lets_go(monkeypatch):
    monkeypatch.setattr(freeing, "_LOOK_SECONDS", 0.001)
    # A clock by which each step has time for two objects.
    monkeypatch.setattr(freeing, "perf_counter", count(0, freeing._STEP_SECONDS / 2.5).__next__)
    parts, freed = [Thing() for _ in range(20)], []
    for number in range(20):
        weakref.finalize(parts[number], freed.append, number)
    shared, whole = [parts.pop()], Untracked({"deep": Untracked((parts, parts))})
    whole.contents["shared"] = shared
    freeing.free_in_steps(whole, whole)
    del parts
    await asyncio.sleep(0.01)
    assert freed == []
    del whole
    counts = {0}
    while len(freed) < 19:
        await asyncio.sleep(0)
        counts.add(len(freed))
    assert max(b - a for a, b in pairwise(sorted(counts))) <= 2
    assert sorted(freed) == [*range(19)]
    assert len(shared) == 1


async def test_a_thing_that_is_part_of_a_cycle_is_left_to_the_collector(monkeypatch):
    monkeypatch.setattr(freeing, "_LOOK_SECONDS", 0.001)
    monkeypatch.setattr(freeing, "_MOST_LOOKS", 2)
    thing = Thing()
    thing.itself, alive = thing, weakref.ref(thing)
    freeing.free_in_steps(thing)
    del thing
    await eventually(lambda: gc.collect() >= 0 and alive() is None)


async def test_an_old_cycle_is_collected_in_a_quiet_moment_or_else_at_the_latest(monkeypatch):
    async def look_a_few_times():
        for _ in range(5):
            await asyncio.sleep(0.002)

    def old_cycle():
        thing = Thing()
        thing.itself = thing
        gc.collect()
        return weakref.ref(thing)

    monkeypatch.setattr(garbage, "SOONEST_SECONDS", 0)
    monkeypatch.setattr(garbage, "_LOOK_SECONDS", 0.001)
    quiet, cycle = [], old_cycle()
    collecting = asyncio.create_task(garbage.collect_when_quiet(lambda: quiet and quiet.pop()))
    await look_a_few_times()
    assert cycle() is not None
    quiet.append(True)
    await eventually(lambda: cycle() is None)
    cycle = old_cycle()
    monkeypatch.setattr(garbage, "LATEST_SECONDS", 0)
    await eventually(lambda: cycle() is None)
    collecting.cancel()
