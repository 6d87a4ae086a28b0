import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from eights_service.config.settings import Settings
from tests.support.apps import serving_app
from tests.support.endpoints import StubEndpoint
from tests.support.pages import Visitor
from tests.support.worlds import World

_NO_CALLS_HOME = (
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)
# This list replaces Playwright's own, so it repeats those of its features that call home.
_FEATURES_OFF = (
    *("AimEnabled", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
    # An address bar that nobody sees, and a new frame for each page, nearly double the cost of a visit.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "RenderDocument"),
)
_PATIENCE_MS = 90_000
_DESKTOP = {"width": 1280, "height": 720}


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("the browser tests need chromium on PATH")
    return path


# For a module, not the session: while Playwright runs, its event loop is this thread's.
@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        flags = [*_NO_CALLS_HOME, f"--disable-features={','.join(_FEATURES_OFF)}"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture(scope="module")
def spare_pages(browser):
    """A new profile costs Chromium more than most tests do, so pages are wiped and used again."""
    return []


@pytest.fixture
def open_page(browser, spare_pages):
    """Open a page in a clean profile. A script's error, or anything the policy blocks, fails the test."""
    pages, complaints = [], []
    listening = ExitStack()

    def note(message):
        # The status of a page that is meant to be an error is logged too.
        if message.type == "error" and "Failed to load resource" not in message.text:
            complaints.append(message.text)

    def open_at(site, path, token=None, viewport=_DESKTOP, color_scheme="light"):
        pages.append(page := spare_pages.pop() if spare_pages else browser.new_page())
        page.set_default_timeout(_PATIENCE_MS)
        page.set_viewport_size(viewport)
        page.emulate_media(color_scheme=color_scheme, reduced_motion="no-preference")
        for event, listener in (
            ("console", note),
            ("pageerror", lambda error: complaints.append(error)),
            ("request", lambda sent: sent.url.startswith(site.url) or complaints.append(sent.url)),
        ):
            page.on(event, listener)
            listening.callback(page.remove_listener, event, listener)
        if token:
            session = Visitor(site.url, token).cookies["eights_session"]
            page.context.add_cookies([{"name": "eights_session", "value": session, "url": site.url}])
        page.goto(site.url + path)
        return page

    with listening:
        yield open_at
    for page in pages:
        page.unroute_all(behavior="ignoreErrors")
        page.evaluate("localStorage.clear()")
        page.goto("about:blank")
        page.context.clear_cookies()
        spare_pages.append(page)
    assert complaints == []


@pytest.fixture(scope="session")
def world(server):
    with StubEndpoint() as listener:
        world = World(server)
        world.register_endpoint(listener.url.rstrip("/"))
        yield world


@pytest.fixture(scope="module")
def site(stores):
    """The app with no workers, shared by a module's tests."""
    url = stores.migrated_database()
    with serving_app(Settings(database_url=url, redis_url=stores.redis.url), max_upload_bytes=2000) as served:
        yield served
    stores.drop(url)
