import pytest

from tests.support.releases import RELEASES, build


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    return build(request.param, tmp_path_factory.mktemp("release"))
