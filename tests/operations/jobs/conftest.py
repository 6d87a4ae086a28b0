from dataclasses import replace
from ipaddress import ip_network

import pytest

from tests.support.jobs import Desk


@pytest.fixture
def settings(settings):
    """No lease runs out unless the test says so."""
    return replace(settings, bot_networks=(ip_network("127.0.0.0/8"),), lease_seconds=600)


@pytest.fixture
def desk(ctx):
    return Desk(ctx)
