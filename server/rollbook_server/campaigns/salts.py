"""Random bytes for salts. An entry needs several, and a system call for each is slow."""

import os
from io import BytesIO

_AT_ONCE = 512


class Salts:
    """For one room, which writes one entry at a time."""

    def __init__(self) -> None:
        self._unused = BytesIO()

    def take(self, size: int) -> bytes:
        while len(taken := self._unused.read(size)) < size:
            self._unused = BytesIO(os.urandom(max(size, _AT_ONCE)))
        return taken
