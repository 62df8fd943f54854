import pytest

from tests.weaver.party import Party


@pytest.fixture
def table():
    return Party()
