"""A real browser. Without one these tests skip, except in CI, where they fail."""

import os

import jupyter_driver
import pytest


@pytest.fixture(scope="package")
def browser():
    if not jupyter_driver.CHROMIUM:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the browser tests need Chromium, and there is no `chromium` on PATH")
    with jupyter_driver.chromium() as started:
        yield started


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(60_000)
    yield context.new_page()
    context.close()
