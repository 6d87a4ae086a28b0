from contextlib import ExitStack

import pytest

from tests.support.endpoints import StubEndpoint


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(StubEndpoint(*args, **options))
