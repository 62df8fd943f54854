from contextlib import AsyncExitStack

import pytest

from tests.support.nodes import at, nodes
from tests.support.servers import ROLLBOOK, seated
from tests.support.services import new_database


@pytest.fixture(scope="session")
def shared_database(postgres_url):
    with new_database(postgres_url) as url:
        yield url


@pytest.fixture(scope="session")
def pair(tmp_path_factory, shared_database, redis_url):
    """Two nodes that started together on an empty database."""
    flags = "--database", shared_database, "--redis", redis_url
    with nodes(tmp_path_factory.mktemp("pair"), 2, *flags, program=ROLLBOOK) as servers:
        yield servers
    assert ["Traceback" in server.output for server in servers] == [False, False]


@pytest.fixture
async def apart(pair):
    """A table whose GM is on the first node, and whose players are on the second."""
    async with seated(pair[0].url) as table, AsyncExitStack() as stack:
        for name in ("ana", "ben"):
            seat = getattr(table, name)
            moved = await stack.enter_async_context(at(pair[1], seat))
            moved.id = seat.id
            setattr(table, name, moved)
        yield table
