"""Real `rollbook serve` processes on loopback, and tables seated at them through the SDK."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from filelock import FileLock

import rollbook
from tests.support.forks import Fork

HOST_KEY = "test-host-key"
ROLLBOOK = [sys.executable, "-m", "rollbook_server"]


def environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if "ROLLBOOK_" not in name}
    # The tests start many processes, and compiling everything anew would be most of their time.
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)
    return inherited | {name: str(value) for name, value in settings.items() if value is not None}


def _spawn(program, args, settings, stdout, stderr, cwd="."):
    """Under pytest it forks, unless a program is named or a setting may matter to the imports."""
    args, env = [*map(str, args)], environment(**settings)
    plain = program is None and all(name.startswith("ROLLBOOK_") for name in settings)
    if plain and "PYTEST_VERSION" in os.environ:
        return Fork(args, env, stdout, stderr, cwd)
    with stdout.open("ab") as out, stderr.open("ab") as err:
        command = [*(program or ROLLBOOK), *args]
        return subprocess.Popen(command, env=env, stdout=out, stderr=err, cwd=cwd)


def command_line(*args, program=None, **settings):
    """Run `rollbook ...` to its end."""
    with TemporaryDirectory() as folder:
        out, err = Path(folder, "out"), Path(folder, "err")
        process = _spawn(program, args, settings, out, err)
        try:
            status = process.wait(120)
        finally:
            process.kill()
            process.wait()
        return subprocess.CompletedProcess(args, status, out.read_text(), err.read_text())


class Server:
    """Use it in a `with`. Started again, it keeps its port and its data.

    `program=ROLLBOOK` starts a new interpreter, for a test that a fork wouldn't do for.
    """

    def __init__(self, folder, *args, program=None, **settings):
        self.folder = folder
        self.data = folder / "data"
        self.port = 0
        self.process = None
        self._program, self._args = program, ["serve", "--data", self.data, *args]
        usual = {"ROLLBOOK_HOST_KEY": HOST_KEY, "ROLLBOOK_RATE_LIMIT": 0, "ROLLBOOK_DEBUG": 1}
        self._settings = usual | settings
        self._log = folder / "server.log"

    def __enter__(self):
        return self.start()

    def __exit__(self, *exc):
        self.stop()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    @property
    def output(self):
        return self._log.read_text()

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        self._log.touch()
        earlier, args = len(self.output), [*self._args, "--port", self.port]
        self.process = _spawn(
            self._program, args, self._settings, self._log, self._log, self.folder
        )
        deadline = time.monotonic() + 90
        while not (running := re.search(r"running at (\S+)", self.output[earlier:])):
            assert self.process.poll() is None, self.output
            assert time.monotonic() < deadline, "the server didn't start"
            time.sleep(0.02)
        self.port = self.port or httpx.URL(running[1]).port
        return self

    def stop(self, how=signal.SIGTERM):
        if self.process is not None and self.process.poll() is None:
            self.process.send_signal(how)
            try:
                self.process.wait(20)
            finally:
                self.process.kill()
                self.process.wait()

    def kill(self):
        self.stop(signal.SIGKILL)


@contextmanager
def with_demos(tmp_path_factory, **settings):
    """A server of its own with the demos. They are played once for the whole run, and copied."""
    run = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        run = run.parent
    played = Server(run / "demos", "--demo")
    with FileLock(played.folder.with_suffix(".lock")):
        if not played.data.exists():
            played.start().stop()
    server = Server(tmp_path_factory.mktemp("demos"), "--demo", **settings)
    shutil.copytree(played.data, server.data)
    with server:
        yield server


@dataclass
class Table:
    """Seats are SDK `Seat`s; each also has its `id`."""

    gm: rollbook.Seat
    ana: rollbook.Seat
    ben: rollbook.Seat
    invite_url: str

    @property
    def campaign(self):
        return self.gm.campaign

    async def head(self):
        return (await self.gm.get("view", dict))["seq"]


@asynccontextmanager
async def seated(url, ruleset="rebels", patience=0):
    """A new campaign with a GM and two players. Without patience, nothing is tried twice."""
    async with AsyncExitStack() as stack:
        host = await stack.enter_async_context(rollbook.Host(url, HOST_KEY, patience))
        seats = [await host.start_campaign("The Long Night", ruleset, "Gus")]
        invite_url = (await seats[0].invite()).invite_url
        seats += [await rollbook.join(invite_url, name, patience) for name in ("Ana", "Ben")]
        for seat in seats:
            await stack.enter_async_context(seat)
            seat.id = (await seat.view())["you"]["seat"]
        yield Table(*seats, invite_url)
