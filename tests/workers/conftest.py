import pytest

from tests.support.servers import Cluster, serving
from tests.support.stores import running_stores


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A Postgres, a Redis and an API for one module, at the default settings and with no worker yet."""
    folder = tmp_path_factory.mktemp("cluster")
    with running_stores(folder / "stores") as stores, serving(Cluster(folder, stores, {})) as running:
        yield running
        print(running.log[-20_000:])
