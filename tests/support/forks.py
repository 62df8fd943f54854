"""Runs `rollbook ...` in a fork of a process that has already imported it.

Importing takes a second, which is longer than most tests. A fork is still a process of its own,
with its own environment, output, signals and exit status. Forks do share one hash seed and skip the
interpreter's shutdown, so a test of those starts a new interpreter instead.
"""

import multiprocessing
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["tests.support.preload"])
# An exit status can be read only once, and starting a process reads those of all the others.
_lock = threading.Lock()


def _run(args, env, stdout, stderr, cwd):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    for path, stream in ((stdout, sys.stdout), (stderr, sys.stderr)):
        with path.open("ab") as file:
            os.dup2(file.fileno(), stream.fileno())
    sys.argv = ["rollbook", *args]

    from rollbook_server.cli import main

    main()


class Fork:
    """The part of `subprocess.Popen` that the tests use. Output is appended to the given paths."""

    def __init__(self, args, env, stdout, stderr, cwd="."):
        self._process = _context.Process(
            target=_run, args=(args, env, stdout, stderr, cwd), daemon=True
        )
        with _lock:
            self._process.start()
        self.args, self.pid = args, self._process.pid

    def poll(self):
        with _lock:
            return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=60):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.01)
        return self.returncode

    def send_signal(self, how):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, how)

    def kill(self):
        with _lock:
            self._process.kill()
