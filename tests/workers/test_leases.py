import time
from types import SimpleNamespace

import pytest

from eights_workers.leases import Abandoned, Lease, StopOrder


def unrenewed(queue):
    return Lease([SimpleNamespace(queue=queue, attempt=0)], 10, time.monotonic() - 11, StopOrder())


def test_only_a_job_that_calls_endpoints_stops_when_its_lease_cannot_be_renewed():
    unrenewed("play").checkpoint()

    with pytest.raises(Abandoned, match="could not be renewed"):
        unrenewed("http").checkpoint()
