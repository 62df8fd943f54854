"""Commands a second, CPU and latency, for Rollbook and each peer under the same load."""

import json
import os
import sys
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from bench.figures import Findings, Samples, Target, add, by_subject
from bench.flat_out import Contender, take_turns
from bench.generator import generating, percentile
from bench.rig import HERE, note, scratch, serving
from tests.support.servers import ROLLBOOK


@dataclass(frozen=True)
class System:
    label: str
    wire: str
    program: list[str]
    witness: bool = False
    light: bool = True


SYSTEMS = {
    "rollbook": System("Rollbook", "rollbook", ROLLBOOK),
    "witnessed": System("Rollbook, witnessed", "rollbook", ROLLBOOK, witness=True),
    "whole": System("Rollbook, whole view", "rollbook", ROLLBOOK, light=False),
    "boardgame": System("boardgame.io", "boardgame", ["node", f"{HERE}/peers/boardgame.js"]),
    "socketio": System(
        "python-socketio", "socketio", [sys.executable, "-m", "bench.peers.socketio_relay"]
    ),
    "colyseus": System("Colyseus", "colyseus", ["node", f"{HERE}/peers/colyseus.js"]),
    "floor": System("the floor", "floor", [sys.executable, "-m", "bench.peers.floor"]),
}

# The folders of a checkout that hold its Python packages.
PACKAGE_FOLDERS = ("domain", "server", "clients/python")

COLUMNS = {
    "rate": "commands a second",
    "cpu": "server CPU a command, µs",
    "p50": "p50, ms",
    "p99": "p99, ms",
    "frame": "bytes a frame",
    "rolls": "rolls, %",
    "server": "server, % of a core",
    "generator": "generator, % of a core",
}

_TARGETS = [
    ("commands a second", "rate", "rollbook", "boardgame", 1.6, True),
    ("commands a second", "rate", "rollbook", "socketio", 1.3, True),
    ("server CPU a command, µs", "cpu", "rollbook", "floor", 2, False),
    ("p99 to the last socket, ms", "p99", "rollbook", "boardgame", 1, False),
    ("server CPU a command, µs", "cpu", "rollbook", "other", 1, False),
    ("the whole view's CPU a command, µs", "cpu", "whole", "other", 1, False),
]


def _checkout(folder: str) -> System:
    """Its code on this Python and these libraries. Every version speaks the whole view."""
    path = os.pathsep.join(f"{folder}/{each}" for each in PACKAGE_FOLDERS)
    program = ["env", f"PYTHONPATH={path}", *ROLLBOOK]
    return System("the other checkout", "rollbook", program, light=False)


def measure(options: Namespace) -> Findings:
    systems = {name: SYSTEMS[name] for name in options.systems}
    if options.against:
        systems["other"] = _checkout(options.against)
    samples: Samples = {system.label: {} for system in systems.values()}
    with scratch() as folder:
        view = folder / "view.json"
        has_peers = any(system.wire != "rollbook" for system in systems.values())
        message_bytes = _sample_rollbook(view) if has_peers else 0
        for turn in range(options.rounds):
            note(f"  round {turn + 1}")
            with ExitStack() as stack:
                contenders = {}
                for name, system in [*systems.items()][:: -1 if turn % 2 else 1]:
                    server = stack.enter_context(serving(program=system.program, BENCH_VIEW=view))
                    load = stack.enter_context(generating(server))
                    settings = {"witness": system.witness, "light": system.light}
                    load.seat(options.tables, system.wire, message_bytes=message_bytes, **settings)
                    profile = name if system.wire == "rollbook" else ""
                    contenders[system.label] = Contender(load, [server.process.pid], profile)
                under_load(contenders, options, samples)
    of = {name: samples[system.label] for name, system in systems.items()}
    targets = [
        Target(f"{figure}, against {systems[peer].label}", of[ours][key], of[peer][key], *bound)
        for figure, key, ours, peer, *bound in _TARGETS
        if ours in of and peer in of
    ]
    title = f"{options.tables} tables of six; latency at {options.rate} commands a second"
    return Findings(title, samples, by_subject(samples, "system", COLUMNS), targets)


def under_load(contenders: dict[str, Contender], options: Namespace, samples: Samples) -> None:
    """Each warms up and plays at a steady rate. Then they take turns to play flat out."""
    for label, each in contenders.items():
        each.load.connect()
        each.load.play(options.seconds / 2)
        steady = each.load.play(options.seconds, options.rate)
        p50, p99 = (percentile(steady.latencies, share) for share in (0.5, 0.99))
        add(samples, label, p50=p50, p99=p99, generator_late=steady.generator_late)
    take_turns([*contenders.values()], options)
    for label, each in contenders.items():
        add(samples, label, **each.figures())


def _sample_rollbook(view: Path) -> int:
    """Save a player's view and give the mean size of an update, for the peers to match."""
    with serving() as server, generating(server) as load:
        load.seat(1)
        load.connect()
        view.write_text(json.dumps(load.ask("view")))
        return round(load.play_each(300).frame_bytes)
