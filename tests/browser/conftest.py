import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.cast import Table

# What the browser and htmx log for a refusal or a lost connection, which tests provoke, or for a replaced preview.
NOT_FAULTS = (
    "Response Status Error Code 42",
    "Failed to load resource",
    "htmx:afterRequest",
    "htmx:sendError",
    "htmx:sendAbort",
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need `chromium` on PATH.")
    # Playwright runs an event loop, which Django takes for asynchronous code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def live_table(committed_db, live_server):
    return Table()


@pytest.fixture
def new_page(browser):
    """Opens pages in contexts of their own. A script error or CSP report on any of them fails the test."""
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and not message.text.startswith(NOT_FAULTS):
            errors.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        # Asked to close a page that is just arriving, Chromium may never answer, and close() has no timeout.
        for page in context.pages:
            page.wait_for_load_state()
        context.close()
    assert not errors


@pytest.fixture
def visit(live_table, live_server, new_page):
    """`visit(address, user)` opens a page, signed in as the referee unless told otherwise."""

    def open_as(address, user=None, **options):
        page = new_page(base_url=live_server.url, **options)
        cookies = live_table.client(user).cookies.values()
        page.context.add_cookies([{"name": c.key, "value": c.value, "url": live_server.url} for c in cookies])
        page.goto(address)
        return page

    return open_as
