import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support.servers import Server, seated  # noqa: E402


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for every test that doesn't need its own. None of them may make it stumble."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
    assert "Traceback" not in running.output


@pytest.fixture
async def table(server):
    async with seated(server.url) as seats:
        yield seats
