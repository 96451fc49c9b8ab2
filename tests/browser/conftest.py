import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.seats import Room, find_chromium, launch

expect.set_options(timeout=15_000)


def pytest_itemcollected(item):
    """On a busy machine a browser may lose a race with its test. The second try is listed in the summary."""
    if os.environ.get("CI") == "true":
        item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="package")
def browser():
    """Closed when these tests end: while Playwright's event loop is open, Django's ORM refuses to run."""
    if not find_chromium():
        advice = "no Chromium found: install it (apt install chromium), or set SKIRMISH_CHROMIUM to Chrome's path"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(advice)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def room(browser, server):
    with Room(browser, server) as room:
        yield room
