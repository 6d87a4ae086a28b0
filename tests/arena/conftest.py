import sys

import pytest

from eights.arena.uploads import LocalBot, Sandbox, UploadedBot
from tests.support.strategies import bundle_of


@pytest.fixture(scope="session")
def sandbox():
    if sys.platform != "linux":
        pytest.skip("the sandbox needs Linux")
    with Sandbox() as running:
        yield running


@pytest.fixture
def upload(sandbox):
    return lambda source: UploadedBot(sandbox, bundle_of(source))


@pytest.fixture(params=["sandboxed", "local"])
def either(request):
    """Makes a bot of each kind in turn: they must load and play alike."""
    if request.param == "local":
        return lambda source: LocalBot(bundle_of(source))
    return request.getfixturevalue("upload")
