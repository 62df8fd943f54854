"""A chat channel's webhook, mocked on loopback. No test posts anywhere else."""

import json
import threading
import time
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4


class Channel:
    """One webhook. It answers 204, unless `answers` holds a (status, headers, body) for it."""

    def __init__(self, url):
        self.url = url
        self.secret = url.rpartition("/")[2]
        self.answers = deque()
        self.requests = []  # (time, body), whatever the answer was
        self.messages = []  # the content of those that were accepted
        self.answering = threading.Event()
        self.answering.set()

    @property
    def lines(self):
        return [line for message in self.messages for line in message.split("\n")]

    def hear(self, body):
        self.requests.append((time.monotonic(), body))
        self.answering.wait(60)
        if self.answers:
            return self.answers.popleft()
        self.messages.append(body["content"])
        return 204, {}, b""


class Chat:
    """Use it in a `with`. A server that allows `prefix` may post to its channels."""

    def __init__(self):
        channels = self._channels = {}

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                status, headers, content = channels[self.path].hear(body)
                with suppress(ConnectionError):
                    self.send_response(status)
                    for name, value in (headers | {"content-length": len(content)}).items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(content)

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.prefix = f"{self.origin}/hooks/"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()
        return self

    def __exit__(self, *exc):
        for channel in self._channels.values():
            channel.answering.set()
        self._server.shutdown()
        self._server.server_close()

    def channel(self, folder="hooks"):
        path = f"/{folder}/{uuid4().hex}"
        self._channels[path] = Channel(self.origin + path)
        return self._channels[path]
