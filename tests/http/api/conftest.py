from contextlib import ExitStack
from ipaddress import ip_network

import pytest

from eights_service.config.settings import Settings
from eights_service.operations.context import Context
from tests.support.apps import serving_app

LOOPBACK = (ip_network("127.0.0.0/8"),)
USUAL = {"bot_networks": LOOPBACK, "worker_memory_mb": 2**20}
"""What a test can claim by hand doesn't depend on the machine's memory."""


@pytest.fixture(scope="module")
def app(stores):
    """The API with no workers, shared by a module's tests."""
    url = stores.migrated_database()
    with serving_app(Settings(database_url=url, redis_url=stores.redis.url), **USUAL) as served:
        yield served
    stores.drop(url)


@pytest.fixture
def start_app(settings):
    """Start an API of the test's own, with no workers: `start_app(public_read=False, max_waiters=2)`."""
    Context(settings).redis.flushall()
    with ExitStack() as running:

        def start(**changes):
            return running.enter_context(serving_app(settings, **USUAL | changes))

        yield start
