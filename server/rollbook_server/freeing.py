"""Freeing a large thing in steps. At once, a full journal or its views would hold the loop 70 ms.

Python frees all that an object holds along with it. So its contents are put on a stack before it is
let go, and then each of those in turn. Nothing is changed: only references are held and dropped.
"""

import asyncio
import gc
from sys import getrefcount
from time import perf_counter

from msgspec import Struct
from msgspec.structs import astuple

_LOOK_SECONDS = 0.5
_MOST_LOOKS = 240  # what is still in use by then is left to Python
_STEP_SECONDS = 0.0005
_PAUSE_SECONDS = 0.001


def _references_to_top(stack: list[object]) -> int:
    return getrefcount(stack[-1])


_UNSHARED = _references_to_top([object()])
_waiting: set[int] = set()  # by id, since two stacks with one thing would wait for each other


def free_in_steps(*things: object) -> None:
    """Each is freed soon after its last user lets go of it."""
    for thing in things:
        if id(thing) not in _waiting:
            _waiting.add(id(thing))
            asyncio.get_running_loop().call_later(_LOOK_SECONDS, _look, [thing], _MOST_LOOKS)


def _look(stack: list[object], looks: int) -> None:
    if looks and _references_to_top(stack) != _UNSHARED:
        asyncio.get_running_loop().call_later(_LOOK_SECONDS, _look, stack, looks - 1)
    else:
        _waiting.discard(id(stack[0]))
        _step(stack)


def _step(stack: list[object]) -> None:
    until = perf_counter() + _STEP_SECONDS
    while stack and perf_counter() < until:
        if _references_to_top(stack) == _UNSHARED:
            stack += _contents(stack.pop())
        else:
            stack.pop()
    if stack:
        asyncio.get_running_loop().call_later(_PAUSE_SECONDS, _step, stack)


def _contents(thing: object) -> list[object]:
    # The collector can't see into a struct that has `gc=False`.
    return [*astuple(thing)] if isinstance(thing, Struct) else gc.get_referents(thing)
