import logging
from contextlib import closing

from eights_workers.leases import StopOrder
from eights_workers.slots import Slots
from tests.support.jobs import WORKER, Desk


def test_an_error_that_escapes_a_background_job_is_logged(ctx, monkeypatch, caplog):
    def fail(*_):
        stop.give()
        raise RuntimeError("nobody expected this")

    Desk(ctx).start()
    stop = StopOrder()
    monkeypatch.setattr(Slots, "_do", fail)

    with caplog.at_level(logging.ERROR), closing(Slots(ctx, WORKER, "play", stop)) as slots:
        slots.drain()

    assert [str(record.exc_info[1]) for record in caplog.records] == ["nobody expected this"]
