"""The handle on the load generator, which is load/main.js."""

import json
import math
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from bench.rig import HERE, Failed
from tests.support.servers import HOST_KEY, Server

SEATS = 6


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[math.ceil(len(values) * share) - 1]


@dataclass
class Spell:
    """What the generator saw between a start and a stop."""

    seconds: float
    latencies: list[float]  # ms from each command to its last socket
    rolls: int
    received: int  # bytes of news, over all sockets
    generator_cpu: float
    generator_late: float  # ms: the longest that it kept a command past its time

    @classmethod
    def joined(cls, spells: Sequence["Spell"]) -> "Spell":
        return cls(
            sum(each.seconds for each in spells),
            [latency for each in spells for latency in each.latencies],
            sum(each.rolls for each in spells),
            sum(each.received for each in spells),
            sum(each.generator_cpu for each in spells),
            max(each.generator_late for each in spells),
        )

    @property
    def commands(self) -> int:
        return len(self.latencies)

    @property
    def frame_bytes(self) -> float:
        return self.received / self.commands / SEATS


class Generator:
    def __init__(self, process: subprocess.Popen[str], servers: Sequence[Server]) -> None:
        self._process = process
        self._urls = [server.url for server in servers]

    def ask(self, order: str, **details: object) -> Any:
        try:
            print(json.dumps({"order": order, **details}), file=self._process.stdin, flush=True)
            return json.loads(self._process.stdout.readline())
        except (BrokenPipeError, json.JSONDecodeError):
            raise Failed("The load generator stopped, for the reason above.") from None

    def seat(self, count: int, wire: str = "rollbook", **settings: object) -> None:
        self.ask("seat", wire=wire, count=count, urls=self._urls, host_key=HOST_KEY, **settings)

    def connect(self) -> None:
        self.ask("connect")

    def start(self, rate: float = 0) -> None:
        """At `rate` commands a second or, with none, as fast as the server answers."""
        self.ask("start", rate=rate)

    def stop(self) -> Spell:
        return Spell(**self.ask("stop"))

    def play(self, seconds: float, rate: float = 0) -> Spell:
        self.start(rate)
        time.sleep(seconds)
        return self.stop()

    def play_each(self, commands: int) -> Spell:
        return Spell(**self.ask("each", commands=commands))


@contextmanager
def generating(*servers: Server) -> Iterator[Generator]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen(["node", HERE / "load" / "main.js"], **pipes)
    try:
        yield Generator(process, servers)
    finally:
        process.kill()
        process.wait()
