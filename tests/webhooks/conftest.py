import pytest

from tests.support.channel import Chat
from tests.support.servers import with_demos


@pytest.fixture(scope="package")
def chat():
    with Chat() as mock:
        yield mock


@pytest.fixture
def channel(chat):
    return chat.channel()


@pytest.fixture(scope="package")
def server(tmp_path_factory, chat):
    """It may post to the mock and nowhere else."""
    with with_demos(tmp_path_factory, ROLLBOOK_WEBHOOK_ALLOW=chat.prefix) as running:
        yield running
    assert "Traceback" not in running.output
    assert chat.prefix not in running.output
