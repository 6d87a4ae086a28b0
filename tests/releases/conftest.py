import pytest

from tests.releases.building import RELEASES, build


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    return build(request.param, tmp_path_factory.mktemp("release"))
