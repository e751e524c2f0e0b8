"""A real Chromium, for the tests of pages. `conftest.py` gives every test these fixtures."""

import shutil

import pytest

DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="module")
def browser():
    """The one on PATH, or else that of `playwright install chromium`. With neither, tests fail.

    It lasts for one module: while it runs, Playwright's event loop stops notebooks from running.
    """
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def visit(browser):
    """`visit(path or address, PHONE)` gives a Playwright page. A script's error fails the test."""
    contexts, errors = [], []

    def opened(where, window=DESKTOP, fragment=""):
        contexts.append(browser.new_context(**window, reduced_motion="reduce"))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.goto((where if isinstance(where, str) else where.as_uri()) + fragment)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not errors, "\n\n".join(errors)


def overflows(page):
    """Whether the page is wider than its window."""
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
