"""The long campaigns, imported once a run into data folders that servers then start from."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx

from bench.campaign import export_of
from bench.rig import Failed, note, scratch, serving
from rollbook_server.stores import DATABASE_FILE
from tests.support.servers import HOST_KEY, Server

PATIENCE = 900

kept_folders = ExitStack()  # removes the folders when the run ends


@dataclass(frozen=True)
class Imported:
    data: Path
    made: dict[str, Any]  # the answer to the import

    @property
    def database(self) -> Path:
        return self.data / DATABASE_FILE

    def seat_url(self, server: Server) -> str:
        return f"{server.url}#{urlsplit(self.made['seat_url']).fragment}"

    def client(self, server: Server) -> httpx.Client:
        """The GM's, with paths relative to the campaign."""
        return _client(f"{server.url}api/v1/campaigns/{self.made['campaign']}/", self.made["token"])


_kept: dict[tuple[int, str], Imported] = {}


def imported(size: int, contents: str = "") -> Imported:
    if (size, contents) not in _kept:
        export = export_of(size, contents)
        note(f"  importing {size:,} entries")
        with serving() as server:
            keep(size, server, upload(server, export), contents)
    return _kept[size, contents]


def upload(server: Server, export: Path) -> dict[str, Any]:
    with _client(server.url, HOST_KEY) as host, export.open("rb") as file:
        return host.post("api/v1/imports", content=file).json()


def new_table(server: Server, ruleset: str = "rebels") -> httpx.Client:
    """The GM's client at a new campaign, with paths relative to it."""
    with _client(server.url, HOST_KEY) as host:
        made = host.post("api/v1/campaigns", json={"name": "Bench", "ruleset": ruleset}).json()
    return Imported(server.data, made).client(server)


def keep(size: int, server: Server, made: dict[str, Any], contents: str = "") -> None:
    server.stop()
    data = server.data.rename(kept_folders.enter_context(scratch()) / "data")
    _kept[size, contents] = Imported(data, made)


def _client(url: str, token: str) -> httpx.Client:
    def require_success(answer: httpx.Response) -> None:
        if not answer.is_success:
            raise Failed(f"{answer.url} answered {answer.status_code}: {answer.read().decode()}")

    return httpx.Client(
        base_url=url,
        headers={"authorization": f"Bearer {token}"},
        timeout=PATIENCE,
        trust_env=False,
        event_hooks={"response": [require_success]},
    )
