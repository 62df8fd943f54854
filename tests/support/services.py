"""Redis and PostgreSQL for tests: from the environment, else local programs, else containers.

Local ones listen on private loopback ports and keep their files in a folder of their own.
"""

import asyncio
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from glob import glob
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg
import pytest
import redis

PASSWORD = "swordfish-4711"
POSTGRES_IMAGE = "postgres:17.6-alpine"
REDIS_IMAGE = "redis:7.4.6-alpine"

_ELSEWHERE = ("/usr/lib/postgresql/*/bin", "/opt/homebrew/opt/postgresql*/bin", "/usr/sbin")


def program(name):
    folders = [found for pattern in _ELSEWHERE for found in sorted(glob(pattern), reverse=True)]  # noqa: PTH207
    return shutil.which(name) or shutil.which(name, path=os.pathsep.join(folders))


def missing(package, otherwise=""):
    advice = f"This needs {package}: run .ci/services, or install it yourself{otherwise}."
    if os.environ.get("CI"):
        pytest.fail(advice)
    pytest.skip(advice)


def free_port():
    """Below the range of outgoing connections, so that it stays free while its owner restarts."""
    while True:
        port = 10_000 + secrets.randbelow(20_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


class Daemon:
    """A program that a test may stop, kill, freeze and start again, on the same port."""

    name = package = ""
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.path = program(self.name) or missing(self.package)
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix=f"rollbook-{self.name}-"))
        self.process = None
        self.as_user = {}

    def __enter__(self):
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exc):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def prepare(self):
        pass

    def arguments(self):
        raise NotImplementedError

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
            return True
        return False

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [self.path, *map(str, self.arguments())],
                stdout=log,
                stderr=log,
                cwd=self.folder,
                **self.as_user,
            )
        deadline = time.monotonic() + 90
        while not self.answers():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            assert time.monotonic() < deadline, f"{self.name} didn't start"
            time.sleep(0.02)

    def stop(self, how=None):
        if self.process is None:
            return
        self.thaw()
        try:
            self.process.send_signal(how or self.stop_signal)
            # PostgreSQL would wait a minute for a client that has connected and not yet spoken,
            # as one does whose event loop is held up by this very call.
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(5)
        finally:
            self.process.kill()
            self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


class LocalRedis(Daemon):
    name = package = "redis-server"
    stop_signal = signal.SIGKILL

    @property
    def url(self):
        return f"redis://:{PASSWORD}@127.0.0.1:{self.port}"

    def arguments(self):
        return ["--bind", "127.0.0.1", "--port", self.port, "--requirepass", PASSWORD, "--save", ""]


class LocalPostgres(Daemon):
    name, package = "postgres", "postgresql"
    stop_signal = signal.SIGQUIT  # no checkpoint, so the next start recovers as from a crash

    @property
    def url(self):
        return f"postgresql://rollbook:{PASSWORD}@127.0.0.1:{self.port}/postgres?sslmode=disable"

    def tool(self, name):
        return Path(self.path).resolve().with_name(name)

    def prepare(self):
        (self.folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            self.as_user = {"user": "nobody", "group": 65534, "extra_groups": []}
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        options = "-D data -U rollbook --pwfile password -A scram-sha-256 -E UTF8 --no-locale -N"
        subprocess.run(
            [self.tool("initdb"), *options.split()],
            cwd=self.folder,
            check=True,
            stdout=subprocess.DEVNULL,
            **self.as_user,
        )

    def arguments(self):
        return ["-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]

    def answers(self):
        status = self.folder / "data" / "postmaster.pid"
        with suppress(FileNotFoundError):
            lines = status.read_text().split()
            return lines[:1] == [str(self.process.pid)] and lines[-1] == "ready"
        return False


@contextmanager
def _container(make, package, variable):
    from docker.errors import DockerException

    try:
        container = make().start()
    except DockerException:
        missing(package, f", or start Docker, or set {variable} to the URL of one")
    try:
        yield container
    finally:
        container.stop()


@contextmanager
def redis_server():
    if url := os.environ.get("ROLLBOOK_TEST_REDIS"):
        yield url
    elif program("redis-server"):
        with LocalRedis() as local:
            yield local.url
    else:
        from testcontainers.community.redis import RedisContainer

        def make():
            return RedisContainer(REDIS_IMAGE)

        with _container(make, "redis-server", "ROLLBOOK_TEST_REDIS") as box:
            yield f"redis://{box.get_container_host_ip()}:{box.get_exposed_port(6379)}"


@contextmanager
def postgres_server():
    """Its user must be allowed to create databases."""
    if url := os.environ.get("ROLLBOOK_TEST_DATABASE"):
        yield url
    elif program("postgres"):
        with LocalPostgres() as local:
            yield local.url
    else:
        from testcontainers.community.postgres import PostgresContainer

        def make():
            return PostgresContainer(POSTGRES_IMAGE, driver=None)

        with _container(make, "postgresql", "ROLLBOOK_TEST_DATABASE") as box:
            yield box.get_connection_url()


@asynccontextmanager
async def connected(url):
    connection = await asyncpg.connect(url)
    try:
        yield connection
    finally:
        await connection.close()


@contextmanager
def new_database(server_url):
    """The URL of an empty database, which is dropped afterwards."""

    async def execute(sql):
        async with connected(server_url) as connection:
            await connection.execute(sql)

    name = f"rollbook_test_{secrets.token_hex(6)}"
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(execute(f"CREATE DATABASE {name}"))
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            runner.run(execute(f"DROP DATABASE {name} WITH (FORCE)"))


def channels(redis_url, pattern):
    """Each channel that matches, with the number of its subscribers."""
    with redis.Redis.from_url(redis_url) as client:
        names = client.pubsub_channels(pattern)
        return {name.decode(): count for name, count in client.pubsub_numsub(*names)}


async def eventually(holds, seconds=60):
    """Wait for a condition, which may be async, and give its value."""
    deadline = time.monotonic() + seconds
    while True:
        value = holds()
        if value := (await value if asyncio.iscoroutine(value) else value):
            return value
        assert time.monotonic() < deadline, "what was awaited never came"
        await asyncio.sleep(0.02)
