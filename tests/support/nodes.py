"""Several `rollbook serve` processes on one database, and the proxy in front of them."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import httpx
import msgspec
from prometheus_client.parser import text_string_to_metric_families

import rollbook
from tests.support.servers import Server
from tests.support.services import Daemon, free_port

ROOT = Path(__file__).parents[2]


@contextmanager
def nodes(folder, count, *args, **settings):
    """They start at the same moment, as they do under a supervisor."""
    servers = [
        Server(folder / f"node{number}", "--metrics-port", 0, *args, **settings)
        for number in range(1, count + 1)
    ]
    with ExitStack() as stack:
        for server in servers:
            server.port = free_port()
            stack.callback(server.stop)
        with ThreadPoolExecutor() as threads:
            list(threads.map(Server.start, servers))
        yield servers


@asynccontextmanager
async def nodes_beside(*args, **settings):
    """The same, while this event loop goes on relaying their connections."""
    starting = nodes(*args, **settings)
    servers = await asyncio.to_thread(starting.__enter__)
    try:
        yield servers
    finally:
        await asyncio.to_thread(starting.__exit__, None, None, None)


def at(node, seat, patience=0):
    """The same seat, through another node or a proxy."""
    return rollbook.Seat(node.url, seat.campaign, seat.token, patience)


def bodies(entry):
    return [msgspec.json.decode(part.body) for part in entry.parts if part.body]


async def get(url, **options):
    async with httpx.AsyncClient(verify=False, timeout=60) as client:
        return await client.get(url, **options)


def metrics_url(node):
    return re.findall(r"Metrics are at (\S+)", node.output)[-1]


async def metrics_of(node):
    """By name, with the value of its label after a colon if it has one."""
    families = text_string_to_metric_families((await get(metrics_url(node))).text)
    return {
        ":".join([sample.name, *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


class Nginx(Daemon):
    """Runs the configuration that ships, with only its addresses and its path changed."""

    name = package = "nginx"

    def __init__(self, servers, path="/"):
        super().__init__()
        self._servers, self._path = servers, path
        self.url = f"http://127.0.0.1:{self.port}{path}"

    def prepare(self):
        site = (ROOT / "deploy" / "nginx.conf").read_text()
        upstreams = [f"server 127.0.0.1:{node.port} max_fails=0;" for node in self._servers]
        site = re.sub(r"( +server node.*\n)+", "\n".join(upstreams), site)
        site = re.sub(r" +resolver .*\n", "", site)
        site = site.replace("listen 8080;", f"listen 127.0.0.1:{self.port};")
        site = site.replace("location / {", f"location {self._path} {{")
        site = site.replace("X-Forwarded-Prefix /;", f"X-Forwarded-Prefix {self._path};")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {self.folder / kind};" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events { worker_connections 2048; }"
            f"http {{ access_log off; {folders} {site} }}"
        )

    def arguments(self):
        return ["-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]
