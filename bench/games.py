"""Game files against a game that is written in Python: a roll's CPU, and the bytes of a join."""

import json
from argparse import Namespace
from contextlib import ExitStack

import httpx
from websockets.sync.client import connect

from bench.figures import Findings, Samples, Target, add, by_subject
from bench.flat_out import Contender, take_turns
from bench.generator import SEATS, Generator, generating
from bench.imported import PATIENCE
from bench.rig import note, serving
from rollbook_server import games
from tests.support.servers import HOST_KEY, Server

# Each game's commonest roll, and the answers that it takes in turn.
MOVES = {
    "dungeon_world": ("defy_danger", [{"stat": s} for s in ("str", "dex", "con", "int", "wis")]),
    "starforged": ("face_danger", [{"stat": s} for s in ("edge", "heart", "iron", "wits")]),
}
CALLINGS = ("barbarian", "crafter", "fighter", "shadow", "shaman")
BOUND = 1.5

COLUMNS = {
    "cpu": "server CPU a command, µs",
    "rolls": "rolls, %",
    "roll": "server CPU a roll, with what follows it, µs",
    "frame": "bytes a frame",
    "join": "bytes of a player's join",
    "layout": "bytes of the layout, which is cached",
}


def measure(options: Namespace) -> Findings:
    samples: Samples = {}
    for turn in range(options.rounds):
        note(f"  round {turn + 1}")
        with ExitStack() as stack:
            contenders = {}
            for name in ("rebels", *MOVES):
                server = stack.enter_context(serving())
                add(samples, name, **_join(server, name))
                load = stack.enter_context(generating(server))
                _warm_up(load, name, options)
                contenders[name] = Contender(load, [server.process.pid], name)
            take_turns([*contenders.values()], options)
        for name, each in contenders.items():
            figures = each.figures()
            add(samples, name, **figures, roll=figures["cpu"] / figures["rolls"] * 100)
    rebels, cost = samples["rebels"], "server CPU a roll, µs"
    targets = [
        Target(f"{cost}, {name} against rebels", samples[name]["roll"], rebels["roll"], BOUND)
        for name in MOVES
    ]
    joining = "bytes of a join, starforged against rebels"
    targets.append(Target(joining, samples["starforged"]["join"], rebels["join"], BOUND))
    title = f"Game files, at {options.tables} tables of six"
    return Findings(title, samples, by_subject(samples, "game", COLUMNS), targets)


def _ready_made(name: str) -> list[str]:
    game = games.shipped(name).loaded[0]
    return [key for key, one in game.ready_made.items() if one.sheet in game.characters]


def _warm_up(load: Generator, name: str, options: Namespace) -> None:
    if name == "rebels":
        load.seat(options.tables)
    else:
        settings = dict(zip(("move", "answers"), MOVES[name], strict=True))
        load.seat(options.tables, "game", ruleset=name, ready_made=_ready_made(name), **settings)
    load.connect()
    load.play(options.seconds)


def _join(server: Server, name: str) -> dict[str, float]:
    """All that a player's socket gets until it is live, at a table of five characters."""
    with httpx.Client(base_url=f"{server.url}api/v1/", timeout=PATIENCE, trust_env=False) as http:

        def post(path: str, token: str, **body: object) -> dict[str, str]:
            headers = {"authorization": f"Bearer {token}"}
            return (
                http.post(path, json=body, headers=headers if token else {})
                .raise_for_status()
                .json()
            )

        gm = post("campaigns", HOST_KEY, name="Joining", ruleset=name)
        path, ready = f"campaigns/{gm['campaign']}", name != "rebels" and _ready_made(name)
        for place in range(SEATS - 1):
            token = post(f"{path}/seats", "", invite=gm["invite"], name=f"P{place}")["token"]
            command = {"type": "take_ready_made", "calling": CALLINGS[place]}
            if ready:
                command = {"type": "create_sheet", "ready_made": ready[place % len(ready)]}
                command["name"] = f"P{place}"
            post(f"{path}/commands", token, id=f"c{place}", command=command)
        figures = {"join": 0.0}
        url = str(http.base_url.join(f"{path}/live").copy_with(scheme="ws"))
        with connect(url, proxy=None, compression=None) as socket:
            socket.send(json.dumps({"type": "hello", "token": token, "light": True}))
            while b'"heartbeat"' not in (frame := socket.recv(PATIENCE, decode=False))[:20]:
                figures["join"] += len(frame)
        if ready:
            route = f"{path}/games/{games.shipped(name).digest}/layout"
            layout = http.get(route, headers={"authorization": f"Bearer {token}"})
            figures["layout"] = layout.raise_for_status().num_bytes_downloaded
        return figures
