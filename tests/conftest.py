"""Fixtures that run the real thing: Postgres, Redis, the API and workers."""

from contextlib import ExitStack, closing

import pytest

from eights_service.config.settings import Settings
from tests.support import waiting
from tests.support.servers import Cluster, Server, serving
from tests.support.stores import running_stores

_LOG_TAIL = 6000


@pytest.fixture(scope="session")
def stores(tmp_path_factory):
    """The session's Postgres and Redis. A test that stops either uses `start_cluster` instead."""
    with running_stores(tmp_path_factory.mktemp("stores")) as running:
        yield running


@pytest.fixture
def settings(stores, tmp_path):
    """Settings for a fresh migrated database and an empty Redis. Override it to change `ctx`'s settings."""
    url = stores.migrated_database()
    yield Settings(home=tmp_path / "home", database_url=url, redis_url=stores.redis.url)
    stores.drop(url)


@pytest.fixture
def ctx(settings):
    """A Context with the house bots and the admin, and no workers."""
    from eights_service.operations.context import Context
    from eights_service.operations.setup import prepare

    context = Context(settings)
    with closing(context.db), closing(context.redis):
        context.redis.flushall()
        prepare(context)
        yield context


@pytest.fixture(scope="session")
def server(stores, tmp_path_factory):
    """One `eights-server up` for the session. Tests share it, so each makes its own players and bots."""
    with serving(Server(tmp_path_factory.mktemp("server"), _own_database(stores))) as running:
        yield running


@pytest.fixture
def start_server(stores, tmp_path_factory):
    """Start an `eights-server up` of the test's own: `start_server(EIGHTS_PUBLIC_READ="false")`.

    With DATABASE_URL=None it runs its own Postgres. `command=` replaces the command line.
    """
    with ExitStack() as running:

        def start(command=None, **settings):
            if "DATABASE_URL" not in settings:
                settings |= _own_database(stores)
            options = {"command": command} if command else {}
            server = Server(tmp_path_factory.mktemp("server"), settings, **options)
            running.callback(_print_log, server)
            return running.enter_context(serving(server))

        yield start


@pytest.fixture
def start_cluster(tmp_path_factory):
    """Start a Postgres, a Redis and an API of the test's own, to be killed and started one by one."""
    with ExitStack() as running:

        def start(**settings):
            folder = tmp_path_factory.mktemp("cluster")
            cluster = Cluster(folder, running.enter_context(running_stores(folder / "stores")), settings)
            running.callback(_print_log, cluster)
            return running.enter_context(serving(cluster))

        yield start


@pytest.fixture(scope="session")
def wait_until():
    return waiting.wait_until


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and isinstance(shared := getattr(item, "funcargs", {}).get("server"), Server):
        report.sections.append(("the end of the server's log", shared.log[-_LOG_TAIL:]))
    return report


def _own_database(stores):
    return {"DATABASE_URL": stores.migrated_database()}


def _print_log(server):
    print(server.log[-_LOG_TAIL:])
