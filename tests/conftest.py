import gc
import os

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support import services  # noqa: E402
from tests.support.servers import ROLLBOOK, Server, seated  # noqa: E402

# These run first, so that no worker is left with a long test when the others have finished.
SLOW = ("tests/faults/", "tests/project/test_packaging", "tests/browser/", "/test_random_")


def pytest_collection_modifyitems(items):
    def place(item):
        return next((n for n, part in enumerate(SLOW) if part in item.nodeid), len(SLOW))

    items.sort(key=place)


def pytest_collection_finish():
    """What is loaded by now stays, and going through it again took a tenth of the workers' CPU."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests spend some of their time waiting."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores + 1


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for every test that doesn't need its own. None of them may make it stumble."""
    with Server(tmp_path_factory.mktemp("server"), program=ROLLBOOK) as running:
        yield running
    assert "Traceback" not in running.output


@pytest.fixture
async def table(server):
    async with seated(server.url) as seats:
        yield seats


@pytest.fixture(scope="session")
def redis_url():
    with services.redis_server() as url:
        yield url


@pytest.fixture(scope="session")
def postgres_url():
    with services.postgres_server() as url:
        yield url


@pytest.fixture
def database_url(postgres_url):
    with services.new_database(postgres_url) as url:
        yield url
