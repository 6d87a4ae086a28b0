import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from eights_service.settings import Settings
from tests.support.apps import serving_app
from tests.support.endpoints import StubEndpoint
from tests.support.worlds import World

_NO_CALLS_HOME = (
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
)
_PATIENCE_MS = 90_000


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
        yield playwright.chromium.launch(executable_path=chromium, args=_NO_CALLS_HOME)


@pytest.fixture
def open_page(browser):
    """Open a page in a new profile. A script's error, or anything that the policy blocks, fails the test."""
    profiles, complaints = [], []

    def note(message):
        # The status of a page that is meant to be an error is logged too.
        if message.type == "error" and "Failed to load resource" not in message.text:
            complaints.append(message.text)

    def open_at(site, path, token=None, **options):
        profiles.append(profile := browser.new_context(base_url=site.url, **options))
        profile.set_default_timeout(_PATIENCE_MS)
        page = profile.new_page()
        page.on("console", note)
        page.on("pageerror", complaints.append)
        page.on("request", lambda sent: sent.url.startswith(site.url) or complaints.append(sent.url))
        if token:
            profile.add_cookies([{"name": "eights_session", "value": token, "url": site.url}])
        page.goto(path)
        return page

    yield open_at
    for profile in profiles:
        profile.close()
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
