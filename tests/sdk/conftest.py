import asyncio
import signal

import pytest

from tests.support.servers import environment


@pytest.fixture
async def start(tmp_path):
    """Starts a program, which is ended with the test. It keeps its state in the test's folder."""
    started = []

    async def start(*args, stdout=asyncio.subprocess.PIPE, **settings):
        plain = {"XDG_STATE_HOME": tmp_path, "HOME": tmp_path, "PYTHONUTF8": 1, "TERM": "xterm"}
        inherited = {k: v for k, v in environment(**plain | settings).items() if "COLOR" not in k}
        process = await asyncio.create_subprocess_exec(
            *map(str, args),
            env=inherited,
            stdout=stdout,
            stderr=asyncio.subprocess.PIPE,
            # A test run in the background would otherwise pass on that it ignores Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(process)
        return process

    yield start
    for process in started:
        if process.returncode is None:
            process.kill()
        await process.communicate()
