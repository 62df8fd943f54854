"""A campaign with as many notes, NPCs and boards as the limits allow, against an empty one."""

import json
import sqlite3
from argparse import Namespace
from contextlib import ExitStack, closing
from statistics import median
from typing import Any

import httpx
from playwright.sync_api import Browser, sync_playwright
from websockets.sync.client import ClientConnection, connect

from bench.errands import REPEATS, send, timed
from bench.figures import Findings, Samples, Target, add, by_figure, interleaved
from bench.imported import PATIENCE, Imported, imported
from bench.rig import cpu_seconds, note, resident_kib, serving
from tests.support.browser import People, launch
from tests.support.servers import Server

PLAYED = 4400  # entries of the same play in both, after the full one is filled
COMMANDS, TURN = 1000, 50  # moves or rolls in all, and in one table's turn
SLOW_LINK = {"offline": False, "latency": 150, "downloadThroughput": 200_000}  # 1.6 Mbit/s

ROWS = {
    "bytes": "until the page is live, KB",
    "live": "until the page is live at 1.6 Mbit/s, ms",
    "roll": "CPU for a roll, µs",
    "move": "CPU for a token move, µs",
    "seek": "a seek, ms",
    "board": "a seek that also fetches the current board, ms",
    "search": "a search, ms",
    "history": "a value's history, ms",
    "growth": f"the database's growth over {COMMANDS:,} moves, KB",
    "memory": "the server's growth on loading it, MB",
    "text": "the GM's whole view as text, MB",
}
_BOUNDS = {"live": 1.5, "roll": 1.2, "move": 1.2, "seek": 2, "search": 2, "history": 2}
_BOUNDS["growth"] = 1.5


def measure(options: Namespace) -> Findings:
    campaigns = {contents: imported(PLAYED, contents) for contents in ("empty", "full")}
    samples: Samples = {}
    with sync_playwright() as playwright, launch(playwright) as browser:
        for contents in interleaved(list(campaigns), options.rounds):
            note(f"  {contents}")
            add(samples, contents, **_visit(browser, campaigns[contents]))
    for _ in range(options.rounds):
        _play(campaigns, samples)
    empty, full = samples.values()
    against = "in a full campaign against an empty one"
    targets = [Target(f"{ROWS[k]}, {against}", full[k], empty[k], _BOUNDS[k]) for k in _BOUNDS]
    allowed = [median(empty["bytes"]) + 100]
    targets.append(Target(f"{ROWS['bytes']}, against 100 more", full["bytes"], allowed, 1))
    memory = "a full campaign's memory against its text, MB"
    targets.append(Target(memory, full["memory"], full["text"], 3))
    return Findings("A full campaign", samples, by_figure(samples, ROWS), targets)


def _visit(browser: Browser, campaign: Imported) -> dict[str, float]:
    with serving(data=campaign.data) as server, campaign.client(server) as http:
        before = resident_kib(server.process.pid)
        now = http.get("view?light=1&follow=notes,npcs,boards").json()
        figures = {"memory": (resident_kib(server.process.pid) - before) * 1024 / 1e6}
        head, view = now["seq"], now["view"]
        rebel = next(iter(view["game"]["rebels"]))
        moments = range(head - PLAYED + 1, head, PLAYED // REPEATS)
        routes = {
            "seek": [f"view?light=1&at={at}" for at in moments],
            "board": [f"view?light=1&follow={view['current_board']}&at={at}" for at in moments],
            "search": ["story?text=nowhere"] * 3,
            "history": [f"history?path=/game/rebels/{rebel}/xp"] * 3,
        }
        for name, each in routes.items():
            figures[name] = median(timed(http.get, route)[0] for route in each)
        figures |= _open(browser, server, _links(http, view)[0]["seat_url"])
        return figures | {"text": len(http.get("view").content) / 1e6}


def _open(browser: Browser, server: Server, url: str) -> dict[str, float]:
    """A player's first visit, with nothing cached."""
    received = []
    with People(browser, server) as people:
        phone = people.device()
        tools = phone.page.context.new_cdp_session(phone.page)
        tools.on("Network.loadingFinished", lambda e: received.append(e["encodedDataLength"]))
        tools.on(
            "Network.webSocketFrameReceived",
            lambda e: received.append(len(e["response"]["payloadData"])),
        )
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", SLOW_LINK | {"uploadThroughput": 100_000})
        phone.page.goto(url, wait_until="commit")
        live = "() => document.querySelector('.connection[data-status=live]') && performance.now()"
        took = phone.page.wait_for_function(live).json_value()
        return {"live": took, "bytes": sum(received) / 1000}


class _Table:
    """A new server with six light sockets, all with the board open. The GM sends."""

    def __init__(self, stack: ExitStack, campaign: Imported) -> None:
        self.server = stack.enter_context(serving(data=campaign.data))
        http = stack.enter_context(campaign.client(self.server))
        view = http.get("view?light=1").json()["view"]
        board = view["current_board"]
        url = str(http.base_url.join("live").copy_with(scheme="ws"))
        self.sockets: list[ClientConnection] = []
        for token in (campaign.made["token"], *(link["token"] for link in _links(http, view))):
            self.sockets.append(stack.enter_context(connect(url, proxy=None, max_queue=None)))
            hello = {"type": "hello", "token": token, "light": True, "follow": [board]}
            self.sockets[-1].send(json.dumps(hello))
            while '"heartbeat"' not in str(self.sockets[-1].recv(PATIENCE))[:20]:
                pass
        tokens = http.get(f"view?light=1&follow={board}").json()["view"]["boards"][board]["tokens"]
        move = {"type": "move_token", "board": board, "token": min(tokens)}
        self.commands = {
            "move": [move | {"x": n, "y": n} for n in range(COMMANDS)],
            "roll": [{"type": "roll_dice", "expression": "2d6+1"}] * COMMANDS,
        }


def _play(campaigns: dict[str, Imported], samples: Samples) -> None:
    """The tables take short turns, since a machine's speed drifts by more than they differ."""
    with ExitStack() as stack:
        tables = {contents: _Table(stack, campaign) for contents, campaign in campaigns.items()}
        for kind in ("move", "roll"):
            stored = {name: _stored(table.server) for name, table in tables.items()}
            spent = {name: cpu_seconds(table.server.process.pid) for name, table in tables.items()}
            for start in range(0, COMMANDS, TURN):
                for table in tables.values():
                    for command in table.commands[kind][start : start + TURN]:
                        send(table.sockets[0], {"command": command})
            for name, table in tables.items():
                seconds = cpu_seconds(table.server.process.pid) - spent[name]
                add(samples, name, **{kind: seconds / COMMANDS * 1e6})
                if kind == "move":
                    add(samples, name, growth=(_stored(table.server) - stored[name]) / 1000)


def _links(http: httpx.Client, view: dict[str, Any]) -> list[dict[str, str]]:
    players = [seat for seat, sitter in view["seats"].items() if sitter["role"] == "player"]
    return [http.post(f"seats/{seat}/link").json() for seat in players]


def _stored(server: Server) -> int:
    """The bytes of the pages in use, those in the write-ahead log included."""
    with closing(sqlite3.connect(f"file:{server.data}/rollbook.db?mode=ro", uri=True)) as database:
        pages, free, size = (
            database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
    return (pages - free) * size
