"""Servers under full load, in short turns, since a machine's speed drifts from second to second."""

import time
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from bench.figures import interleaved
from bench.generator import Generator, Spell
from bench.rig import cpu_seconds, profiled

TURN_SECONDS = 0.25
_SETTLING_SECONDS = 0.05


@dataclass
class Contender:
    """A server that is warmed up, and what it has done in its turns so far."""

    load: Generator
    pids: Sequence[int]
    profile: str = ""  # the name of its profile, if it can have one
    services: Sequence[int] = ()
    spells: list[Spell] = field(default_factory=list)
    cpu: float = 0
    services_cpu: float = 0

    def take_turn(self) -> None:
        own, services = cpu_seconds(*self.pids), cpu_seconds(*self.services)
        self.spells.append(self.load.play(TURN_SECONDS))
        time.sleep(_SETTLING_SECONDS)  # for work that trails its commands, such as a checkpoint
        self.cpu += cpu_seconds(*self.pids) - own
        self.services_cpu += cpu_seconds(*self.services) - services

    def figures(self) -> dict[str, float]:
        whole = Spell.joined(self.spells)
        return {
            "rate": whole.commands / whole.seconds,
            "cpu": self.cpu / whole.commands * 1e6,
            "services_cpu": self.services_cpu / whole.commands * 1e6,
            "frame": whole.frame_bytes,
            "rolls": whole.rolls / whole.commands * 100,
            "server": self.cpu / whole.seconds * 100,
            "generator": whole.generator_cpu / whole.seconds * 100,
        }


def take_turns(contenders: Sequence[Contender], options: Namespace) -> None:
    """Each plays for `options.seconds` in all, while the others are idle."""
    with ExitStack() as stack:
        for each in contenders:
            wanted = bool(options.profile and each.profile)
            stack.enter_context(profiled(each.pids[0], each.profile, wanted))
        for each in interleaved(contenders, round(options.seconds / TURN_SECONDS)):
            each.take_turn()
