"""A loopback relay in front of a test's own database or Redis, to cut, stall or alter traffic."""

import asyncio
from urllib.parse import urlsplit


class Relay:
    """`intercept(data, line)` sees what each client sends, and gives what to pass on."""

    def __init__(self, url):
        self._target = urlsplit(url)
        self.address = self._target.hostname, self._target.port or 5432
        self.lines = set()
        self.intercept = None
        self.refusing = False
        self.frozen = False

    async def __aenter__(self):
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: Line(self), "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        user, at, _ = self._target.netloc.rpartition("@")
        # What is intercepted has to be readable.
        query = "sslmode=disable" if self._target.scheme.startswith("postgres") else ""
        self.url = self._target._replace(netloc=f"{user}{at}127.0.0.1:{port}", query=query).geturl()
        return self

    async def __aexit__(self, *exc):
        self._server.close()
        self.cut()
        await self._server.wait_closed()
        await asyncio.sleep(0)

    def cut(self):
        for line in list(self.lines):
            line.cut()

    def freeze(self):
        self.frozen = True

    def thaw(self):
        self.frozen = False
        for line in list(self.lines):
            line.flush()


class Line(asyncio.Protocol):
    """One client's connection, with its own to the target."""

    def __init__(self, relay):
        self._relay = relay
        self._held = []
        self._lingering = False
        self.client = self.target = None

    def connection_made(self, transport):
        self.client = transport
        self._relay.lines.add(self)
        self._dialling = asyncio.create_task(self._dial())
        if self._relay.refusing:
            self.cut()

    async def _dial(self):
        loop = asyncio.get_running_loop()
        try:
            self.target, _ = await loop.create_connection(lambda: _Back(self), *self._relay.address)
            self.flush()
        except OSError:
            self.cut()

    def data_received(self, data):
        self._held.append(data)
        self.flush()

    def flush(self):
        while self._held and self.target is not None and not self._relay.frozen:
            data = self._held.pop(0)
            if self._relay.intercept is not None:
                data = self._relay.intercept(data, self)
            if data and not self.target.is_closing():
                self.target.write(data)

    def connection_lost(self, error):
        if not self._lingering:
            self.cut()

    def cut(self):
        self._relay.lines.discard(self)
        self._dialling.cancel()
        self.client.close()
        if self.target is not None:
            self.target.close()

    def cut_during(self, data, delay=0.0):
        """The client loses its connection now, and the target still gets `data`, after `delay`."""
        self._lingering = True
        self.client.close()

        def deliver():
            if not self.target.is_closing():
                self.target.write(data)

        asyncio.get_running_loop().call_later(delay, deliver)


class _Back(asyncio.Protocol):
    def __init__(self, line):
        self._line = line

    def data_received(self, data):
        if self._line.client.is_closing():
            self._line.cut()
        else:
            self._line.client.write(data)

    def connection_lost(self, error):
        self._line.cut()


def is_commit(data):
    """Whether this ends a write: a COMMIT, or an append that is a transaction by itself."""
    return b"COMMIT" in data or b'"parts":[' in data
