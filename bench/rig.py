"""Servers to measure, each in a folder that goes with it, and gauges for their processes."""

import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.support.servers import ROLLBOOK, Server

HERE = Path(__file__).parent
CACHE = HERE / "cache"
RESULTS = HERE / "results"


class Failed(Exception):
    """The run can't be trusted, so it ends."""


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def scratch() -> Iterator[Path]:
    """Beside the code, since the system's temporary folder may be in memory, where sync is free."""
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=CACHE) as folder:
        yield Path(folder)


@contextmanager
def serving(*args: str, program: list[str] = ROLLBOOK, **settings: object) -> Iterator[Server]:
    usual = {"ROLLBOOK_DEBUG": None, "NODE_ENV": "production", "PYTHONPATH": HERE.parent}
    with scratch() as folder:
        server = Server(folder, *args, program=program, **usual, **settings)
        try:
            yield server.start()
        except Exception:
            note(f"The server's last words:\n{server.output[-2000:]}")
            raise
        finally:
            server.kill()


def cpu_seconds(*pids: int) -> float:
    """User and system time, in every thread."""
    return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)


def resident_kib(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1024


@contextmanager
def profiled(pid: int, name: str, wanted: bool) -> Iterator[None]:
    """Keep py-spy's folded stacks for the block, which speedscope and flamegraph tools read."""
    if not wanted:
        yield
        return
    RESULTS.mkdir(exist_ok=True)
    file = RESULTS / f"profile-{name}.txt"
    program = Path(sys.executable).with_name("py-spy")
    options = ["--format", "raw", "--rate", "200", "--threads", "--nonblocking"]
    command = [program, "record", *options, "--pid", str(pid), "--output", file]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as spy:
        try:
            if not spy.stdout.readline():
                raise Failed("py-spy couldn't attach. It needs permission to trace a process.")
            yield
        finally:
            spy.send_signal(signal.SIGINT)
            spy.communicate()
    note(f"  profile: {file}")
