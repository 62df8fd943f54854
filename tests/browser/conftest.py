import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import People, launch
from tests.support.contexts import FLAGS, ContextPool


# Playwright keeps an event loop running, which would stop async tests in other folders.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        chromium = launch(playwright, *FLAGS)
        yield ContextPool(chromium)
        chromium.close()


@pytest.fixture
def people(browser, server):
    """Opens devices on the shared server. The test fails if any page reports an error."""
    with People(browser, server) as opened:
        yield opened
