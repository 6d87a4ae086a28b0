from dataclasses import replace
from ipaddress import ip_network

import pytest

from tests.support.jobs import Desk


@pytest.fixture
def settings(settings):
    """No lease runs out unless the test says so, and no job waits for memory."""
    loopback = (ip_network("127.0.0.0/8"),)
    return replace(settings, bot_networks=loopback, lease_seconds=600, worker_memory_mb=2**20)


@pytest.fixture
def desk(ctx):
    return Desk(ctx)
